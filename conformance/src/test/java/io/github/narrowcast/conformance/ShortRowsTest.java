package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I8;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.narrowcast.Threads;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Stride;
import io.github.narrowcast.dsl.ZeroPoint;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Many short rows of bytes, which are transposed as they are read. */
class ShortRowsTest {
  private static final int X_ZERO = -7;

  @Kernels
  interface Rows {
    @Contract("mk,nk->mn")
    void centered(
        @In(I8) byte[] x,
        @ZeroPoint("x") int xZero,
        @In(I8) MemorySegment w,
        @ZeroPoint(value = "w", axes = "n") byte[] wZeros,
        @Stride(value = "w", axis = "n") int stride,
        @Out(I32) int[] y,
        int m,
        int n,
        int k);
  }

  /** With threads, the last shape leaves a task of fewer rows than a loop takes at once. */
  @ParameterizedTest
  @CsvSource({
    "1, 64, 2",
    "1, 4200, 32",
    "3, 65, 100",
    "12, 130, 127",
    "5, 191, 128",
    "17, 70, 767",
    "40, 266, 768"
  })
  void everyCarrierAndStrideGivesTheExactSums(int m, int n, int k) {
    for (int stride : new int[] {k, k + 3}) {
      byte[] x = Data.randomBytes(m * k, 1);
      byte[] w = Data.randomBytes(Math.ceilDiv(n * stride, Integer.BYTES) * Integer.BYTES, 2);
      byte[] zeros = Data.randomBytes(n, 3);
      int[] expected = new int[m * n];
      for (int at = 0; at < expected.length; at++) {
        for (int i = 0; i < k; i++) {
          expected[at] += (x[at / n * k + i] - X_ZERO) * (w[at % n * stride + i] - zeros[at % n]);
        }
      }
      MemorySegment overInts =
          MemorySegment.ofArray(MemorySegment.ofArray(w).toArray(JAVA_INT_UNALIGNED));
      for (MemorySegment rows : List.of(Bits.toNative(w), MemorySegment.ofArray(w), overInts)) {
        int[] y = new int[m * n];
        new ShortRowsTest_RowsImpl(Threads.of(4))
            .centered(x, X_ZERO, rows, zeros, stride, y, m, n, k);
        assertArrayEquals(expected, y, rows + ", stride " + stride);
      }
    }
  }
}
