package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.I4;
import static io.github.narrowcast.DType.U4;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.Format;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.conformance.reference.Blocks;
import io.github.narrowcast.conformance.reference.Interval;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.dsl.ZeroPoint;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A few long rows against block-scaled weights, as when a model generates text. */
class LongRowsTest {
  private static final int N = 11;

  @Kernels
  interface Rows {
    @Contract("mk,nk->mn")
    void q4(
        @In(value = F32, quantize = Format.Q8_0) float[] x,
        @In(format = Format.Q4_0) MemorySegment w,
        @Out(F32) float[] y,
        int m,
        int n,
        int k);

    @Contract("mk,nk->mn")
    void q5k(
        @In(F32) float[] x,
        @In(format = Format.Q5_K, as = F32) byte[] w,
        @Out(F32) float[] y,
        int m,
        int n,
        int k);

    @Contract("mk,nk->mn")
    void q6k(
        @In(F32) float[] x,
        @In(format = Format.Q6_K, as = F32) MemorySegment w,
        @Out(F32) float[] y,
        int m,
        int n,
        int k);

    @Contract("mk,nk->mn")
    void signed(
        @In(value = F32, quantize = Format.Q8_0) float[] x,
        @In(I4) byte[] w,
        @Scale(value = "w", axes = "nk", block = 32) float[] scales,
        @Out(F32) float[] y,
        int m,
        int n,
        int k);

    @Contract("mk,nk->mn")
    void centered(
        @In(value = F32, quantize = Format.Q8_0) float[] x,
        @In(U4) byte[] w,
        @Scale(value = "w", axes = "nk", block = 32) float[] scales,
        @ZeroPoint("w") int zero,
        @Out(F32) float[] y,
        int m,
        int n,
        int k);
  }

  private final Rows rows = new LongRowsTest_RowsImpl();

  @ParameterizedTest
  @CsvSource({"1, 512", "2, 2304", "1, 4352", "4, 768"})
  void blockFormats(int m, int k) {
    float[] x = Data.floats(m * k, Data.gaussian(1));
    float[] y = new float[m * N];
    try (Arena arena = Arena.ofConfined()) {
      byte[] w = Data.randomBlocks(Format.Q4_0, N * k, 2);
      rows.q4(x, arena.allocateFrom(JAVA_BYTE, w), y, m, N, k);
      assertProduct(Blocks.throughQ8(x), values(Format.Q4_0, w, k), y);
      w = Data.randomBlocks(Format.Q5_K, N * k, 3);
      rows.q5k(x, w, y, m, N, k);
      assertProduct(x, values(Format.Q5_K, w, k), y);
      w = Data.randomBlocks(Format.Q6_K, N * k, 4);
      rows.q6k(x, arena.allocateFrom(JAVA_BYTE, w), y, m, N, k);
      assertProduct(x, values(Format.Q6_K, w, k), y);
    }
  }

  /** The first scale of one row is NaN, and must not reach the row before. */
  @ParameterizedTest
  @CsvSource({"1, 512", "3, 544", "2, 576", "4, 4192"})
  void nibblesWithSeparateScales(int m, int k) {
    float[] x = Data.floats(m * k, Data.gaussian(5));
    byte[] w = Data.randomBytes(N * k / 2, 6);
    float[] scales = Data.floats(N * k / 32, g -> g == 2 * k / 32 ? Double.NaN : 1 + g % 5);
    float[] y = new float[m * N];
    rows.signed(x, w, scales, y, m, N, k);
    assertProduct(Blocks.throughQ8(x), scaled(Data.decode(I4, w), 0, scales), y);
    for (int zero : new int[] {8, 3}) {
      rows.centered(x, w, scales, zero, y, m, N, k);
      assertProduct(Blocks.throughQ8(x), scaled(Data.decode(U4, w), zero, scales), y);
    }
  }

  private static double[] values(Format format, byte[] w, int k) {
    return IntStream.range(0, N * k)
        .mapToDouble(i -> Blocks.element(format, Bits.of(w), i).value())
        .toArray();
  }

  private static double[] scaled(double[] codes, int zero, float[] scales) {
    Arrays.setAll(codes, i -> (codes[i] - zero) * scales[i / 32]);
    return codes;
  }

  private static void assertProduct(Object floats, double[] w, float[] y) {
    double[] x = Data.decode(F32, floats);
    int k = w.length / N;
    double[] sums = Data.product(x, w, k);
    double[] magnitudes = Data.sums(x, w, k, (a, b) -> Math.abs(a * b));
    for (int i = 0; i < y.length; i++) {
      assertEquals(sums[i], y[i], Double.isNaN(sums[i]) ? 0 : Interval.sumError(k, magnitudes[i]));
    }
  }
}
