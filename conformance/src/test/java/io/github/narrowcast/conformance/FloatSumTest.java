package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.F32;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.github.narrowcast.Order;
import io.github.narrowcast.Threads;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Float sums in a fixed order, and sums that a flush to zero would spoil. */
class FloatSumTest {
  @Kernels
  interface Ordered {
    @Contract(value = "mk,nk->mn", order = Order.SEQUENTIAL)
    void f32(@In(F32) float[] x, @In(F32) float[] w, @Out(F32) float[] y, int m, int n, int k);

    @Contract(value = "mk,nk->mn", order = Order.SEQUENTIAL)
    void bf16(@In(BF16) short[] x, @In(BF16) short[] w, @Out(F32) float[] y, int m, int n, int k);
  }

  private static final int N = 134;
  private static final int K = 1200;
  private static final int[] ROWS = {1, 66};

  private final Layers layers = new LayersImpl();

  @ParameterizedTest
  @CsvSource({"1, 1, 3001", "1, 45, 301", "5, 37, 130", "66, 67, 1103"})
  void sequentialIsThePlainLoop(int m, int n, int k) {
    Ordered ordered = new FloatSumTest_OrderedImpl(Threads.of(2));
    float[] y = new float[m * n];
    float[] x = Data.floats(m * k, Data.gaussian(1));
    float[] w = Data.floats(n * k, Data.gaussian(2));
    ordered.f32(x, w, y, m, n, k);
    assertArrayEquals(plainLoop(Data.decode(F32, x), Data.decode(F32, w), k), y);

    short[] narrowX = Data.bf16(m * k, i -> x[i]);
    short[] narrowW = Data.bf16(n * k, i -> w[i]);
    ordered.bf16(narrowX, narrowW, y, m, n, k);
    assertArrayEquals(plainLoop(Data.decode(BF16, narrowX), Data.decode(BF16, narrowW), k), y);
  }

  private static float[] plainLoop(double[] x, double[] w, int k) {
    int n = w.length / k;
    float[] y = new float[x.length / k * n];
    for (int i = 0; i < y.length; i++) {
      for (int j = 0; j < k; j++) {
        y[i] += (float) x[i / n * k + j] * (float) w[i % n * k + j];
      }
    }
    return y;
  }

  @ParameterizedTest(name = "x near 2^{0}, w near 2^{1}")
  @CsvSource({"-133, 100", "100, -133", "-70, -70", "-133, -16"})
  void subnormalInputsAndProductsAreKept(int xExponent, int wExponent) {
    assertExact(i -> Math.scalb(i % 7 - 2.0, xExponent), i -> Math.scalb(i % 11 - 4.0, wExponent));
  }

  @Test
  void normalProductsMayCancelToASubnormalSum() {
    // Each pair of terms is 2^-125 x (1 + 2^-7) - 2^-125, and only the first few pairs are there.
    assertExact(i -> i % K < 10 ? 0x1p-62 * (i % 2 == 0 ? 1 + 0x1p-7 : -1) : 0, _ -> 0x1p-63);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, K - 1})
  void aLoneSubnormalTermSurvivesOrdinaryStretchesOfTheSum(int position) {
    // Every other term has a zero for one of its factors.
    assertExact(
        i -> i % K == position ? 0x1p-130 : i % 2 == position % 2 ? 0 : 1,
        i -> i % 2 == position % 2 ? 1 : 0);
  }

  @Test
  void subnormalColumnsMayLieBetweenOrdinaryOnes() {
    assertExact(i -> i % 5 - 1, i -> i / K / 64 == 1 ? 0x1p-130 : i % 3);
  }

  /** For values whose sums are exact in any order; the elements are given by their index. */
  private void assertExact(IntToDoubleFunction left, IntToDoubleFunction right) {
    short[] w = Data.bf16(N * K, right);
    for (int m : ROWS) {
      short[] x = Data.bf16(m * K, left);
      double[] expected = Data.product(Data.decode(BF16, x), Data.decode(BF16, w), K);
      assertNotEquals(0, expected[0]);
      float[] y = new float[m * N];
      layers.bf16(x, w, y, m, N, K);
      assertArrayEquals(expected, Data.decode(F32, y), "m = " + m);
      Arrays.fill(y, 0);
      layers.packedBf16(x, layers.packBf16(w, N, K), y, m);
      assertArrayEquals(expected, Data.decode(F32, y), "packed, m = " + m);
    }
  }
}
