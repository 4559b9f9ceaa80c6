package io.github.narrowcast.x86;

import static java.lang.Integer.MAX_VALUE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.narrowcast.Format;
import io.github.narrowcast.tile.BlockProducts;
import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.tile.RowProducts.Moments;
import io.github.narrowcast.tile.ScaledLayout;
import io.github.narrowcast.tile.Tile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bad arguments throw in Java, naming the culprit, before any machine code runs. */
class RefusalTest {
  private final Loops loops = Machine.loops(Level.AVX2);

  private final byte[] x = new byte[2 * (10 + RowProducts.PADDING)];
  private final long[] starts = new long[RowProducts.MAX_ROWS];
  private final int[] sums = new int[3 * RowProducts.MAX_ROWS];

  /** The arrays are just long enough for 3 rows and 2 steps, with strides of 2 and 16. */
  @ParameterizedTest
  @CsvSource({
    "a needs, 1, 2, 0, 0, 16, 3, 2",
    "a needs, -1, 2, 0, 0, 16, 3, 2",
    "a needs, 2147483647, 2, 0, 0, 16, 3, 2",
    "a needs, 0, 2147483647, 0, 0, 16, 3, 2",
    "a needs, 0, 2, 0, 0, 16, 3, 2147483647",
    "b needs, 0, 2, 1, 0, 16, 3, 2",
    "b needs, 0, 2, -1, 0, 16, 3, 2",
    "b needs, 0, 0, 0, 0, 16, 3, 3",
    "c needs, 0, 2, 0, 1, 16, 3, 2",
    "c needs, 0, 2, 0, -1, 16, 3, 2",
    "c needs, 0, 2, 0, 0, 2147483647, 3, 2",
    "aStride is, 0, -1, 0, 0, 16, 3, 2",
    "cStride is, 0, 2, 0, 0, -1, 3, 2",
    "rows is, 0, 2, 0, 0, 16, 0, 2",
    "rows is, 0, 0, 0, 0, 0, 5, 2",
    "steps is, 0, 2, 0, 0, 16, 3, 0"
  })
  void tile(
      String culprit, int aAt, int aStride, int bAt, int cAt, int cStride, int rows, int steps) {
    Tile tile = loops.byteTile();
    float[] a = new float[6];
    float[] b = new float[32];
    float[] c = new float[48];
    Arrays.fill(c, 1);
    float[] before = c.clone();
    refused(
        culprit, () -> tile.multiply(a, aAt, aStride, b, bAt, c, cAt, cStride, rows, steps, false));
    assertArrayEquals(before, c);
    tile.multiply(a, 0, 2, b, 0, c, 0, 16, 3, 2, false);
    assertArrayEquals(new float[48], c);
  }

  @Test
  void scaledTileCountsWholeSteps() {
    Tile tile = loops.scaledTile(new ScaledLayout(4, 32, true));
    float[] a = new float[2 * 11];
    float[] b = new float[2 * 6 * 16];
    float[] c = new float[16];
    tile.multiply(a, 0, 0, b, 0, c, 0, 0, 1, 2, false);
    refused("a needs 22", () -> tile.multiply(a, 1, 0, b, 0, c, 0, 0, 1, 2, false));
    refused("b needs 192", () -> tile.multiply(a, 0, 0, b, 1, c, 0, 0, 1, 2, false));
  }

  @Test
  void blockProducts() {
    BlockProducts rows = loops.blockProducts(Format.Q4_0);
    byte[] codes = new byte[BlockProducts.PITCH];
    float[] notes = new float[BlockProducts.NOTES];
    byte[] memory = new byte[36];
    rows.multiply(codes, notes, 0, 1, memory, starts, 1, 64, sums);
    for (int count : new int[] {0, 33, 8224}) {
      refused(
          "count is " + count,
          () -> rows.multiply(codes, notes, 0, 1, memory, starts, 1, count, sums));
    }
    for (int vectors : new int[] {0, 2}) {
      refused(
          "vectors is " + vectors,
          () -> rows.multiply(codes, notes, 0, vectors, memory, starts, 1, 64, sums));
    }
    for (int first : new int[] {-1, 1, MAX_VALUE}) {
      refused("x needs", () -> rows.multiply(codes, notes, first, 1, memory, starts, 1, 64, sums));
    }
    refused(
        "notes needs", () -> rows.multiply(codes, new float[9], 0, 1, memory, starts, 1, 64, sums));
    refused(
        "sums needs", () -> rows.multiply(codes, notes, 0, 1, memory, starts, 1, 64, new int[63]));
    refused("memory needs", () -> rows.multiply(codes, notes, 0, 1, memory, starts, 1, 96, sums));
  }

  @Test
  void rowProducts() {
    RowProducts rows = loops.rowProducts(4, true, Moments.PRODUCTS);
    byte[] memory = new byte[30];
    refused("rows is 0", () -> rows.multiply(x, 0, memory, starts, 0, 10, sums));
    refused("rows is 65", () -> rows.multiply(x, 0, memory, starts, 65, 10, sums));
    refused("bytes is 0", () -> rows.multiply(x, 0, memory, starts, 1, 0, sums));
    refused("bytes is 16385", () -> rows.multiply(x, 0, memory, starts, 1, 16385, sums));
    refused("x needs", () -> rows.multiply(x, 1, memory, starts, 1, 10, sums));
    refused("starts needs", () -> rows.multiply(x, 0, memory, new long[63], 1, 10, sums));
    refused("sums needs", () -> rows.multiply(x, 0, memory, starts, 1, 10, new int[191]));
    refused("memory is a short[]", () -> rows.multiply(x, 0, new short[30], starts, 1, 10, sums));
    refused("memory needs", () -> rows.multiply(x, 0, new byte[9], starts, 1, 10, sums));
    assertThrows(NullPointerException.class, () -> rows.multiply(x, 0, null, starts, 1, 10, sums));
    MemorySegment segment = Arena.ofAuto().allocate(30);
    for (long start : new long[] {-1, 21, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE}) {
      starts[63] = start;
      refused("memory needs", () -> rows.multiply(x, 0, memory, starts, 64, 10, sums));
      refused("memory needs", () -> rows.multiply(x, 0, segment, starts, 64, 10, sums));
    }
  }

  @Test
  void closedSegmentsAndThoseOfAnotherThread() {
    RowProducts rows = loops.rowProducts(8, true, Moments.PRODUCTS);
    Runnable call;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment segment = arena.allocate(10);
      call = () -> rows.multiply(x, 0, segment, starts, 1, 10, sums);
      call.run();
      CompletableFuture<Void> elsewhere =
          CompletableFuture.runAsync(call, task -> new Thread(task).start());
      Throwable thrown = assertThrows(CompletionException.class, elsewhere::join);
      assertInstanceOf(WrongThreadException.class, thrown.getCause());
    }
    assertThrows(IllegalStateException.class, call::run);
  }

  @Test
  void loopsThatDoNotExist() {
    refused("bits is 5", () -> loops.scaledTile(new ScaledLayout(5, 32, false)));
    refused("group is 16", () -> loops.scaledTile(new ScaledLayout(4, 16, false)));
    refused("bits is 2", () -> loops.rowProducts(2, false, Moments.SUMS));
  }

  private static void refused(String start, Executable call) {
    Class<? extends RuntimeException> type =
        start.contains("needs") ? IndexOutOfBoundsException.class : IllegalArgumentException.class;
    String message = assertThrows(type, call).getMessage();
    assertTrue(message.startsWith(start), message);
  }
}
