package io.github.narrowcast.spi;

import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.LANES;
import static io.github.narrowcast.spi.Swaps.SWAP_1;
import static io.github.narrowcast.spi.Swaps.SWAP_2;
import static io.github.narrowcast.spi.Swaps.SWAP_4;
import static io.github.narrowcast.spi.Swaps.SWAP_8;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;

/** Adds up the lanes of four vectors that a loop has stored. Usable only if {@link Spi#VECTORS}. */
public final class Folds {
  private static final VectorMask<Float> ODD_1 = VectorMask.fromLong(FLOATS, 0xAAAA);
  private static final VectorMask<Float> ODD_2 = VectorMask.fromLong(FLOATS, 0xCCCC);

  private Folds() {}

  /**
   * Sums floats, in a fixed tree whose shuffles the four share.
   *
   * @param lanes the vectors
   * @param first the number of the first one
   * @param sums a run that the totals are added to
   * @param at the first one's place in it
   * @param second how far on the second one's is, and the fourth one's from the third
   * @param third how far on the third one's is
   */
  public static void floats(float[] lanes, int first, float[] sums, int at, int second, int third) {
    FloatVector s0 = FloatVector.fromArray(FLOATS, lanes, first * LANES);
    FloatVector s1 = FloatVector.fromArray(FLOATS, lanes, (first + 1) * LANES);
    FloatVector s2 = FloatVector.fromArray(FLOATS, lanes, (first + 2) * LANES);
    FloatVector s3 = FloatVector.fromArray(FLOATS, lanes, (first + 3) * LANES);
    FloatVector s01 = s0.blend(s1, ODD_1).add(s1.blend(s0, ODD_1).rearrange(SWAP_1));
    FloatVector s23 = s2.blend(s3, ODD_1).add(s3.blend(s2, ODD_1).rearrange(SWAP_1));
    FloatVector all = s01.blend(s23, ODD_2).add(s23.blend(s01, ODD_2).rearrange(SWAP_2));
    all = LANES > 4 ? all.add(all.rearrange(SWAP_4)) : all;
    all = LANES > 8 ? all.add(all.rearrange(SWAP_8)) : all;
    sums[at] += all.lane(0);
    sums[at + second] += all.lane(1);
    sums[at + third] += all.lane(2);
    sums[at + second + third] += all.lane(3);
  }

  /**
   * Sums ints.
   *
   * @param lanes the vectors
   * @param first the number of the first one
   * @param sums a run that the totals are added to
   * @param at the first one's place in it
   * @param second how far on the second one's is, and the fourth one's from the third
   * @param third how far on the third one's is
   */
  public static void ints(float[] lanes, int first, float[] sums, int at, int second, int third) {
    IntVector s0 = FloatVector.fromArray(FLOATS, lanes, first * LANES).reinterpretAsInts();
    IntVector s1 = FloatVector.fromArray(FLOATS, lanes, (first + 1) * LANES).reinterpretAsInts();
    IntVector s2 = FloatVector.fromArray(FLOATS, lanes, (first + 2) * LANES).reinterpretAsInts();
    IntVector s3 = FloatVector.fromArray(FLOATS, lanes, (first + 3) * LANES).reinterpretAsInts();
    IntVector s01 = Shuffles.EVENS.selectFrom(s0, s1).add(Shuffles.ODDS.selectFrom(s0, s1));
    IntVector s23 = Shuffles.EVENS.selectFrom(s2, s3).add(Shuffles.ODDS.selectFrom(s2, s3));
    IntVector all = Shuffles.EVENS.selectFrom(s01, s23).add(Shuffles.ODDS.selectFrom(s01, s23));
    all =
        LANES > 4
            ? Shuffles.EVENS.selectFrom(all, all).add(Shuffles.ODDS.selectFrom(all, all))
            : all;
    all =
        LANES > 8
            ? Shuffles.EVENS.selectFrom(all, all).add(Shuffles.ODDS.selectFrom(all, all))
            : all;
    sums[at] = Float.intBitsToFloat(Float.floatToRawIntBits(sums[at]) + all.lane(0));
    at += second;
    sums[at] = Float.intBitsToFloat(Float.floatToRawIntBits(sums[at]) + all.lane(1));
    at += third - second;
    sums[at] = Float.intBitsToFloat(Float.floatToRawIntBits(sums[at]) + all.lane(2));
    at += second;
    sums[at] = Float.intBitsToFloat(Float.floatToRawIntBits(sums[at]) + all.lane(3));
  }
}
