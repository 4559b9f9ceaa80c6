package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.F32;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.Format;
import io.github.narrowcast.Packed;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.conformance.reference.Blocks;
import io.github.narrowcast.conformance.reference.Interval;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** With {@code quantize = Q8_0}, a product is that of dequantize(quantize(x)), whatever x holds. */
class QuantizedActivationsTest {
  private static final int N = 67;
  private static final int K = 1184;

  private final Layers layers = new LayersImpl();

  /** What the second block of each row of x holds. */
  enum Block {
    ORDINARY,
    ZEROS,
    SUBNORMAL_SCALE,
    TIES,
    NAN,
    INFINITY;

    double value(int i, double ordinary) {
      return switch (this) {
        case ORDINARY -> ordinary;
        case ZEROS -> 0;
        case SUBNORMAL_SCALE -> 1e-4 * ordinary;
        case TIES -> i == 0 ? 127 : i - 16.5;
        case NAN -> i == 9 ? Double.NaN : ordinary;
        case INFINITY -> i == 9 ? Double.NEGATIVE_INFINITY : ordinary;
      };
    }
  }

  @ParameterizedTest
  @EnumSource
  void inPlaceAndPacked(Block block) {
    byte[] w = Data.randomBlocks(Format.Q4_0, N * K, 1);
    double[] weights =
        IntStream.range(0, N * K)
            .mapToDouble(i -> Blocks.element(Format.Q4_0, Bits.of(w), i).value())
            .toArray();
    Packed<Layers.Quarters> packed = layers.packQ4(w, N, K);
    // The rest of a row is as small as the block under test, so that it hides no error there.
    double size = block == Block.SUBNORMAL_SCALE ? 1e-4 : 1;
    IntToDoubleFunction gaussian = Data.gaussian(2);
    for (int m : new int[] {1, 3, 21}) {
      float[] x =
          Data.floats(
              m * K,
              i ->
                  i % K / 32 == 1
                      ? block.value(i % 32, gaussian.applyAsDouble(i))
                      : size * gaussian.applyAsDouble(i));
      double[] rounded = Data.decode(F32, Blocks.throughQ8(x));
      double[] sums = Data.product(rounded, weights, K);
      double[] magnitudes = Data.product(absolute(rounded), absolute(weights), K);
      float[] inPlace = new float[m * N];
      float[] fromPacked = new float[m * N];
      layers.quantizedQ4(x, w, inPlace, m, N, K);
      layers.packedQ4(x, packed, fromPacked, m);
      for (int i = 0; i < sums.length; i++) {
        double error = Double.isNaN(sums[i]) ? 0 : Interval.sumError(K, magnitudes[i]);
        assertEquals(sums[i], inPlace[i], error, "in place, m = " + m);
        assertEquals(sums[i], fromPacked[i], error, "packed, m = " + m);
      }
    }
  }

  private static double[] absolute(double[] values) {
    return Arrays.stream(values).map(Math::abs).toArray();
  }
}
