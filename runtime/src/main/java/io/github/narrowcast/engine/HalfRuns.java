package io.github.narrowcast.engine;

import static io.github.narrowcast.spi.Exact.FLOAT_VECTOR;
import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.LANES;
import static io.github.narrowcast.spi.Lanes.SHORTS;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.MIN;

import io.github.narrowcast.spi.Shuffles;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;

/** Moves 16-bit values into and out of words, on the vector path. */
final class HalfRuns {
  private HalfRuns() {}

  /** Joins floats that are exact in bf16 with those {@code distance} later, two to a word. */
  static void zipHalves(
      float[] values, int at, int distance, int count, float[] words, int wordAt) {
    for (int i = 0; i < count; i += LANES) {
      IntVector low = FloatVector.fromArray(FLOATS, values, at + i).reinterpretAsInts();
      IntVector high = FloatVector.fromArray(FLOATS, values, at + distance + i).reinterpretAsInts();
      FLOAT_VECTOR
          .cast(low.lanewise(LSHR, 16).or(high.and(0xFFFF0000)).reinterpretAsFloats())
          .intoArray(words, wordAt + i);
    }
  }

  /**
   * Packs 16 bits of neighbours, from bit {@code low} up, into words, which may be where they lie.
   */
  static void pairHalves(float[] values, int at, int low, float[] words, int wordAt, int count) {
    for (int i = 0; i < count; i += LANES) {
      IntVector a = FloatVector.fromArray(FLOATS, values, at + 2 * i).reinterpretAsInts();
      IntVector b = FloatVector.fromArray(FLOATS, values, at + 2 * i + LANES).reinterpretAsInts();
      IntVector evens = Shuffles.EVENS.selectFrom(a, b).lanewise(LSHR, low).and(0xFFFF);
      IntVector odds = Shuffles.ODDS.selectFrom(a, b).lanewise(LSHR, low).lanewise(LSHL, 16);
      FLOAT_VECTOR.cast(evens.or(odds).reinterpretAsFloats()).intoArray(words, wordAt + i);
    }
  }

  /** Undoes {@link #zipHalves} for exactly {@code count} words. */
  static void splitHalves(
      float[] words, int wordAt, int count, float[] values, int at, int distance) {
    int i = 0;
    for (; i <= count - LANES; i += LANES) {
      IntVector word = FloatVector.fromArray(FLOATS, words, wordAt + i).reinterpretAsInts();
      FLOAT_VECTOR.cast(word.lanewise(LSHL, 16).reinterpretAsFloats()).intoArray(values, at + i);
      FLOAT_VECTOR
          .cast(word.and(0xFFFF0000).reinterpretAsFloats())
          .intoArray(values, at + distance + i);
    }
    for (; i < count; i++) {
      int word = Float.floatToRawIntBits(words[wordAt + i]);
      values[at + i] = Float.intBitsToFloat(word << 16);
      values[at + distance + i] = Float.intBitsToFloat(word & 0xFFFF0000);
    }
  }

  /**
   * At most the least biased exponent of the non-zero bf16 values in exactly {@code count} words.
   */
  static int leastExponent(float[] words, int at, int count) {
    // Subtracting one sends zeros to the top, where they cannot be the least.
    ShortVector lanes = ShortVector.broadcast(SHORTS, Short.MAX_VALUE);
    int i = 0;
    for (; i <= count - LANES; i += LANES) {
      ShortVector pairs = FloatVector.fromArray(FLOATS, words, at + i).reinterpretAsShorts();
      lanes = pairs.sub((short) 1).and(Short.MAX_VALUE).min(lanes);
    }
    int least = lanes.reduceLanes(MIN);
    for (; i < count; i++) {
      int word = Float.floatToRawIntBits(words[at + i]);
      least = Math.min(least, Math.min((word - 1) & 0x7FFF, ((word >> 16) - 1) & 0x7FFF));
    }
    return least >> 7;
  }
}
