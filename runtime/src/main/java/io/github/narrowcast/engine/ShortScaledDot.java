package io.github.narrowcast.engine;

import static io.github.narrowcast.spi.Lanes.BYTES;
import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.LANES;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHL;

import io.github.narrowcast.spi.Swaps;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorShuffle;

/**
 * The block-scaled dot product on the Vector API, for codes of up to six bits: four fit a short.
 */
final class ShortScaledDot {
  /** Runs hold a multiple of this many elements. */
  static final int GRANULE = 256;

  private static final VectorShuffle<Float> FOURS = VectorShuffle.fromOp(FLOATS, lane -> lane / 4);
  private static final VectorShuffle<Float> EIGHTS = VectorShuffle.fromOp(FLOATS, lane -> lane / 8);

  private final int shift;

  ShortScaledDot(int group) {
    shift = Integer.numberOfTrailingZeros(group);
  }

  float dot(
      byte[] x, int xAt, float[] xScales, int xScalesAt, byte[] codes, float[] scales, int count) {
    VectorShuffle<Float> spread = shift == 4 ? FOURS : EIGHTS;
    FloatVector sum = FloatVector.zero(FLOATS);
    for (int i = 0; i < count; i += 4 * LANES) {
      ShortVector a = ByteVector.fromArray(BYTES, x, xAt + i).reinterpretAsShorts();
      ShortVector b = ByteVector.fromArray(BYTES, codes, i).reinterpretAsShorts();
      ShortVector even =
          a.lanewise(LSHL, 8).lanewise(ASHR, 8).mul(b.lanewise(LSHL, 8).lanewise(ASHR, 8));
      IntVector pairs = even.add(a.lanewise(ASHR, 8).mul(b.lanewise(ASHR, 8))).reinterpretAsInts();
      // Adding the lower short to the upper one sums four products.
      IntVector fours = pairs.add(pairs.lanewise(LSHL, 16)).lanewise(ASHR, 16);
      FloatVector scale =
          FloatVector.fromArray(FLOATS, scales, i >> shift)
              .mul(FloatVector.fromArray(FLOATS, xScales, xScalesAt + (i >> shift)));
      sum = scale.rearrange(spread).fma(fours.convert(I2F, 0), sum);
    }
    sum = sum.add(sum.rearrange(Swaps.SWAP_1));
    sum = sum.add(sum.rearrange(Swaps.SWAP_2));
    sum = LANES > 4 ? sum.add(sum.rearrange(Swaps.SWAP_4)) : sum;
    return (LANES > 8 ? sum.add(sum.rearrange(Swaps.SWAP_8)) : sum).lane(0);
  }
}
