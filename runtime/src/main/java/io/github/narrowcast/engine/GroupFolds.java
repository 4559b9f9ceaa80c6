package io.github.narrowcast.engine;

import static io.github.narrowcast.spi.Exact.FLOAT_VECTOR;
import static io.github.narrowcast.spi.Exact.INT_VECTOR;
import static io.github.narrowcast.spi.Lanes.BYTES;
import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.INTS;
import static io.github.narrowcast.spi.Lanes.LANES;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.XOR;

import io.github.narrowcast.spi.Lanes;
import io.github.narrowcast.spi.Shuffles;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/**
 * Reduces each group of a run to one int, on the vector path. Neighbours are joined in passes that
 * halve the run, so every shuffle serves a whole vector of groups.
 */
final class GroupFolds {
  private static final int EVEN_BYTES = 0x00FF00FF;

  private GroupFolds() {}

  /**
   * Finds the largest of each block's words, once they are flipped and masked, or else 0.
   *
   * @param largest has room for a quarter of the elements
   */
  static void blockExtremes(float[] run, int at, int blocks, Runs.Reach reach, float[] largest) {
    if (LANES < 16) {
      eachBlock(run, at, blocks, reach.flip, reach.mask, largest);
      return;
    }
    quarter(run, at, blocks * Ggml.BLOCK, reach.flip, reach.mask, largest);
    for (int words = 4 * blocks; words >= blocks && words > 0; words /= 2) {
      for (int i = 0; i < words; i += Lanes.step()) {
        IntVector low = FloatVector.fromArray(FLOATS, largest, 2 * i).reinterpretAsInts();
        IntVector high = FloatVector.fromArray(FLOATS, largest, 2 * i + LANES).reinterpretAsInts();
        IntVector most =
            Shuffles.EVENS.selectFrom(low, high).max(Shuffles.ODDS.selectFrom(low, high));
        FLOAT_VECTOR.cast(most.max(0).reinterpretAsFloats()).intoArray(largest, i);
      }
    }
  }

  /** Narrower vectors have no cheap shuffle of two sources. */
  private static void eachBlock(float[] run, int at, int blocks, int flip, int mask, float[] out) {
    IntVector flips = IntVector.broadcast(INTS, flip);
    IntVector masks = IntVector.broadcast(INTS, mask);
    for (int b = 0; b < blocks; b++, at += Ggml.BLOCK) {
      IntVector most = IntVector.zero(INTS);
      for (int i = 0; i < Ggml.BLOCK; i += LANES) {
        IntVector bits = FloatVector.fromArray(FLOATS, run, at + i).reinterpretAsInts();
        most = bits.lanewise(XOR, flips).and(masks).max(most);
      }
      out[b] = Float.intBitsToFloat(INT_VECTOR.cast(most).reduceLanes(MAX));
    }
  }

  /** A block is at least two vectors, which are joined without a shuffle. */
  private static void quarter(float[] run, int at, int count, int flip, int mask, float[] out) {
    for (int i = 0; i < count; i += 4 * Lanes.step()) {
      int next = at + Math.min(i + 2 * LANES, count - 2 * LANES);
      IntVector a = FloatVector.fromArray(FLOATS, run, at + i).reinterpretAsInts();
      IntVector b = FloatVector.fromArray(FLOATS, run, at + i + LANES).reinterpretAsInts();
      IntVector c = FloatVector.fromArray(FLOATS, run, next).reinterpretAsInts();
      IntVector d = FloatVector.fromArray(FLOATS, run, next + LANES).reinterpretAsInts();
      IntVector low = a.lanewise(XOR, flip).and(mask).max(b.lanewise(XOR, flip).and(mask));
      IntVector high = c.lanewise(XOR, flip).and(mask).max(d.lanewise(XOR, flip).and(mask));
      IntVector most =
          Shuffles.EVENS.selectFrom(low, high).max(Shuffles.ODDS.selectFrom(low, high));
      FLOAT_VECTOR.cast(most.reinterpretAsFloats()).intoArray(out, i >> 2);
    }
  }

  /**
   * Sums each group of 16 or 32 signed bytes.
   *
   * @param sums has room for an eighth of the bytes
   */
  static void byteSums(byte[] bytes, int count, int group, float[] sums) {
    for (int i = 0; i < count; i += 8 * Lanes.step()) {
      IntVector a =
          ByteVector.fromArray(BYTES, bytes, i).reinterpretAsInts().lanewise(XOR, 0x80808080);
      IntVector b =
          ByteVector.fromArray(BYTES, bytes, i + 4 * LANES)
              .reinterpretAsInts()
              .lanewise(XOR, 0x80808080);
      IntVector low = a.and(EVEN_BYTES).add(a.lanewise(LSHR, 8).and(EVEN_BYTES));
      IntVector high = b.and(EVEN_BYTES).add(b.lanewise(LSHR, 8).and(EVEN_BYTES));
      IntVector halves =
          Shuffles.EVENS.selectFrom(low, high).add(Shuffles.ODDS.selectFrom(low, high));
      IntVector sum = halves.add(halves.lanewise(LSHR, 16)).and(0xFFFF).sub(8 * 128);
      FLOAT_VECTOR.cast(sum.reinterpretAsFloats()).intoArray(sums, i >> 3);
    }
    for (int length = 16; length <= group; length *= 2) {
      for (int i = 0, words = count / length; i < words; i += Lanes.step()) {
        IntVector low = FloatVector.fromArray(FLOATS, sums, 2 * i).reinterpretAsInts();
        IntVector high = FloatVector.fromArray(FLOATS, sums, 2 * i + LANES).reinterpretAsInts();
        IntVector sum =
            Shuffles.EVENS.selectFrom(low, high).add(Shuffles.ODDS.selectFrom(low, high));
        FLOAT_VECTOR.cast(sum.reinterpretAsFloats()).intoArray(sums, i);
      }
    }
  }
}
