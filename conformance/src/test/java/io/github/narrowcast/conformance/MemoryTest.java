package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I4;
import static io.github.narrowcast.DType.I8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.Tensor;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.dsl.Bias;
import io.github.narrowcast.dsl.Cast;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Offset;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Rows;
import io.github.narrowcast.dsl.Stride;
import io.github.narrowcast.scalar.Int8;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Operands that are empty, oddly held, or larger than an array can be. */
class MemoryTest {
  @Kernels
  interface Extremes {
    @Contract("mk,nk->mn")
    void biased(
        @In(F32) float[] x,
        @In(F32) float[] w,
        @Bias("y") float[] bias,
        @Out(value = F32, accumulate = true) float[] y,
        int m,
        int n,
        int k);

    @Contract("mk,nk->mn")
    void spaced(
        @In(I8) byte[] x,
        @In(I8) MemorySegment w,
        @Stride(value = "w", axis = "n") long pitch,
        @Out(I32) MemorySegment y,
        @Offset("y") long start,
        int m,
        int n,
        int k);

    @Contract("k,nk->n")
    void listed(
        @In(I8) byte[] query, @In Tensor<Int8> table, @Rows("table") int[] rows, @Out(I32) int[] y);

    @Cast
    void widen(@In(I4) MemorySegment from, @Offset("from") long start, @Out(I32) int[] to, int n);
  }

  private static final int ROWS = 600_000;
  private static final int COLUMNS = 4096;

  private final Extremes extremes = new MemoryTest_ExtremesImpl();
  private final Layers layers = new LayersImpl();

  @ParameterizedTest
  @CsvSource({"1, 1", "3, 50", "70, 70"})
  void aSumOfNothingIsZero(int m, int n) {
    float[] y = Data.repeat(m * n, Float.NaN);
    layers.bf16(new short[0], new short[0], y, m, n, 0);
    assertArrayEquals(new float[m * n], y);

    Arrays.fill(y, Float.NaN);
    layers.packedQ4(new float[0], layers.packQ4(new byte[0], n, 0), y, m);
    assertArrayEquals(new float[m * n], y);

    int[] sums = IntStream.range(1, m * n + 1).toArray();
    layers.i8(new byte[0], MemorySegment.NULL, sums, m, n, 0);
    assertArrayEquals(new int[m * n], sums);

    Arrays.fill(y, 100);
    extremes.biased(new float[0], new float[0], Data.floats(n, i -> i), y, m, n, 0);
    assertArrayEquals(Data.floats(m * n, i -> 100 + i % n), y);
  }

  @Test
  void anEmptyOutputIsLeftAlone() {
    float[] y = {5};
    layers.bf16(new short[0], new short[12], y, 0, 3, 4);
    layers.bf16(new short[12], new short[0], y, 3, 0, 4);
    layers.packedBf16(new short[12], layers.packBf16(new short[0], 0, 4), y, 3);
    assertArrayEquals(new float[] {5}, y);
    byte[] codes = {5};
    layers.toF4(new float[0], codes, 0);
    assertArrayEquals(new byte[] {5}, codes);
    assertEquals(0f, layers.dot(new float[0], new float[0], 0));
  }

  @ParameterizedTest
  @CsvSource({"1, 1, 301", "2, 37, 131", "41, 43, 67"})
  void segmentsOfAnyKindAndAlignment(int m, int n, int k) {
    float[] x = Data.floats(m * k, i -> i % 13 - 6);
    float[] w = Data.floats(n * k, i -> i % 7 - 2);
    double[] expected = Data.product(Data.decode(F32, x), Data.decode(F32, w), k);
    int size = 4 * Math.max(m, n) * k + 8;
    List<Supplier<MemorySegment>> kinds =
        List.of(
            () -> MemorySegment.ofArray(new byte[size]),
            () -> MemorySegment.ofArray(new char[size]),
            () -> MemorySegment.ofArray(new short[size]),
            () -> MemorySegment.ofArray(new int[size]),
            () -> MemorySegment.ofArray(new float[size]),
            () -> MemorySegment.ofArray(new long[size]),
            () -> MemorySegment.ofArray(new double[size]),
            () -> MemorySegment.ofBuffer(ByteBuffer.allocateDirect(size)),
            () -> Arena.ofAuto().allocate(size, 64));
    for (var kind : kinds) {
      for (int start : new int[] {0, 1, 4}) {
        MemorySegment left = kind.get().asSlice(start).copyFrom(Bits.of(x));
        MemorySegment right = kind.get().asSlice(start).copyFrom(Bits.of(w));
        MemorySegment y = kind.get().asSlice(start, 4L * m * n);
        layers.f32(left, right, y, m, n, k);
        assertArrayEquals(expected, Data.decode(F32, y), y.toString());
        layers.f32(left.asReadOnly(), right.asReadOnly(), y.fill((byte) 0), m, n, k);
        assertArrayEquals(expected, Data.decode(F32, y), "read-only " + y);
      }
    }
  }

  @Test
  @Tag("portable")
  void aMatrixOfOverTwoGigabytes(@TempDir Path directory) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      int[] y = new int[ROWS];
      layers.i8(ones(1), sparseMatrix(directory, arena), y, 1, ROWS, COLUMNS);
      int[] expected = new int[ROWS];
      expected[ROWS - 1] = 8192;
      assertArrayEquals(expected, y);
    }
  }

  @Test
  void stridesOffsetsAndRowsThatReachPastTwoGigabytes(@TempDir Path directory) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment matrix = sparseMatrix(directory, arena);
      int[] y = new int[3];
      extremes.listed(
          ones(1),
          Tensor.wrap(Int8.class, matrix, ROWS, COLUMNS),
          new int[] {ROWS - 1, 0, ROWS - 1},
          y);
      assertArrayEquals(new int[] {8192, 0, 8192}, y);

      extremes.widen(matrix, 2 * matrix.byteSize() - 3, y, 3);
      assertArrayEquals(new int[] {0, 2, 0}, y);

      int n = 70;
      long pitch = 8000L * COLUMNS;
      MemorySegment rows = matrix.asSlice(matrix.byteSize() - COLUMNS - (n - 1) * pitch);
      MemorySegment far = map(directory.resolve("output"), (1L << 33) + 65536, arena);
      for (int m : new int[] {1, 40}) {
        extremes.spaced(ones(m), rows, pitch, far, 1L << 31, m, n, COLUMNS);
        double[] expected =
            IntStream.range(0, m * n).mapToDouble(i -> i % n == n - 1 ? 8192 : 0).toArray();
        assertArrayEquals(expected, Data.decode(I32, far.asSlice(1L << 33, 4L * m * n)));
      }
    }
  }

  private static byte[] ones(int rows) {
    return Data.repeat(rows * COLUMNS, Data.bytes(1));
  }

  /** Zeros, which take no disk space, and a last row of twos. */
  private static MemorySegment sparseMatrix(Path directory, Arena arena) throws IOException {
    MemorySegment matrix = map(directory.resolve("matrix"), (long) ROWS * COLUMNS, arena);
    matrix.asSlice(matrix.byteSize() - COLUMNS).fill((byte) 2);
    return matrix;
  }

  private static MemorySegment map(Path path, long bytes, Arena arena) throws IOException {
    try (FileChannel file =
        FileChannel.open(
            path,
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.SPARSE,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE)) {
      return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
    }
  }
}
