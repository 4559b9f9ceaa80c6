package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.F16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.U4;
import static io.github.narrowcast.DType.U8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.narrowcast.DType;
import io.github.narrowcast.Metric;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.Distance;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.dsl.Stride;
import io.github.narrowcast.dsl.ZeroPoint;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Codes that lie along either axis, with zero points and scales in every arrangement. */
class ScaledWeightsTest {
  @Kernels
  interface Scaled {
    @Contract("mk,nk->mn")
    void blocksOf128(
        @In(F32) float[] x,
        @In(value = U4, as = F32) byte[] w,
        @Stride(value = "w", axis = "n") int nStride,
        @Stride(value = "w", axis = "k") int kStride,
        @ZeroPoint(value = "w", axes = "nk", block = 128) byte[] zeros,
        @Scale(value = "w", axes = "nk", block = 128, dtype = F16) short[] scales,
        @Out(F32) float[] y,
        int m,
        int n,
        int k);

    @Contract("mk,nk->mn")
    void blocksOf48(
        @In(F32) float[] x,
        @In(value = U8, as = F32) byte[] w,
        @Stride(value = "w", axis = "n") int nStride,
        @Stride(value = "w", axis = "k") int kStride,
        @ZeroPoint(value = "w", axes = "nk", block = 48) byte[] zeros,
        @Scale(value = "w", axes = "nk", block = 48, dtype = F16) short[] scales,
        @Out(F32) float[] y,
        int m,
        int n,
        int k);

    @Contract("mk,nk->mn")
    void blocksAcross(
        @In(F32) float[] x,
        @In(value = U4, as = F32) byte[] w,
        @Stride(value = "w", axis = "n") int nStride,
        @Stride(value = "w", axis = "k") int kStride,
        @ZeroPoint(value = "w", axes = "kn", block = 32) byte[] zeros,
        @Scale(value = "w", axes = "kn", block = 32, dtype = F16) short[] scales,
        @Out(F32) float[] y,
        int m,
        int n,
        int k);

    @Contract("mk,nk->mn")
    void byColumn(
        @In(F32) float[] x,
        @In(value = U8, as = F32) byte[] w,
        @Stride(value = "w", axis = "n") int nStride,
        @Stride(value = "w", axis = "k") int kStride,
        @ZeroPoint(value = "w", axes = "n") byte[] zeros,
        @Scale(value = "w", axes = "n", dtype = F16) short[] scales,
        @Out(F32) float[] y,
        int m,
        int n,
        int k);

    @Contract("mk,nk->mn")
    void byTerm(
        @In(F32) float[] x,
        @In(value = U4, as = F32) byte[] w,
        @Stride(value = "w", axis = "n") int nStride,
        @Stride(value = "w", axis = "k") int kStride,
        @ZeroPoint(value = "w", axes = "k") byte[] zeros,
        @Scale(value = "w", axes = "k", dtype = F16) short[] scales,
        @Out(F32) float[] y,
        int m,
        int n,
        int k);

    @Distance(value = "mk,nk->mn", metric = Metric.SQUARED_L2)
    void distanceByColumn(
        @In(F32) float[] x,
        @In(value = U4, as = F32) byte[] w,
        @Stride(value = "w", axis = "n") int nStride,
        @Stride(value = "w", axis = "k") int kStride,
        @ZeroPoint(value = "w", axes = "n") byte[] zeros,
        @Scale(value = "w", axes = "n", dtype = F16) short[] scales,
        @Out(F32) float[] y,
        int m,
        int n,
        int k);

    @Distance(value = "mk,nk->mn", metric = Metric.SQUARED_L2)
    void distanceByTerm(
        @In(F32) float[] x,
        @In(value = U8, as = F32) byte[] w,
        @Stride(value = "w", axis = "n") int nStride,
        @Stride(value = "w", axis = "k") int kStride,
        @ZeroPoint(value = "w", axes = "k") byte[] zeros,
        @Scale(value = "w", axes = "k", dtype = F16) short[] scales,
        @Out(F32) float[] y,
        int m,
        int n,
        int k);

    @Distance(value = "k,nk->n", metric = Metric.SQUARED_L2)
    void search(
        @In(F32) float[] x,
        @In(value = U8, as = F32) byte[] w,
        @Stride(value = "w", axis = "n") int nStride,
        @Stride(value = "w", axis = "k") int kStride,
        @ZeroPoint(value = "w", axes = "n") byte[] zeros,
        @Scale(value = "w", axes = "n", dtype = F16) short[] scales,
        @Out(F32) float[] y,
        int n,
        int k);

    @Contract("k,kn->n")
    void scaledColumns(
        @In(F32) float[] x,
        @In(value = U8, as = F32) byte[] w,
        @ZeroPoint("w") int zero,
        @Scale(value = "w", axes = "nk", block = 32) float[] scales,
        @Out(F32) float[] y,
        int n,
        int k);
  }

  private interface Kernel {
    void run(
        float[] x,
        byte[] w,
        int nStride,
        int kStride,
        byte[] zeros,
        short[] scales,
        float[] y,
        int m,
        int n,
        int k);
  }

  /** Where the element at n and k has its scale, and its zero point. */
  private record Sides(IntBinaryOperator scale, IntBinaryOperator zero) {
    static final Sides BY_COLUMN = new Sides((j, _) -> j, (j, _) -> j);
    static final Sides BY_TERM = new Sides((_, i) -> i, (_, i) -> i);
  }

  private record Shape(int m, int n, int k) {}

  private enum Term {
    PRODUCT,
    SQUARE;

    double of(double a, double b) {
      return this == PRODUCT ? a * b : (a - b) * (a - b);
    }
  }

  private final Scaled kernels = new ScaledWeightsTest_ScaledImpl();

  @ParameterizedTest
  @CsvSource({
    "1, 7, 32",
    "1, 70, 4256",
    "2, 300, 384",
    "4, 40, 1184",
    "3, 33, 203",
    "2, 18, 6",
    "7, 21, 1102",
    "30, 37, 250",
    "9, 66, 1056",
    "50, 20, 300"
  })
  void everyArrangementGivesTheExactSums(int m, int n, int k) {
    Shape shape = new Shape(m, n, k);
    int of128 = Math.ceilDiv(k, 128);
    int of48 = Math.ceilDiv(k, 48);
    int across = Math.ceilDiv(n, 32);
    check(
        kernels::blocksOf128,
        U4,
        shape,
        Term.PRODUCT,
        new Sides((j, i) -> j * of128 + i / 128, (j, i) -> j * even(of128) + i / 128));
    check(
        kernels::blocksOf48,
        U8,
        shape,
        Term.PRODUCT,
        new Sides((j, i) -> j * of48 + i / 48, (j, i) -> j * of48 + i / 48));
    check(
        kernels::blocksAcross,
        U4,
        shape,
        Term.PRODUCT,
        new Sides((j, i) -> i * across + j / 32, (j, i) -> i * even(across) + j / 32));
    check(kernels::byColumn, U8, shape, Term.PRODUCT, Sides.BY_COLUMN);
    check(kernels::byTerm, U4, shape, Term.PRODUCT, Sides.BY_TERM);
    check(kernels::distanceByColumn, U4, shape, Term.SQUARE, Sides.BY_COLUMN);
    check(kernels::distanceByTerm, U8, shape, Term.SQUARE, Sides.BY_TERM);
  }

  @ParameterizedTest
  @CsvSource({"3, 5", "70, 100", "601, 64", "5, 16500"})
  void aSingleQueryMeetsRowsThatHaveOneScale(int rows, int length) {
    Kernel search =
        (x, w, nStride, kStride, zeros, scales, y, _, n, k) ->
            kernels.search(x, w, nStride, kStride, zeros, scales, y, n, k);
    check(search, U8, new Shape(1, rows, length), Term.SQUARE, Sides.BY_COLUMN);
  }

  private static int even(int count) {
    return count + count % 2;
  }

  /** Every term is a small whole number, so that sums are exact in any order. */
  private static void check(Kernel kernel, DType type, Shape shape, Term term, Sides sides) {
    int n = shape.n();
    int k = shape.k();
    int length = sides.zero().applyAsInt(n - 1, k - 1) + 2;
    double[] x = Data.wholeNumbers(shape.m() * k, -8, 1);
    double[] codes = Data.wholeNumbers(n * k, 0, 2);
    double[] zeros = Data.wholeNumbers(length, 0, 3);
    double[] scales = Arrays.stream(Data.wholeNumbers(length, -8, 4)).map(s -> s % 4).toArray();
    double[] w = new double[n * k];
    Arrays.setAll(
        w,
        i ->
            (codes[i] - zeros[sides.zero().applyAsInt(i / k, i % k)])
                * scales[sides.scale().applyAsInt(i / k, i % k)]);
    double[] expected = Data.sums(x, w, k, term::of);
    for (int[] strides : new int[][] {{k, 1}, {k + 3, 1}, {1, n}, {1, n + 3}}) {
      int span = (n - 1) * strides[0] + (k - 1) * strides[1] + 1;
      double[] stored = new double[span];
      for (int i = 0; i < codes.length; i++) {
        stored[i / k * strides[0] + i % k * strides[1]] = codes[i];
      }
      float[] y = new float[shape.m() * n];
      kernel.run(
          Data.floats(x.length, i -> x[i]),
          (byte[]) Data.encode(type, span, i -> stored[i]),
          strides[0],
          strides[1],
          (byte[]) Data.encode(type, length, i -> zeros[i]),
          (short[]) Data.encode(F16, length, i -> scales[i]),
          y,
          shape.m(),
          n,
          k);
      assertArrayEquals(expected, Data.decode(F32, y), 0, Arrays.toString(strides));
    }
  }

  /** A code of 0, which no row holds, would be infinite under these sides. */
  @Test
  void onlyStoredCodesMeetAHugeScale() {
    int n = 64;
    int k = 21;
    float[] y = new float[n];
    byte[] w = Data.repeat(32 * n, Data.bytes(201));
    kernels.scaledColumns(Data.repeat(k, 1f), w, 200, Data.repeat(n, 0x1p122f), y, n, k);
    assertArrayEquals(Data.repeat(n, k * 0x1p122f), y);
  }
}
