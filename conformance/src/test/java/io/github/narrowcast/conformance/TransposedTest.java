package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.narrowcast.Tensor;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.dsl.Cast;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Quantize;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.dsl.Stride;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.scalar.Int8;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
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

    @Cast
    void cast(@In Tensor<Float32> from, @Out Tensor<BFloat16> to);

    @Quantize("nk")
    void quantize(
        @In Tensor<BFloat16> from,
        @Out Tensor<Int8> to,
        @Scale(value = "to", axes = "n") Tensor<Float32> scales);
  }

  private final Transposed kernels = new TransposedTest_TransposedImpl();

  private static IntToDoubleFunction across(double[] rows, int k) {
    int count = rows.length / k;
    return i -> rows[i % count * k + i / count];
  }

  /** The kernels follow each other, so that one worker's scratch memory serves both. */
  @ParameterizedTest
  @CsvSource({"4, 2", "5, 300", "32, 256", "70, 515", "300, 9"})
  void aConversionTurnsItsInput(int n, int k) {
    double[] values = Data.wholeNumbers(n * k, -8, 5);
    float[] floats = Data.floats(n * k, across(values, k));
    short[] halves = new short[n * k];
    kernels.cast(
        Tensor.wrap(Float32.class, floats, k, n).transpose(),
        Tensor.wrap(BFloat16.class, halves, n, k));
    assertArrayEquals(values, Data.decode(BF16, halves));

    MemorySegment stored = Bits.toNative(Data.bf16(n * k, across(values, k)));
    byte[] codes = new byte[n * k];
    kernels.quantize(
        Tensor.wrap(BFloat16.class, stored, k, n).transpose(),
        Tensor.wrap(Int8.class, codes, n, k),
        Tensor.wrap(Float32.class, Data.floats(n, row -> 1.0 / (1 << row % 3)), n));
    double[] expected = new double[n * k];
    Arrays.setAll(expected, i -> values[i] * (1 << i / k % 3));
    assertArrayEquals(expected, Data.decode(I8, codes));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5, 70})
  void oneColumnOfAWiderOutputLeavesItsNeighbours(int m) {
    int k = 40;
    double[] x = Data.wholeNumbers(m * k, 0, 3);
    double[] w = Data.wholeNumbers(k, -8, 4);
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
    double[] x = Data.wholeNumbers(m * k, 0, 1);
    double[] w = Data.wholeNumbers(n * k, -8, 2);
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
