package io.github.narrowcast.engine;

import static io.github.narrowcast.spi.Exact.FLOAT_VECTOR;
import static io.github.narrowcast.spi.Lanes.BYTES;
import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.LANES;
import static io.github.narrowcast.spi.Lanes.SHORTS;
import static jdk.incubator.vector.VectorOperators.XOR;

import io.github.narrowcast.spi.Lanes;
import io.github.narrowcast.spi.Layouts;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;

/** Copies stored bytes or shorts into words as they are, on the vector path. */
final class RawWords {
  private RawWords() {}

  /** Reads exactly {@code count} words from an element on. */
  static void copy(Binding from, long index, float[] words, int at, int count) {
    if (from.memory instanceof byte[] bytes) {
      copy(bytes, (int) index, words, at, count);
    } else if (from.memory instanceof short[] shorts) {
      copy(shorts, (int) index, words, at, count);
    } else {
      MemorySegment.copy(
          (MemorySegment) from.memory, Layouts.FLOAT, index * from.unitBytes(), words, at, count);
    }
  }

  private static void copy(byte[] bytes, int from, float[] words, int at, int count) {
    int i = 0;
    for (; i <= count - LANES; i += Lanes.step()) {
      FLOAT_VECTOR
          .cast(ByteVector.fromArray(BYTES, bytes, from + 4 * i).reinterpretAsFloats())
          .intoArray(words, at + i);
    }
    for (; i < count; i++) {
      int j = from + 4 * i;
      int low = (bytes[j] & 0xFF) | (bytes[j + 1] & 0xFF) << 8;
      words[at + i] = Float.intBitsToFloat(low | (bytes[j + 2] & 0xFF) << 16 | bytes[j + 3] << 24);
    }
  }

  private static void copy(short[] shorts, int from, float[] words, int at, int count) {
    int i = 0;
    for (; i <= count - LANES; i += Lanes.step()) {
      FLOAT_VECTOR
          .cast(ShortVector.fromArray(SHORTS, shorts, from + 2 * i).reinterpretAsFloats())
          .intoArray(words, at + i);
    }
    for (; i < count; i++) {
      int j = from + 2 * i;
      words[at + i] = Float.intBitsToFloat((shorts[j] & 0xFFFF) | shorts[j + 1] << 16);
    }
  }

  /** Flips the bits of a mask in each word, on to the end of a vector. */
  static void flip(float[] words, int count, int mask) {
    for (int i = 0; mask != 0 && i < count; i += LANES) {
      IntVector word = FloatVector.fromArray(FLOATS, words, i).reinterpretAsInts();
      FLOAT_VECTOR.cast(word.lanewise(XOR, mask).reinterpretAsFloats()).intoArray(words, i);
    }
  }
}
