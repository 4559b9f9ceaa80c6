package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Stride;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Operands and outputs that lie the other way, at shapes on both sides of each schedule's edge. */
class TransposedTest {
  @Kernels
  interface Transposed {
    @Contract("km,kn->mn")
    void bf16(
        @In(BF16) short[] x, @In(BF16) MemorySegment w, @Out(F32) float[] y, int m, int n, int k);

    @Contract("mk,kn->mn")
    void column(
        @In(BF16) short[] x,
        @In(BF16) short[] w,
        @Out(F32) float[] y,
        @Stride(value = "y", axis = "m") int stride,
        int m,
        int n,
        int k);

    @Contract("km,kn->nm")
    void bytes(
        @In(U8) MemorySegment x,
        @In(I8) byte[] w,
        @Out(I32) MemorySegment y,
        @Stride(value = "y", axis = "n") int stride,
        int m,
        int n,
        int k);
  }

  private final Transposed kernels = new TransposedTest_TransposedImpl();

  /** Small whole numbers, whose sums are exact in any order. */
  private static double[] draw(int length, int least, long seed) {
    return new SplittableRandom(seed).ints(length, least, least + 16).asDoubleStream().toArray();
  }

  private static IntToDoubleFunction across(double[] rows, int k) {
    int count = rows.length / k;
    return i -> rows[i % count * k + i / count];
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5, 70})
  void oneColumnOfAWiderOutputLeavesItsNeighbours(int m) {
    int k = 40;
    double[] x = draw(m * k, 0, 3);
    double[] w = draw(k, -8, 4);
    double[] sums = Data.product(x, w, k);
    float[] y = new float[3 * m];
    Arrays.fill(y, -1);
    kernels.column(Data.bf16(m * k, i -> x[i]), Data.bf16(k, i -> w[i]), y, 3, m, 1, k);
    double[] expected = new double[y.length];
    Arrays.setAll(expected, i -> i % 3 == 0 ? sums[i / 3] : -1);
    assertArrayEquals(expected, Data.decode(F32, y));
  }

  @ParameterizedTest
  @CsvSource({
    "9, 1, 40",
    "1, 130, 1043",
    "3, 70, 35",
    "5, 20, 17",
    "19, 150, 259",
    "205, 70, 21",
    "150, 19, 259"
  })
  void everyLayoutGivesTheSameSums(int m, int n, int k) {
    double[] x = draw(m * k, 0, 1);
    double[] w = draw(n * k, -8, 2);
    double[] expected = Data.product(x, w, k);

    float[] floats = new float[m * n];
    kernels.bf16(
        Data.bf16(m * k, across(x, k)),
        Bits.toNative(Data.bf16(n * k, across(w, k))),
        floats,
        m,
        n,
        k);
    assertArrayEquals(expected, Data.decode(F32, floats));

    MemorySegment xBytes = Bits.toNative(Data.encode(U8, m * k, across(x, k)));
    byte[] wBytes = (byte[]) Data.encode(I8, n * k, across(w, k));
    for (int stride : new int[] {m, m + 1}) {
      MemorySegment y = Bits.toNative(new int[n * stride]);
      kernels.bytes(xBytes, wBytes, y, stride, m, n, k);
      double[] padded = new double[n * stride];
      Arrays.setAll(padded, i -> i % stride < m ? expected[i % stride * n + i / stride] : 0);
      assertArrayEquals(padded, Data.decode(I32, y), "stride " + stride);
    }
  }
}
