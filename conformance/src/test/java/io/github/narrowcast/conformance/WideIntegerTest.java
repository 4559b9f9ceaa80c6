package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.I16;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.U8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.Distance;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sums of 16-bit and 32-bit integers wrap as Java's ints do. */
class WideIntegerTest {
  @Kernels
  interface Wide {
    @Contract(value = "mk,nk->mn", wrapSum = true)
    void shorts(@In(I16) short[] x, @In(I16) short[] w, @Out(I32) int[] y, int m, int n, int k);

    @Contract(value = "mk,nk->mn", wrapSum = true)
    void mixed(
        @In(I32) int[] x,
        @In(value = I16, as = I32) short[] w,
        @Out(I32) int[] y,
        int m,
        int n,
        int k);

    @Contract(value = "mk,kn->mn", wrapSum = true)
    void alongN(@In(I16) short[] x, @In(I16) short[] w, @Out(I32) int[] y, int m, int n, int k);

    @Contract(value = "mk,kn->mn", wrapSum = true)
    void bytesAlongN(
        @In(I16) short[] x,
        @In(value = U8, as = I16) byte[] w,
        @Out(I32) int[] y,
        int m,
        int n,
        int k);

    @Distance(value = "mk,nk->mn", wrapSum = true)
    void distances(@In(I16) short[] x, @In(I16) short[] w, @Out(I32) int[] y, int m, int n, int k);
  }

  private static final int K = 141;

  private final Wide wide = new WideIntegerTest_WideImpl();

  @ParameterizedTest
  @CsvSource({"1, 21", "21, 1", "7, 19"})
  void productsAndDistances(int m, int n) {
    SplittableRandom random = new SplittableRandom(m);
    int[] ints = random.ints((long) m * K).toArray();
    short[] x = (short[]) Data.encode(I16, m * K, i -> (short) ints[i]);
    short[] w = (short[]) Data.encode(I16, n * K, _ -> (short) random.nextInt());
    int[] y = new int[m * n];
    wide.shorts(x, w, y, m, n, K);
    assertArrayEquals(sums(m, n, (i, j) -> x[i] * w[j]), y);
    wide.mixed(ints, w, y, m, n, K);
    assertArrayEquals(sums(m, n, (i, j) -> ints[i] * w[j]), y);
    wide.distances(x, w, y, m, n, K);
    assertArrayEquals(sums(m, n, (i, j) -> (x[i] - w[j]) * (x[i] - w[j])), y);
  }

  @ParameterizedTest
  @CsvSource({"1, 21", "3, 5", "7, 48", "53, 70"})
  void weightsAlongN(int m, int n) {
    SplittableRandom random = new SplittableRandom(m);
    short[] x = (short[]) Data.encode(I16, m * K, _ -> (short) random.nextInt());
    short[] w = (short[]) Data.encode(I16, n * K, _ -> (short) random.nextInt());
    byte[] bytes = new byte[n * K];
    random.nextBytes(bytes);
    int[] y = new int[m * n];
    wide.alongN(x, w, y, m, n, K);
    assertArrayEquals(sums(m, n, (i, j) -> x[i] * w[j % K * n + j / K]), y);
    wide.bytesAlongN(x, bytes, y, m, n, K);
    assertArrayEquals(sums(m, n, (i, j) -> x[i] * (bytes[j % K * n + j / K] & 0xFF)), y);
  }

  /** Adds up terms that are given by their indexes in x and in w. */
  private static int[] sums(int m, int n, IntBinaryOperator term) {
    return IntStream.range(0, m * n)
        .map(i ->
            IntStream.range(0, K).map(k -> term.applyAsInt(i / n * K + k, i % n * K + k)).sum())
        .toArray();
  }
}
