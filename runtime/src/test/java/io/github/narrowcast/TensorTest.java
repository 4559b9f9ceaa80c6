package io.github.narrowcast;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.scalar.Int16;
import io.github.narrowcast.scalar.Int32;
import io.github.narrowcast.scalar.Int4;
import io.github.narrowcast.scalar.Int8;
import io.github.narrowcast.scalar.Q4_0;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Random;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class TensorTest {
  /** Each element holds its own position in memory. */
  private static Tensor<Int32> counting(long... shape) {
    return Tensor.wrap(Int32.class, IntStream.range(0, 1000).toArray(), shape);
  }

  private static long[] longs(long... values) {
    return values;
  }

  private static void assertElements(Tensor<?> tensor, float... expected) {
    assertArrayEquals(expected, tensor.toFloatArray());
  }

  private static void assertRefused(String reason, Executable call) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    assertTrue(message.contains(reason), message);
  }

  @Test
  void viewsPickTheRightElements() {
    Tensor<Int32> cube = counting(2, 3, 2);
    assertElements(cube.slice(1, 1, 3), 2, 3, 4, 5, 8, 9, 10, 11);
    assertElements(cube.select(2, 1), 1, 3, 5, 7, 9, 11);
    assertElements(cube.transpose(), 0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11);
    assertElements(cube.transpose(0, 1), 0, 1, 6, 7, 2, 3, 8, 9, 4, 5, 10, 11);
    assertElements(cube.permute(2, 0, 1), 0, 2, 4, 6, 8, 10, 1, 3, 5, 7, 9, 11);
    assertElements(cube.strided(20, longs(2, 2), longs(0, 5)), 20, 25, 20, 25);
    assertEquals(11, cube.select(0, 1).select(0, 2).select(0, 1).getInt());
    assertTrue(cube.slice(0, 1, 2).slice(1, 0, 2).isContiguous());
    assertFalse(cube.slice(1, 0, 2).isContiguous());
  }

  @Test
  void writesReachTheWrappedArray() {
    short[] bits = new short[6];
    Tensor<BFloat16> tensor = Tensor.wrap(BFloat16.class, bits, 2, 3).transpose();
    tensor.set(BFloat16.ONE, 2, 0);
    tensor.setFloat(257, 0, 1);
    tensor.setInt((1 << 30) + (1 << 22) + 1, 1, 1);
    assertArrayEquals(new short[] {0, 0, 0x3F80, 0x4380, 0x4E81, 0}, bits);
    assertEquals(BFloat16.of(256), tensor.get(0, 1));
    assertEquals(1, tensor.getFloat(2, 0));
    assertSame(bits, tensor.array());
    assertThrows(UnsupportedOperationException.class, () -> tensor.getInt(0, 0));
  }

  @Test
  void nibbleViewsStartAnywhere() {
    byte[] bytes = {0x21, 0x43, 0x65};
    Tensor<Int4> row = Tensor.wrap(Int4.class, bytes, 2, 3).select(0, 1);
    assertEquals(3, row.offset());
    assertElements(row, 4, 5, 6);
    row.setInt(-1, 0);
    row.setFloat(-8, 1);
    assertRefused("8 is outside the range of I4", () -> row.setInt(8, 2));
    assertRefused("0.5 is not a value of I4", () -> row.setFloat(0.5f, 2));
    assertArrayEquals(new byte[] {0x21, (byte) 0xF3, 0x68}, bytes);
  }

  @Test
  void reshapeSucceedsExactlyWhenStridesCanExpressIt() {
    Random random = new Random(6);
    int refused = 0;
    for (int trial = 0; trial < 3000; trial++) {
      Tensor<Int32> view =
          counting(4, 3, 4)
              .slice(random.nextInt(3), 0, 1 + random.nextInt(3))
              .transpose(random.nextInt(3), random.nextInt(3));
      long[] shape = {1, 1, 1, 1};
      for (long rest = view.length(), factor; rest > 1; rest /= factor) {
        factor = rest % 2 == 0 ? 2 : 3;
        shape[random.nextInt(shape.length)] *= factor;
      }
      float[] positions = view.toFloatArray();
      if (isAffine(positions, shape)) {
        assertElements(view.reshape(shape), positions);
      } else {
        assertRefused("without a copy", () -> view.reshape(shape));
        refused++;
      }
    }
    assertTrue(300 < refused && refused < 2700, "both outcomes are drawn");
  }

  /** Whether a step along each axis always moves as far as the first step along it. */
  private static boolean isAffine(float[] positions, long[] shape) {
    int step = positions.length;
    for (long size : shape) {
      step /= (int) size;
      for (int i = 0; i < positions.length; i++) {
        if (i / step % size > 0
            && positions[i] - positions[i - step] != positions[step] - positions[0]) {
          return false;
        }
      }
    }
    return true;
  }

  @Test
  void reshapeFillsInOneSize() {
    assertArrayEquals(longs(4, 3), counting(2, 6).reshape(-1, 3).shape());
    assertRefused(
        "12 elements of shape [2, 6] do not fill shape [-1, 5]",
        () -> counting(2, 6).reshape(-1, 5));
    assertRefused("negative", () -> counting(2, 6).reshape(-1, -1));
  }

  @Test
  void emptyViewsStayInsideTheMemory() {
    Tensor<Int8> empty = Tensor.allocate(Int8.class, 3, 0);
    assertEquals(0, empty.select(0, 2).length());
    assertEquals(0, empty.reshape(0, 7).transpose().toFloatArray().length);
    assertEquals(0, counting(10, 100).slice(1, 99, 100).slice(0, 10, 10).length());
  }

  @Test
  void aViewCannotLeaveItsMemory() {
    Tensor<Int32> all = counting(1000);
    assertEquals(999, all.strided(1, longs(3), longs(499)).getInt(2));
    assertRefused(
        "needs 4004 bytes of I32, but the memory has 4000",
        () -> all.strided(2, longs(3), longs(499)));
    assertRefused("needs 3 bytes", () -> Tensor.wrap(Int4.class, new byte[2], 5));
    assertRefused("negative offset", () -> all.strided(-1, longs(1), longs(1)));
    assertRefused("negative stride", () -> all.strided(5, longs(2), longs(-1)));
    assertRefused("one stride for each axis", () -> all.strided(0, longs(2, 2), longs(1)));
    assertRefused("than a long counts", () -> all.strided(0, longs(5), longs(1L << 62)));
    assertRefused("than a long counts", () -> counting(1L << 32, 1L << 32));
    assertRefused("than a long counts", () -> counting(1L << 62));
    assertRefused("limit of 16", () -> counting(new long[17]));
  }

  @Test
  void callersCannotChangeAShape() {
    long[] shape = {2, 3};
    Tensor<Int32> tensor = counting(shape);
    shape[0] = 9000;
    tensor.shape()[1] = 9000;
    assertArrayEquals(longs(2, 3), tensor.shape());
  }

  @Test
  void badIndicesAreNamed() {
    Tensor<Int32> matrix = counting(2, 3);
    assertEquals(
        "index 3 is outside axis 1 of size 3",
        assertThrows(IndexOutOfBoundsException.class, () -> matrix.get(0, 3)).getMessage());
    assertThrows(IndexOutOfBoundsException.class, () -> matrix.slice(0, 1, 3));
    assertThrows(IndexOutOfBoundsException.class, () -> matrix.size(2));
    assertRefused("takes 2 indices, not 1", () -> matrix.get(0));
    assertRefused("each of 2 axes once", () -> matrix.permute(1, 1));
  }

  @Test
  void typesAreChecked() {
    MemorySegment memory = MemorySegment.ofArray(new byte[8]);
    Tensor<?> unknown = Tensor.wrap(DType.BF16, memory, 4);
    assertSame(unknown, unknown.as(BFloat16.class));
    assertRefused("holds BFloat16, not Int16", () -> unknown.as(Int16.class));
    assertRefused(
        "F32 is carried by float[], not by int[]", () -> Tensor.wrap(Float32.class, new int[1], 1));
    assertRefused("never stored", () -> Tensor.wrap(DType.I9, memory, 1));
  }

  @Test
  void aStagingTypeDoesNotCompile(@TempDir Path folder) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Staged.java"),
            "class Staged { io.github.narrowcast.Tensor<io.github.narrowcast.scalar.Int9> t; }");
    var errors = new ByteArrayOutputStream();
    ToolProvider.getSystemJavaCompiler()
        .run(null, null, errors, "-proc:none", "-XDrawDiagnostics", source.toString());
    String output = errors.toString(StandardCharsets.UTF_8);
    assertTrue(output.contains("not.within.bounds: io.github.narrowcast.scalar.Int9"), output);
  }

  @Test
  void blocksStayWhole() {
    Tensor<Q4_0> weights = Tensor.allocate(Q4_0.class, 3, 64);
    assertEquals(6 * 18, weights.segment().byteSize());
    assertEquals(96, weights.transpose().slice(0, 32, 64).select(1, 1).offset());
    assertEquals(32, weights.reshape(-1, 32).stride(0));
    assertRefused("whole Q4_0 blocks of 32", () -> Tensor.allocate(Q4_0.class, 64, 3));
    assertRefused("splits the blocks", () -> weights.slice(1, 16, 48));
    assertRefused("splits the blocks", () -> weights.slice(1, 0, 16));
    assertRefused("splits the blocks", () -> weights.select(1, 0));
    assertRefused("splits the blocks", () -> weights.reshape(12, 16));
    assertRefused("splits the blocks", () -> weights.strided(0, longs(2, 32), longs(48, 1)));
    String message =
        assertThrows(UnsupportedOperationException.class, () -> weights.getFloat(0, 0))
            .getMessage();
    assertTrue(message.contains("@Dequantize"), message);
  }

  @Test
  void viewsReachPastTwoGigabytes(@TempDir Path folder) throws IOException {
    try (Arena arena = Arena.ofConfined();
        FileChannel file =
            FileChannel.open(
                folder.resolve("sparse"),
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.SPARSE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE)) {
      long bytes = 600_000L * 4096;
      MemorySegment memory = file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
      Tensor.wrap(Int4.class, memory, 600_000, 8192).select(0, 599_999).setInt(7, 8191);
      assertEquals(0x70, memory.get(ValueLayout.JAVA_BYTE, bytes - 1));
    }
  }

  @Test
  void printingIsShortAndNeverFails() {
    assertEquals("Tensor<Int32>[2, 2] {0, 2, 1, 3}", counting(2, 2).transpose().toString());
    assertEquals("Tensor<Int32>[900] {0, 1, 2, 3, 4, 5, 6, 7, ...}", counting(900).toString());
    assertEquals("Tensor<Q4_0>[32]", Tensor.allocate(Q4_0.class, 32).toString());
    Tensor<Float32> offHeap;
    try (Arena arena = Arena.ofConfined()) {
      offHeap = Tensor.allocate(Float32.class, arena, 2);
      assertNull(offHeap.array());
      assertEquals("Tensor<Float32>[2] {0.0, 0.0}", offHeap.toString());
    }
    assertEquals("Tensor<Float32>[2]", offHeap.toString());
  }
}
