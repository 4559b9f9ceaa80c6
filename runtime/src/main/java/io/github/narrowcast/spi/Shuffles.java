package io.github.narrowcast.spi;

import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.INTS;

import io.github.narrowcast.scalar.Float4E2M1;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShuffle;

/** Constant lane patterns. Usable only if {@link Spi#VECTORS}. */
public final class Shuffles {
  /** The lanes from the ninth on. */
  public static final VectorMask<Float> PAST_8 = VectorMask.fromLong(FLOATS, 0xFF00);

  /** Selects the even lanes of two vectors. */
  public static final IntVector EVENS = IntVector.zero(INTS).addIndex(2);

  /** Selects the odd lanes of two vectors. */
  public static final IntVector ODDS = EVENS.add(1);

  /** Moves each of four bytes, broadcast to four lanes, to the top of its own lane. */
  public static final IntVector BYTE_SHIFTS =
      IntVector.fromArray(IntVector.SPECIES_128, new int[] {24, 16, 8, 0}, 0);

  /** Gives lane {@code i} the int that holds nibble {@code i}. */
  public static final VectorShuffle<Integer> NIBBLE_WORDS =
      VectorShuffle.fromArray(INTS, new int[] {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1}, 0);

  /** Where nibble {@code i} lies in that int. */
  public static final IntVector NIBBLE_SHIFTS =
      IntVector.fromArray(
          INTS, new int[] {0, 4, 8, 12, 16, 20, 24, 28, 0, 4, 8, 12, 16, 20, 24, 28}, 0);

  /** Twice the value of each F4E2M1 code. */
  public static final ByteVector DOUBLED_F4 =
      ByteVector.fromArray(
          ByteVector.SPECIES_128,
          new byte[] {0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12},
          0);

  /**
   * The bits of the floats that the first F4E2M1 codes stand for. With fewer than 16 lanes, each is
   * flipped by its code in the top four bits.
   */
  public static final IntVector F4_VALUES = f4Values(0);

  /** Likewise from the fifth code on, for vectors of four lanes. */
  public static final IntVector F4_MORE = f4Values(4);

  /** The lanes of {@link Lanes#GROUP_FLOATS} after the first four, if there are any. */
  public static final VectorMask<Float> PAST_4 = VectorMask.fromLong(Lanes.GROUP_FLOATS, 0xF0);

  private Shuffles() {}

  private static IntVector f4Values(int first) {
    int[] words = new int[Lanes.LANES];
    for (int lane = 0; lane < words.length; lane++) {
      int code = (first + lane) % 16;
      int flips = words.length < 16 ? code << 28 : 0;
      words[lane] = Float.floatToRawIntBits(Float4E2M1.toFloat((byte) code)) ^ flips;
    }
    return IntVector.fromArray(INTS, words, 0);
  }
}
