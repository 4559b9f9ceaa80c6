package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;
import static io.github.narrowcast.spi.Exact.FLOAT_VECTOR;
import static io.github.narrowcast.spi.Lanes.BYTES;
import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.INTS;
import static io.github.narrowcast.spi.Lanes.LANES;
import static io.github.narrowcast.spi.Lanes.SHORTS;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.spi.Folds;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;

/**
 * Streams 4-bit integers in groups of 32 against x rounded to Q8_0. The codes stay four to a short,
 * and meet the multipliers that {@link NibbleTile} describes.
 */
final class NibbleStream extends Streaming {
  static final NibbleStream INSTANCE = new NibbleStream();

  /** A row of x has four planes of multipliers, and one that takes out the middle code, 8. */
  private static final int PLANES = 5;

  private static final int PLANE = LONG_RUN / 4 + 96;

  /** The floats between the scales of a row of x and their sums, and so on to the next row. */
  private static final int NOTES = LONG_RUN / Ggml.BLOCK + LANES;

  /** The group of each lane, which holds eight codes. */
  private static final IntVector GROUPS = IntVector.zero(INTS).addIndex(1).lanewise(LSHR, 2);

  private NibbleStream() {}

  static boolean takes(Plan plan, Slot x, Slot w) {
    if (!x.quantized) {
      return false;
    }
    return w.format == null
        ? w.isNibbles() && w.dtype.isInteger() && Groups.group(plan, w) == Ggml.BLOCK
        : w.format == Format.Q4_0 && !w.scaledFirst;
  }

  @Override
  int depth(Grid grid) {
    return LONG_RUN;
  }

  @Override
  void accumulate(Worker worker, Step step) {
    Slot w = worker.w().slot();
    short[] x = (short[]) worker.xBlock.array(DType.I16, step.rows * PLANES * PLANE);
    float[] notes = worker.rowNotes.floats(2 * step.rows * NOTES);
    for (int r = 0; r < step.rows; r++) {
      prepare(worker, r, x, notes);
    }
    Groups groups = worker.groups;
    boolean minimums = Groups.hasMinimums(worker.frame, w);
    int count = Math.ceilDiv(step.depth, Ggml.BLOCK);
    // The loops run on to the end of a vector, where another row's scale could be NaN.
    boolean joins = step.depth % (LANES * (minimums ? Ggml.BLOCK : 8)) == 0;
    short flips = (short) (w.format == null && w.dtype == DType.I4 ? 0x8888 : 0);
    float[] lanes = worker.slab.floats(4 * step.rows * LANES);
    for (int j = 0; j < step.columns; ) {
      int rows =
          groups.readNibbles(worker, step.column + j, joins ? step.columns - j : 1, minimums);
      for (int first = 0; first < rows * count; first += count, j++) {
        for (int r = 0; r < step.rows; r++) {
          int at = (4 * r + j % 4) * LANES;
          multiply(
              groups.codes(),
              flips,
              groups.scales(),
              first,
              count,
              x,
              r * PLANES * PLANE,
              notes,
              2 * r * NOTES,
              lanes,
              at);
          if (minimums) {
            addMinimums(groups.minimums(), first, count, notes, (2 * r + 1) * NOTES, lanes, at);
          }
          if (j % 4 == 3 || j == step.columns - 1) {
            Folds.floats(lanes, 4 * r, worker.sums.floats(0), r * step.pitch + (j & -4), 1, 2);
          }
        }
      }
    }
  }

  private static void prepare(Worker worker, int r, short[] x, float[] notes) {
    Format format = worker.w().slot().format;
    RoundedRows rounded = worker.rounded();
    rounded.next(r, Ggml.BLOCK);
    int count = Math.ceilDiv(worker.step.depth, Ggml.BLOCK);
    byte[] codes = rounded.codes();
    // A block of Q4_0 has its second half in the high nibbles; other codes lie in order.
    int high = format == null ? 1 : Ggml.BLOCK / 2;
    int next = format == null ? 2 : 1;
    for (int s = 0, at = r * PLANES * PLANE; s < 8 * count; s++, at++) {
      int i = rounded.codesAt + (s >> 3) * Ggml.BLOCK + (s & 7) * 2 * next;
      int x0 = codes[i];
      int x1 = codes[i + high];
      int x2 = codes[i + next];
      int x3 = codes[i + next + high];
      x[at] = (short) x0;
      x[at + PLANE] = (short) (x1 - 16 * x0);
      x[at + 2 * PLANE] = (short) (x2 - 16 * x1);
      x[at + 3 * PLANE] = (short) (x3 - 16 * x2);
      x[at + 4 * PLANE] = (short) (-8 * (x0 + x1 + x2 + x3));
    }
    for (int side = 0; side < 2; side++) {
      int at = (2 * r + side) * NOTES;
      System.arraycopy(
          side == 0 ? rounded.scales() : rounded.scaledSums(), rounded.groupsAt, notes, at, count);
      RUNS.fill(notes, at + count, LANES, 0);
    }
  }

  /** Leaves the lanes of the sum of some groups, from the {@code first} on. */
  private static void multiply(
      byte[] codes,
      short flips,
      float[] scales,
      int first,
      int count,
      short[] x,
      int xAt,
      float[] xScales,
      int xScalesAt,
      float[] lanes,
      int at) {
    FloatVector sum = FloatVector.zero(FLOATS);
    for (int g = 0; g < count; g += LANES / 4) {
      int i = xAt + 8 * g;
      ShortVector fours =
          ByteVector.fromArray(BYTES, codes, 16 * (first + g))
              .reinterpretAsShorts()
              .lanewise(XOR, flips);
      ShortVector low =
          fours
              .mul(ShortVector.fromArray(SHORTS, x, i))
              .add(fours.lanewise(LSHR, 4).mul(ShortVector.fromArray(SHORTS, x, i + PLANE)));
      ShortVector high =
          fours
              .lanewise(LSHR, 8)
              .mul(ShortVector.fromArray(SHORTS, x, i + 2 * PLANE))
              .add(fours.lanewise(LSHR, 12).mul(ShortVector.fromArray(SHORTS, x, i + 3 * PLANE)));
      IntVector pairs =
          low.add(high).add(ShortVector.fromArray(SHORTS, x, i + 4 * PLANE)).reinterpretAsInts();
      FloatVector eights =
          (FloatVector) pairs.add(pairs.lanewise(LSHL, 16)).lanewise(ASHR, 16).convert(I2F, 0);
      FloatVector both =
          FloatVector.fromArray(FLOATS, scales, first + g)
              .mul(FloatVector.fromArray(FLOATS, xScales, xScalesAt + g));
      sum = eights.fma(GROUPS.selectFrom(both.reinterpretAsInts()).reinterpretAsFloats(), sum);
    }
    FLOAT_VECTOR.cast(sum).intoArray(lanes, at);
  }

  private static void addMinimums(
      float[] minimums, int first, int count, float[] xSums, int xSumsAt, float[] lanes, int at) {
    FloatVector sum = FloatVector.fromArray(FLOATS, lanes, at);
    for (int g = 0; g < count; g += LANES) {
      sum =
          FloatVector.fromArray(FLOATS, minimums, first + g)
              .fma(FloatVector.fromArray(FLOATS, xSums, xSumsAt + g), sum);
    }
    FLOAT_VECTOR.cast(sum).intoArray(lanes, at);
  }
}
