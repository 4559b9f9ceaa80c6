package io.github.narrowcast.conformance.differential;

import io.github.narrowcast.conformance.spec.Conversion;
import io.github.narrowcast.conformance.spec.Spec;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Families of shapes that between them reach every schedule. Drawn specs call their main axes m, n
 * and k; p, q and j are second axes of the same roles, and any other is a batch or a lone axis.
 */
enum Regime {
  DOT(1, 1, 1, 1, 1, 2500),
  FEW_ROWS(1, 8, 20, 150, 30, 700),
  FEW_COLUMNS(20, 150, 1, 8, 30, 300),
  BLOCKED(65, 80, 65, 100, 1101, 1300),
  MEDIUM(9, 40, 9, 70, 1, 130),
  /** Sizes that are multiples of 16, so that few loops have a tail. */
  ROUND(16, 48, 16, 64, 16, 256),
  WIDE(9, 300, 200, 600, 1, 40),
  TINY(1, 3, 1, 3, 1, 5),
  /** One axis has no elements. */
  EMPTY(1, 20, 1, 20, 1, 40),
  /** Sums that a stream takes in several steps, within the safe depth of any distance of bytes. */
  DEEP(1, 4, 16, 70, 4097, 8256),
  /** A few rows of whole registers of codes, which some loops insist on. */
  ALIGNED(1, 7, 16, 70, 128, 511),
  /** Small products along a long batch axis b. */
  CHANNELS(1, 6, 1, 5, 1, 40);

  private final int mLow;
  private final int mHigh;
  private final int nLow;
  private final int nHigh;
  private final int kLow;
  private final int kHigh;

  Regime(int mLow, int mHigh, int nLow, int nHigh, int kLow, int kHigh) {
    this.mLow = mLow;
    this.mHigh = mHigh;
    this.nLow = nLow;
    this.nHigh = nHigh;
    this.kLow = kLow;
    this.kHigh = kHigh;
  }

  /** A shape that agrees with the spec's fixed extents and block formats. */
  Map<Character, Integer> draw(Spec spec, Dice dice) {
    Map<Character, Integer> shape = draw(spec.axes(), dice);
    if (spec instanceof Conversion && spec.axes().length() == 1 && this != EMPTY) {
      shape.put(spec.axes().charAt(0), extent(nLow, nHigh, dice) * extent(kLow, kHigh, dice));
    }
    int block =
        IntStream.concat(
                spec.inputs().stream().mapToInt(input -> input.slot().storage().blockLength()),
                IntStream.of(spec.output().slot().storage().blockLength()))
            .max()
            .orElseThrow();
    if (block > 1) {
      char axis = spec instanceof Conversion ? Axes.last(spec.axes()) : 'k';
      shape.put(axis, Math.ceilDiv(shape.get(axis), block) * block);
    }
    shape.putAll(spec.extents().fixed());
    return shape;
  }

  Map<Character, Integer> draw(String axes, Dice dice) {
    Map<Character, Integer> shape = new TreeMap<>();
    int largest = this == DOT || this == BLOCKED || this == WIDE || this == DEEP ? 2 : 3;
    axes.chars().forEach(axis -> shape.put((char) axis, dice.between(1, largest)));
    boolean vectors = !shape.containsKey('m') || !shape.containsKey('n');
    int longer = vectors && this == BLOCKED ? 6 : 1;
    share(shape, 'm', 'p', longer * extent(mLow, mHigh, dice));
    share(shape, 'n', 'q', longer * extent(nLow, nHigh, dice));
    share(shape, 'k', 'j', extent(kLow, kHigh, dice) & (this == ALIGNED ? -128 : -1));
    if (this == CHANNELS) {
      shape.computeIfPresent('b', (_, _) -> dice.between(16, 70));
    }
    if (this == EMPTY && !axes.isEmpty()) {
      shape.put(axes.charAt(dice.nextInt(axes.length())), 0);
    }
    return shape;
  }

  private int extent(int low, int high, Dice dice) {
    int extent = dice.between(low, high);
    return this == ROUND ? extent / 16 * 16 : extent;
  }

  private static void share(Map<Character, Integer> shape, char main, char second, int total) {
    shape.computeIfPresent(main, (_, _) -> Math.ceilDiv(total, shape.getOrDefault(second, 1)));
  }
}
