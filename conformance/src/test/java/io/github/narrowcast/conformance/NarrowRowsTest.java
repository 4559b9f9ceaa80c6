package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.F16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.F8E4M3;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.narrowcast.DType;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.dsl.Stride;
import io.github.narrowcast.dsl.ZeroPoint;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Weights whose rows lie along n and end within a vector, as the values of attention do. Their
 * memory ends with the last row, and what lies between rows would spoil any sum that it entered.
 */
class NarrowRowsTest {
  @Kernels
  interface Narrow {
    @Contract("mk,kn->mn")
    void bf16(
        @In(BF16) short[] x,
        @In(BF16) MemorySegment w,
        @Stride(value = "w", axis = "k") int stride,
        @Out(F32) float[] y,
        int m,
        int n,
        int k);

    @Contract("mk,kn->mn")
    void f16(
        @In(F32) float[] x,
        @In(value = F16, as = F32) short[] w,
        @Stride(value = "w", axis = "k") int stride,
        @Out(F32) float[] y,
        int m,
        int n,
        int k);

    @Contract("mk,kn->mn")
    void bytes(
        @In(I8) byte[] x,
        @In(U8) byte[] w,
        @Stride(value = "w", axis = "k") int stride,
        @Out(I32) int[] y,
        int m,
        int n,
        int k);

    @Contract("mk,kn->mn")
    void f8(
        @In(F32) float[] x,
        @In(value = F8E4M3, as = F32) byte[] w,
        @Stride(value = "w", axis = "k") int stride,
        @Out(F32) float[] y,
        int m,
        int n,
        int k);

    @Contract("mk,kn->mn")
    void scaled(
        @In(F32) float[] x,
        @In(value = U8, as = F32) byte[] w,
        @ZeroPoint(value = "w", axes = "k") byte[] zeros,
        @Scale(value = "w", axes = "k") float[] scales,
        @Stride(value = "w", axis = "k") int stride,
        @Out(F32) float[] y,
        int m,
        int n,
        int k);

    @Contract("kn,kn->n")
    void paired(
        @In(BF16) short[] x,
        @In(BF16) short[] w,
        @Stride(value = "w", axis = "k") int stride,
        @Out(F32) float[] y,
        int n,
        int k);

    @Contract("kn,kn->n")
    void pairedBytes(@In(U8) byte[] x, @In(U8) byte[] w, @Out(I32) int[] y, int n, int k);
  }

  private final Narrow kernels = new NarrowRowsTest_NarrowImpl();

  private static Object stored(DType type, double[] w, int k, int stride, double gap) {
    int n = w.length / k;
    return Data.encode(
        type, (k - 1) * stride + n, i -> i % stride < n ? w[i % stride * k + i / stride] : gap);
  }

  @ParameterizedTest
  @CsvSource({"1, 16", "2, 17", "3, 48", "4, 1040", "20, 64", "20, 272", "50, 35"})
  void everyWidthGivesTheExactSums(int m, int k) {
    double[] x = Data.wholeNumbers(m * k, -8, 1);
    for (int n : new int[] {4, 7, 15, 16, 17, 32, 40, 48, 63, 100}) {
      double[] w = Data.wholeNumbers(n * k, 0, 2);
      double[] expected = Data.product(x, w, k);
      for (int stride : new int[] {n, n + 3}) {
        String where = "n " + n + ", stride " + stride;
        float[] floats = new float[m * n];
        MemorySegment halves = Bits.toNative(stored(BF16, w, k, stride, Double.NaN));
        kernels.bf16(Data.bf16(m * k, i -> x[i]), halves, stride, floats, m, n, k);
        assertArrayEquals(expected, Data.decode(F32, floats), where);

        floats = new float[m * n];
        short[] shorts = (short[]) stored(F16, w, k, stride, Double.NaN);
        kernels.f16(Data.floats(m * k, i -> x[i]), shorts, stride, floats, m, n, k);
        assertArrayEquals(expected, Data.decode(F32, floats), where);

        floats = new float[m * n];
        byte[] codes = (byte[]) stored(F8E4M3, w, k, stride, Double.NaN);
        kernels.f8(Data.floats(m * k, i -> x[i]), codes, stride, floats, m, n, k);
        assertArrayEquals(expected, Data.decode(F32, floats), where);

        int[] ints = new int[m * n];
        byte[] bytes = (byte[]) stored(U8, w, k, stride, 255);
        kernels.bytes((byte[]) Data.encode(I8, m * k, i -> x[i]), bytes, stride, ints, m, n, k);
        assertArrayEquals(expected, Data.decode(I32, ints), where);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 7, 33", "1, 64, 1043", "4, 80, 1043", "3, 130, 17", "40, 20, 100"})
  void eachRowHasItsOwnScaleAndZeroPoint(int m, int n, int k) {
    double[] x = Data.wholeNumbers(m * k, -8, 1);
    double[] codes = Data.wholeNumbers(n * k, 0, 2);
    double[] zeros = Data.wholeNumbers(k, 0, 3);
    double[] scales = Data.wholeNumbers(k, -8, 4);
    double[] w = new double[n * k];
    Arrays.setAll(w, i -> (codes[i] - zeros[i % k]) * scales[i % k] / 4);
    for (int stride : new int[] {n, n + 3}) {
      float[] y = new float[m * n];
      kernels.scaled(
          Data.floats(m * k, i -> x[i]),
          (byte[]) stored(U8, codes, k, stride, 255),
          (byte[]) Data.encode(U8, k, i -> zeros[i]),
          Data.floats(k, i -> scales[i] / 4),
          stride,
          y,
          m,
          n,
          k);
      assertArrayEquals(Data.product(x, w, k), Data.decode(F32, y), 0, "stride " + stride);
    }
  }

  /** The bytes are so large that their sums pass 2^24, where floats would round. */
  @ParameterizedTest
  @CsvSource({"4, 1", "7, 600", "100, 300", "1100, 19"})
  void eachColumnMeetsThatOfTheOtherInput(int n, int k) {
    double[] x = Data.wholeNumbers(n * k, 240, 1);
    double[] w = Data.wholeNumbers(n * k, 240, 2);
    double[] small = Data.wholeNumbers(n * k, -8, 3);
    double[] ofBytes = new double[n];
    double[] ofFloats = new double[n];
    for (int i = 0; i < n * k; i++) {
      ofBytes[i / k] += x[i] * w[i];
      ofFloats[i / k] += x[i] * small[i];
    }
    int[] ints = new int[n];
    kernels.pairedBytes(
        (byte[]) stored(U8, x, k, n, 0), (byte[]) stored(U8, w, k, n, 0), ints, n, k);
    assertArrayEquals(ofBytes, Data.decode(I32, ints));

    float[] floats = new float[n];
    short[] spaced = (short[]) stored(BF16, small, k, n + 3, Double.NaN);
    kernels.paired((short[]) stored(BF16, x, k, n, 0), spaced, n + 3, floats, n, k);
    assertArrayEquals(ofFloats, Data.decode(F32, floats));
  }
}
