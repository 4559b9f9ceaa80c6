package io.github.narrowcast.x86;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Random;

/** Fills for test data: random bytes, and the extremes at which narrow sums would saturate. */
enum Bytes {
  RANDOM,
  ZEROS,
  ALL_ONES,
  MOST_NEGATIVE,
  MOST_POSITIVE;

  byte next(Random random) {
    return switch (this) {
      case RANDOM -> (byte) random.nextInt();
      case ZEROS -> 0;
      case ALL_ONES -> -1;
      case MOST_NEGATIVE -> -128;
      case MOST_POSITIVE -> 127;
    };
  }

  /** The next byte within -127..127. */
  byte nextSymmetric(Random random) {
    return (byte) Math.max(-127, next(random));
  }

  byte[] array(Random random, int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = next(random);
    }
    return bytes;
  }

  float[] words(Random random, int length) {
    return MemorySegment.ofArray(array(random, 4 * length))
        .toArray(ValueLayout.JAVA_FLOAT_UNALIGNED);
  }

  /** Byte {@code i} of the run that starts at a word, sign-extended. */
  static int at(float[] words, int word, int i) {
    return (byte) (Float.floatToRawIntBits(words[word + i / 4]) >> (8 * (i % 4)));
  }

  static int[] bits(float[] words) {
    return MemorySegment.ofArray(words).toArray(ValueLayout.JAVA_INT);
  }

  /**
   * Folds each byte of some words into a range, and extremes to its ends. They are signed if its
   * lower end is negative.
   */
  static void clamp(float[] words, int min, int max) {
    MemorySegment bytes = MemorySegment.ofArray(words);
    for (long i = 0; i < bytes.byteSize(); i++) {
      int value = bytes.get(ValueLayout.JAVA_BYTE, i) & (min < 0 ? -1 : 0xFF);
      int inRange =
          value == 255 || value == 127
              ? max
              : value == -128 ? min : min + Math.floorMod(value, max - min + 1);
      bytes.set(ValueLayout.JAVA_BYTE, i, (byte) inRange);
    }
  }
}
