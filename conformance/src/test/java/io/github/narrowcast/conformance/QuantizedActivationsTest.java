package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.F4E2M1;
import static io.github.narrowcast.DType.F8E4M3;
import static io.github.narrowcast.DType.U4;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.Format;
import io.github.narrowcast.Packed;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.conformance.reference.Blocks;
import io.github.narrowcast.conformance.reference.Interval;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Pack;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.dsl.ZeroPoint;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** With {@code quantize = Q8_0}, a product is that of dequantize(quantize(x)), whatever x holds. */
class QuantizedActivationsTest {
  private static final int N = 67;
  private static final int K = 1184;

  @Kernels
  interface TwoScales {
    @Contract("k,nk->n")
    void multiplied(
        @In(value = F32, quantize = Format.Q8_0) float[] x,
        @In(F4E2M1) byte[] w,
        @Scale(value = "w", axes = "nk", block = 16, dtype = F8E4M3) byte[] scales,
        @Scale("w") float factor,
        @Out(F32) float[] y,
        int n,
        int k);

    @Contract("k,nk->n")
    void divided(
        @In(value = F32, quantize = Format.Q8_0) float[] x,
        @In(F4E2M1) byte[] w,
        @Scale(value = "w", axes = "nk", block = 16, dtype = F8E4M3) byte[] scales,
        @Scale(value = "w", divide = true) float divisor,
        @Out(F32) float[] y,
        int n,
        int k);
  }

  @Kernels
  interface Nibbles {
    interface Weights {}

    @Pack("product")
    Packed<Weights> pack(
        @In(U4) byte[] w,
        @ZeroPoint("w") int zero,
        @Scale(value = "w", axes = "nk", block = 32) float[] scales,
        int n,
        int k);

    @Contract("mk,nk->mn")
    void product(
        @In(value = F32, quantize = Format.Q8_0) float[] x,
        @In Packed<Weights> w,
        @Out(F32) float[] y,
        int m);
  }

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
    for (int m : new int[] {1, 3, 21, 35}) {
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

  /**
   * One shape ends within a panel and within a group. A zero point other than 8 makes minimums,
   * which leave panels no room for such padding. Whole numbers, with 127 in each block of x, leave
   * nothing to round.
   */
  @ParameterizedTest
  @CsvSource({"8, 2, 573, 570", "8, 37, 573, 570", "3, 2, 576, 544", "3, 37, 576, 544"})
  void packedNibbles(int zero, int m, int n, int k) {
    int groups = Math.ceilDiv(k, 32);
    byte[] w = Data.randomBytes(n * 32 * groups / 2, 5);
    float[] scales = Data.floats(n * groups, group -> 1 + group % 5);
    double[] codes = Data.decode(U4, w);
    double[] weights = new double[n * k];
    Arrays.setAll(
        weights,
        i -> (codes[i / k * 32 * groups + i % k] - zero) * scales[i / k * groups + i % k / 32]);
    float[] x = Data.floats(m * k, i -> i % k % 32 == 0 ? 127 : i * 37 % 101 - 50);
    Nibbles kernels = new QuantizedActivationsTest_NibblesImpl();
    float[] y = new float[m * n];
    kernels.product(x, kernels.pack(w, zero, scales, n, k), y, m);
    assertArrayEquals(Data.product(Data.decode(F32, x), weights, k), Data.decode(F32, y));
  }

  /** The last factor would overflow if it met a sum before the scales did. */
  @ParameterizedTest
  @ValueSource(floats = {0x1p-40f, -0.25f, 0x1p126f})
  void aFactorForTheWholeTensor(float factor) {
    byte[] w = Data.randomBytes(N * K / 2, 3);
    byte[] scales = (byte[]) Data.encode(F8E4M3, N * K / 16, group -> (1 + group % 3) * 0x1p-9);
    double[] weights = Data.decode(F4E2M1, w);
    Arrays.setAll(weights, i -> weights[i] * (1 + i / 16 % 3) * 0x1p-9 * factor);
    float[] x = Data.floats(K, Data.gaussian(4));
    double[] rounded = Data.decode(F32, Blocks.throughQ8(x));
    double[] sums = Data.product(rounded, weights, K);
    double[] magnitudes = Data.product(absolute(rounded), absolute(weights), K);
    TwoScales kernels = new QuantizedActivationsTest_TwoScalesImpl();
    float[] multiplied = new float[N];
    float[] divided = new float[N];
    kernels.multiplied(x, w, scales, factor, multiplied, N, K);
    kernels.divided(x, w, scales, 1 / factor, divided, N, K);
    for (int i = 0; i < N; i++) {
      assertEquals(sums[i], multiplied[i], Interval.sumError(K, magnitudes[i]));
      assertEquals(sums[i], divided[i], Interval.sumError(K, magnitudes[i]));
    }
  }

  private static double[] absolute(double[] values) {
    return Arrays.stream(values).map(Math::abs).toArray();
  }
}
