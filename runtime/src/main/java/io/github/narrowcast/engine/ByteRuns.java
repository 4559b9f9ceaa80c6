package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;
import static io.github.narrowcast.spi.Exact.BYTES_16;
import static io.github.narrowcast.spi.Exact.BYTE_VECTOR;
import static io.github.narrowcast.spi.Exact.FLOAT_VECTOR;
import static io.github.narrowcast.spi.Lanes.BYTES;
import static io.github.narrowcast.spi.Lanes.INTS;
import static io.github.narrowcast.spi.Lanes.LANES;
import static io.github.narrowcast.spi.Lanes.LANE_BYTES;
import static io.github.narrowcast.spi.Lanes.SHORTS;
import static jdk.incubator.vector.ByteVector.SPECIES_128;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.B2I;
import static jdk.incubator.vector.VectorOperators.B2S;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.S2B;
import static jdk.incubator.vector.VectorOperators.XOR;

import io.github.narrowcast.DType;
import io.github.narrowcast.spi.Headers;
import io.github.narrowcast.spi.Shuffles;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * Prepares 8-bit and 4-bit codes for the loops that take several to a word, which exist only on the
 * vector path. Unless a method says otherwise, it works on to the end of a vector.
 */
final class ByteRuns {
  private static final int EACH_BYTE = 0x01010101;
  private static final VectorSpecies<Byte> HALF_BYTES =
      VectorSpecies.of(byte.class, VectorShape.forBitSize(16 * LANES));

  private static final Class<? extends ByteVector> HALF_BYTE_VECTOR =
      HALF_BYTES.vectorType().asSubclass(ByteVector.class);

  private ByteRuns() {}

  /** Gives each nibble a byte: an integer minus {@code center}, or twice an F4E2M1 value. */
  static void expandNibbles(
      byte[] nibbles, int count, DType dtype, int center, byte[] out, int at) {
    byte sign = (byte) (dtype == DType.I4 ? 8 : 0);
    byte offset = (byte) (sign + center);
    for (int i = 0; i < count; i += BYTES.length()) {
      ShortVector pairs =
          (ShortVector)
              ByteVector.fromArray(HALF_BYTES, nibbles, i >> 1).convertShape(B2S, SHORTS, 0);
      ShortVector spread = pairs.and((short) 0x0F).or(pairs.lanewise(LSHL, 4).and((short) 0x0F00));
      BYTE_VECTOR
          .cast(spread.reinterpretAsBytes().lanewise(XOR, sign).sub(offset))
          .intoArray(out, at + i);
    }
    for (int i = at; dtype == DType.F4E2M1 && i < at + count; i += 16) {
      BYTES_16
          .cast(ByteVector.fromArray(SPECIES_128, out, i).selectFrom(Shuffles.DOUBLED_F4))
          .intoArray(out, i);
    }
  }

  /** Flips the bits of {@code mask} in each byte; 128 moves between signed and unsigned. */
  static void flip(byte[] bytes, int count, int mask) {
    for (int i = 0; mask != 0 && i < count; i += BYTES.length()) {
      BYTE_VECTOR
          .cast(ByteVector.fromArray(BYTES, bytes, i).lanewise(XOR, (byte) mask))
          .intoArray(bytes, i);
    }
  }

  /** Copies every second byte to the start of another array. */
  static void deinterleave(byte[] bytes, int at, int count, byte[] out) {
    for (int i = 0; i < count; i += HALF_BYTES.length()) {
      ShortVector pairs = ByteVector.fromArray(BYTES, bytes, at + 2 * i).reinterpretAsShorts();
      HALF_BYTE_VECTOR.cast(pairs.convertShape(S2B, HALF_BYTES, 0)).intoArray(out, i);
    }
  }

  /** Sums bytes. Those up to the next multiple of 16 are zero. */
  static int sum(byte[] bytes, int count, boolean unsigned) {
    int mask = unsigned ? 0xFF : -1;
    IntVector sum = IntVector.zero(INTS);
    for (int i = 0; i < count; i += LANES) {
      sum =
          ((IntVector) ByteVector.fromArray(LANE_BYTES, bytes, i).convertShape(B2I, INTS, 0))
              .and(mask)
              .add(sum);
    }
    return sum.reduceLanes(ADD);
  }

  /** Sums the squares of signed bytes. Those up to the next multiple of 16 are zero. */
  static int sumOfSquares(byte[] bytes, int count) {
    IntVector sum = IntVector.zero(INTS);
    for (int i = 0; i < count; i += LANES) {
      IntVector value =
          (IntVector) ByteVector.fromArray(LANE_BYTES, bytes, i).convertShape(B2I, INTS, 0);
      sum = value.mul(value).add(sum);
    }
    return sum.reduceLanes(ADD);
  }

  /** Copies bytes into words, adding a constant to each. */
  static void toWords(byte[] bytes, int from, int addend, float[] words, int at, int count) {
    for (int i = 0; i < count; i += LANES) {
      ByteVector four = ByteVector.fromArray(BYTES, bytes, from + 4 * i);
      FLOAT_VECTOR.cast(four.add((byte) addend).reinterpretAsFloats()).intoArray(words, at + i);
    }
  }

  /** Widens signed bytes to shorts, two to a word, and takes a zero point from each. */
  static void toShorts(byte[] bytes, int count, int zero, float[] words, int at) {
    ShortVector zeros = ShortVector.broadcast(SHORTS, (short) zero);
    for (int i = 0; i < count; i += 2 * LANES) {
      ShortVector values =
          (ShortVector) ByteVector.fromArray(HALF_BYTES, bytes, i).convertShape(B2S, SHORTS, 0);
      FLOAT_VECTOR.cast(values.sub(zeros).reinterpretAsFloats()).intoArray(words, at + (i >> 1));
    }
  }

  /** Zeroes all but the first bytes of some words. */
  static void clearBytes(float[] words, int at, int kept, int count) {
    int whole = Math.ceilDiv(kept, 4);
    if (kept % 4 != 0) {
      int last = Float.floatToRawIntBits(words[at + whole - 1]);
      words[at + whole - 1] = Float.intBitsToFloat(last & ((1 << (8 * (kept % 4))) - 1));
    }
    RUNS.fill(words, at + whole, count - whole, 0);
  }

  /**
   * Turns each 32 codes into four words of unsigned nibbles, and four that are of no use.
   *
   * @param zero what makes the codes unsigned: 0 or 8
   */
  static void pairNibbles(byte[] codes, int count, int zero, float[] words) {
    for (int i = 0; i < count; i += BYTES.length()) {
      IntVector low = ByteVector.fromArray(BYTES, codes, i).reinterpretAsInts();
      IntVector high = ByteVector.fromArray(BYTES, codes, i + 16).reinterpretAsInts();
      IntVector both = low.and(0x0F0F0F0F).or(high.and(0x0F0F0F0F).lanewise(LSHL, 4));
      FLOAT_VECTOR
          .cast(both.lanewise(XOR, zero * 0x11111111).reinterpretAsFloats())
          .intoArray(words, i >> 2);
    }
  }

  /** Takes the scales and the paired codes out of blocks of Q4_0, for groups from the first on. */
  static void splitBlocks(
      byte[] blocks, int at, int count, byte[] codes, float[] scales, int first) {
    for (int b = 0; b < count; b++) {
      int block = at + 18 * b;
      scales[first + b] = Float.float16ToFloat((short) Headers.four(blocks, block));
      BYTES_16
          .cast(ByteVector.fromArray(SPECIES_128, blocks, block + Short.BYTES))
          .intoArray(codes, 16 * (first + b));
    }
  }

  /** Makes one row of words from four rows of {@code pitch} bytes, flipping the bits of a mask. */
  static void zipBytes(byte[] bytes, int at, int pitch, int mask, float[] words, int wordAt) {
    for (int i = 0; i < pitch; i += LANES) {
      IntVector b0 =
          (IntVector) ByteVector.fromArray(LANE_BYTES, bytes, at + i).convertShape(B2I, INTS, 0);
      IntVector b1 =
          (IntVector)
              ByteVector.fromArray(LANE_BYTES, bytes, at + pitch + i).convertShape(B2I, INTS, 0);
      IntVector b2 =
          (IntVector)
              ByteVector.fromArray(LANE_BYTES, bytes, at + 2 * pitch + i)
                  .convertShape(B2I, INTS, 0);
      IntVector b3 =
          (IntVector)
              ByteVector.fromArray(LANE_BYTES, bytes, at + 3 * pitch + i)
                  .convertShape(B2I, INTS, 0);
      IntVector low = b0.and(0xFF).or(b1.and(0xFF).lanewise(LSHL, 8));
      IntVector high = b2.and(0xFF).or(b3.lanewise(LSHL, 8));
      IntVector word = low.or(high.lanewise(LSHL, 16)).lanewise(XOR, mask * EACH_BYTE);
      FLOAT_VECTOR.cast(word.reinterpretAsFloats()).intoArray(words, wordAt + i);
    }
  }
}
