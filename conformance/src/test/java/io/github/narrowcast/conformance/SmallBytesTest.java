package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.narrowcast.Packed;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Pack;
import io.github.narrowcast.dsl.ZeroPoint;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * With AVX2, operands of 7 bits are multiplied by an instruction that would saturate on others. One
 * value past that range, wherever it lies, must not reach it.
 */
class SmallBytesTest {
  @Kernels
  interface Bytes {
    interface Weights {}

    @Contract("mk,nk->mn")
    void inPlace(@In(U8) byte[] x, @In(I8) byte[] w, @Out(I32) int[] y, int m, int n, int k);

    @Contract("mk,nk->mn")
    void packed(@In(U8) byte[] x, @In Packed<Weights> w, @Out(I32) int[] y, int m);

    @Contract("mk,nk->nm")
    void turned(@In(U8) byte[] x, @In(I8) byte[] w, @Out(I32) int[] y, int m, int n, int k);

    @Contract("mk,nk->mn")
    void centered(
        @In(I8) byte[] x,
        @ZeroPoint("x") byte[] xZero,
        @In(U8) byte[] w,
        @ZeroPoint("w") byte[] wZero,
        @Out(I32) int[] y,
        int m,
        int n,
        int k);

    @Pack("packed")
    Packed<Weights> pack(@In(I8) byte[] w, int n, int k);
  }

  // Enough rows for panels, and two stretches of k, of which the second ends within a vector.
  private static final int M = 51;
  private static final int N = 31;
  private static final int K = 1024 + 6;

  private final Bytes kernels = new SmallBytesTest_BytesImpl();

  @ParameterizedTest
  @CsvSource({"64, 64", "-64, -64", "64, 65", "-64, -65", "64, 127", "-64, -128"})
  void weightsAtTheirLimit(int usual, int odd) {
    for (int at : places(N)) {
      check(filled(M, 255, 0, 255), filled(N, usual, at, odd));
    }
  }

  @ParameterizedTest
  @CsvSource({"127, 127", "127, -128", "130, -128", "255, 127"})
  void activationsAtTheirLimit(int odd, int weight) {
    for (int at : places(M)) {
      check(filled(M, 127, at, odd), filled(N, weight, 0, weight));
    }
  }

  /** Streams take so many rows of w in three calls, and may find the odd weight in any. */
  @ParameterizedTest
  @CsvSource({"64, 64", "-64, -64", "64, 127", "-64, -128"})
  void fewRowsOfActivations(int usual, int odd) {
    int m = 9;
    int n = 300;
    byte[] x = Data.randomBytes(m * K, 1);
    Arrays.fill(x, 0, K, (byte) 255);
    for (int at : places(n)) {
      byte[] w = filled(n, usual, at, odd);
      int[] y = new int[m * n];
      kernels.inPlace(x, w, y, m, n, K);
      assertArrayEquals(
          Data.product(Data.decode(U8, x), Data.decode(I8, w), K), Data.decode(I32, y));

      w = filled(n, 128 + usual, at, 128 + odd);
      kernels.centered(x, Data.bytes(-3), w, Data.bytes(130), y, m, n, K);
      assertArrayEquals(
          Data.sums(Data.decode(I8, x), Data.decode(U8, w), K, (a, b) -> (a + 3) * (b - 130)),
          Data.decode(I32, y));
    }
  }

  @Test
  void anOutputThatLiesAlongTheUnsignedInput() {
    int m = 64;
    int n = 70;
    byte[] x = Data.randomBytes(m * K, 1);
    byte[] w = (byte[]) Data.encode(I8, n * K, i -> i % 129 - 64);
    int[] y = new int[m * n];
    kernels.turned(x, w, y, m, n, K);
    assertArrayEquals(Data.product(Data.decode(I8, w), Data.decode(U8, x), K), Data.decode(I32, y));
  }

  private static int[] places(int rows) {
    return new int[] {0, 777, K - 1, rows / 2 * K + 1023, rows * K - 1};
  }

  private static byte[] filled(int rows, int usual, int at, int odd) {
    byte[] bytes = new byte[rows * K];
    Arrays.fill(bytes, (byte) usual);
    bytes[at] = (byte) odd;
    return bytes;
  }

  private void check(byte[] x, byte[] w) {
    double[] expected = Data.product(Data.decode(U8, x), Data.decode(I8, w), K);
    int[] inPlace = new int[M * N];
    kernels.inPlace(x, w, inPlace, M, N, K);
    assertArrayEquals(expected, Data.decode(I32, inPlace), "in place");
    int[] packed = new int[M * N];
    kernels.packed(x, kernels.pack(w, N, K), packed, M);
    assertArrayEquals(expected, Data.decode(I32, packed), "packed");
  }
}
