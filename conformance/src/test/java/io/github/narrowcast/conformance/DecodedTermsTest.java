package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I4;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.narrowcast.DType;
import io.github.narrowcast.Metric;
import io.github.narrowcast.Order;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.Distance;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.dsl.ZeroPoint;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Terms that no loop reads as stored: of vectors that lie along n, and the last of an odd row. */
class DecodedTermsTest {
  @Kernels
  interface Terms {
    @Distance("mk,kn->mn")
    void gaps(@In(F32) float[] x, @In(F32) float[] w, @Out(F32) float[] y, int m, int n, int k);

    @Distance(value = "mk,kn->mn", metric = Metric.COSINE_SIMILARITY)
    void cosines(@In(I8) byte[] x, @In(I8) byte[] w, @Out(F32) float[] y, int m, int n, int k);

    @Distance(value = "mk,kn->mn", order = Order.SEQUENTIAL)
    void gapsInOrder(
        @In(F32) float[] x, @In(F32) float[] w, @Out(F32) float[] y, int m, int n, int k);

    @Distance("k,kn->n")
    void centeredGaps(
        @In(U8) byte[] x,
        @ZeroPoint("x") byte[] xZero,
        @In(U8) byte[] w,
        @ZeroPoint("w") byte[] wZero,
        @Out(I32) int[] y,
        int n,
        int k);

    @Distance("mk,kn->mn")
    void byteGaps(
        @In(I8) byte[] x,
        @ZeroPoint("x") byte[] xZero,
        @In(I8) byte[] w,
        @Out(I32) int[] y,
        int m,
        int n,
        int k);

    @Contract("mk,kn->mn")
    void nibbles(@In(I4) byte[] x, @In(I4) byte[] w, @Out(I32) int[] y, int m, int n, int k);

    @Contract("mk,nk->mn")
    void oddRows(
        @In(F32) float[] x,
        @In(value = I4, as = F32) byte[] w,
        @Scale(value = "w", axes = "k") float[] scales,
        @Out(F32) float[] y,
        int m,
        int n,
        int k);

    @Distance(value = "mk,nk->mn", metric = Metric.COSINE_SIMILARITY)
    void oddCosines(@In(I4) byte[] x, @In(I4) byte[] w, @Out(F32) float[] y, int m, int n, int k);
  }

  private final Terms terms = new DecodedTermsTest_TermsImpl();

  private static Object stored(DType type, double[] values) {
    return Data.encode(type, values.length, i -> values[i]);
  }

  /** Rows of k values, stored as columns. */
  private static Object turned(DType type, double[] rows, int k) {
    int n = rows.length / k;
    return Data.encode(type, rows.length, i -> rows[i % n * k + i / n]);
  }

  private static void assertCosines(double[] x, double[] w, int k, float[] y) {
    double[] dots = Data.product(x, w, k);
    double[] xNorms = Data.sums(x, w, k, (a, _) -> a * a);
    double[] wNorms = Data.sums(x, w, k, (_, b) -> b * b);
    assertArrayEquals(
        Data.floats(y.length, i -> dots[i] / Math.sqrt(xNorms[i] * wNorms[i])), y, 0x1p-21f);
  }

  @ParameterizedTest
  @CsvSource({"1, 16, 5", "3, 37, 259", "2, 1100, 70", "35, 40, 6"})
  void vectorsThatLieAlongTheOutput(int m, int n, int k) {
    double[] x = Data.wholeNumbers(m * k, 1, 1);
    double[] w = Data.wholeNumbers(n * k, -9, 2);
    float[] y = new float[m * n];
    terms.gaps((float[]) stored(F32, x), (float[]) turned(F32, w, k), y, m, n, k);
    assertArrayEquals(Data.sums(x, w, k, (a, b) -> (a - b) * (a - b)), Data.decode(F32, y));
    terms.cosines((byte[]) stored(I8, x), (byte[]) turned(I8, w, k), y, m, n, k);
    assertCosines(x, w, k, y);
  }

  @ParameterizedTest
  @CsvSource({"1, 16, 6", "3, 37, 258", "2, 1100, 70", "35, 40, 6", "4, 18, 2053"})
  void integersThatLieAlongTheOutput(int m, int n, int k) {
    double[] x = Data.wholeNumbers(m * k, -8, 1);
    double[] w = Data.wholeNumbers(n * k, -8, 2);
    int[] y = new int[m * n];
    terms.byteGaps((byte[]) stored(I8, x), Data.bytes(-100), (byte[]) turned(I8, w, k), y, m, n, k);
    assertArrayEquals(Data.sums(x, w, k, (a, b) -> Math.pow(a + 100 - b, 2)), Data.decode(I32, y));
    terms.nibbles((byte[]) stored(I4, x), (byte[]) turned(I4, w, k), y, m, n, k);
    assertArrayEquals(Data.product(x, w, k), Data.decode(I32, y));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 9})
  void aSequentialDistanceHasTheBitsOfThePlainLoop(int m) {
    int n = 43;
    int k = 70;
    float[] x = Data.floats(m * k, Data.gaussian(1));
    float[] w = Data.floats(k * n, Data.gaussian(2));
    float[] expected = new float[m * n];
    for (int i = 0; i < expected.length; i++) {
      for (int j = 0; j < k; j++) {
        float gap = x[i / n * k + j] - w[j * n + i % n];
        expected[i] += gap * gap;
      }
    }
    float[] y = new float[m * n];
    terms.gapsInOrder(x, w, y, m, n, k);
    assertArrayEquals(expected, y);
  }

  @Test
  void theWidestGapsBetweenBytesStayExact() {
    int n = 20;
    int k = 301;
    int[] y = new int[n];
    byte[] x = Data.repeat(k, Data.bytes(255));
    terms.centeredGaps(x, Data.bytes(0), new byte[k * n], Data.bytes(254), y, n, k);
    int[] expected = new int[n];
    Arrays.fill(expected, k * 509 * 509);
    assertArrayEquals(expected, y);
  }

  @ParameterizedTest
  @CsvSource({"1, 6, 65", "3, 34, 97", "7, 18, 4099"})
  void nibblesInRowsOfAnOddLength(int m, int n, int k) {
    double[] x = Data.wholeNumbers((m * k + 1) & ~1, -8, 1);
    double[] codes = Data.wholeNumbers(n * k, -8, 2);
    double[] rows = Arrays.copyOf(x, m * k);
    float[] scales = Data.floats(k, i -> 1 + i % 3);
    double[] w = new double[n * k];
    Arrays.setAll(w, i -> codes[i] * scales[i % k]);
    float[] y = new float[m * n];
    terms.oddRows((float[]) stored(F32, rows), (byte[]) stored(I4, codes), scales, y, m, n, k);
    assertArrayEquals(Data.product(rows, w, k), Data.decode(F32, y));
    terms.oddCosines((byte[]) stored(I4, x), (byte[]) stored(I4, codes), y, m, n, k);
    assertCosines(rows, codes, k, y);
  }
}
