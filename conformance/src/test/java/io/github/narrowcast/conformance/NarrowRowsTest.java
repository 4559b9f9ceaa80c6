package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.F16;
import static io.github.narrowcast.DType.F32;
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
import io.github.narrowcast.dsl.Stride;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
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
  }

  private final Narrow kernels = new NarrowRowsTest_NarrowImpl();

  /** Small whole numbers, whose sums are exact in any order. */
  private static double[] draw(int length, int least, long seed) {
    return new SplittableRandom(seed).ints(length, least, least + 16).asDoubleStream().toArray();
  }

  private static Object stored(DType type, double[] w, int k, int stride, double gap) {
    int n = w.length / k;
    return Data.encode(
        type, (k - 1) * stride + n, i -> i % stride < n ? w[i % stride * k + i / stride] : gap);
  }

  @ParameterizedTest
  @CsvSource({"1, 16", "2, 17", "3, 48", "4, 1040", "20, 64", "20, 272", "50, 35"})
  void everyWidthGivesTheExactSums(int m, int k) {
    double[] x = draw(m * k, -8, 1);
    for (int n : new int[] {4, 7, 15, 16, 17, 32, 40, 48, 63, 100}) {
      double[] w = draw(n * k, 0, 2);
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

        int[] ints = new int[m * n];
        byte[] bytes = (byte[]) stored(U8, w, k, stride, 255);
        kernels.bytes((byte[]) Data.encode(I8, m * k, i -> x[i]), bytes, stride, ints, m, n, k);
        assertArrayEquals(expected, Data.decode(I32, ints), where);
      }
    }
  }
}
