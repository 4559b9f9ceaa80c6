package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.LISTED;
import static java.lang.Integer.MAX_VALUE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Moments;
import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.tile.ScaledLayout;
import io.github.narrowcast.tile.Tile;
import io.github.narrowcast.tile.Word;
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

  private final float[] x = new float[RowProducts.PITCH];
  private final long[] starts = new long[RowProducts.MAX_ROWS];
  private final float[] sums = new float[RowProducts.RESULTS];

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
    "rows is, 0, 0, 0, 0, 0, 7, 2",
    "steps is, 0, 2, 0, 0, 16, 3, 0"
  })
  void tile(
      String culprit, int aAt, int aStride, int bAt, int cAt, int cStride, int rows, int steps) {
    Tile tile = loops.tile(Word.BYTES);
    float[] a = new float[6];
    float[] b = new float[32];
    float[] c = new float[48];
    Arrays.fill(c, 1);
    float[] before = c.clone();
    refused(
        culprit, () -> tile.multiply(a, aAt, aStride, b, bAt, c, cAt, cStride, rows, steps, false));
    assertArrayEquals(before, c);
    refused(
        culprit,
        () ->
            tile.multiply(a, aAt, aStride, b, bAt, new int[48], cAt, cStride, rows, steps, false));
    tile.multiply(a, 0, 2, b, 0, c, 0, 16, 3, 2, false);
    assertArrayEquals(new float[48], c);
  }

  @Test
  void scaledTileCountsWholeSteps() {
    Tile tile = loops.scaledTile(new ScaledLayout(15, 8, 32, true));
    float[] a = new float[2 * 11];
    float[] b = new float[2 * 6 * 16];
    float[] c = new float[16];
    tile.multiply(a, 0, 0, b, 0, c, 0, 0, 1, 2, false);
    refused("a needs 22", () -> tile.multiply(a, 1, 0, b, 0, c, 0, 0, 1, 2, false));
    refused("b needs 192", () -> tile.multiply(a, 0, 0, b, 1, c, 0, 0, 1, 2, false));
  }

  @Test
  void countsOfRowProducts() {
    RowProducts rows = loops.rowProducts(new RowLayout.Blocks(Format.Q4_0));
    byte[] memory = new byte[36];
    rows.multiply(x, 0, 1, memory, starts, LISTED, 1, 64, x, sums);
    for (int count : new int[] {0, 33, 8224}) {
      refused(
          "count is " + count,
          () -> rows.multiply(x, 0, 1, memory, starts, LISTED, 1, count, x, sums));
    }
    for (int vectors : new int[] {0, 7}) {
      refused(
          "vectors is " + vectors,
          () -> rows.multiply(x, 0, vectors, memory, starts, LISTED, 1, 64, x, sums));
    }
    for (int count : new int[] {0, 257}) {
      refused(
          "rows is " + count,
          () -> rows.multiply(x, 0, 1, memory, starts, LISTED, count, 64, x, sums));
    }
    refused(
        "sides needs 400",
        () -> rows.multiply(x, 0, 1, memory, starts, LISTED, 1, 64, new float[399], sums));
    refused(
        "rows is 256",
        () -> rows.multiply(x, 0, 1, new byte[4608], starts, LISTED, 256, 8192, x, sums));
  }

  @Test
  void arraysOfRowProducts() {
    RowProducts rows = loops.rowProducts(new RowLayout.Bytes(DType.I4, false, Moments.PRODUCTS));
    byte[] memory = new byte[30];
    for (int first : new int[] {-1, 1, MAX_VALUE}) {
      refused("x needs", () -> rows.multiply(x, first, 1, memory, starts, LISTED, 1, 20, x, sums));
    }
    refused(
        "starts needs",
        () -> rows.multiply(x, 0, 1, memory, new long[255], LISTED, 1, 20, x, sums));
    refused(
        "results needs",
        () -> rows.multiply(x, 0, 1, memory, starts, LISTED, 1, 20, x, new float[2047]));
    refused(
        "memory is a long[]",
        () -> rows.multiply(x, 0, 1, new long[30], starts, LISTED, 1, 20, x, sums));
    for (Object tooShort : new Object[] {new byte[9], new short[4], new float[2]}) {
      refused(
          "memory needs", () -> rows.multiply(x, 0, 1, tooShort, starts, LISTED, 1, 20, x, sums));
    }
    assertThrows(
        NullPointerException.class,
        () -> rows.multiply(x, 0, 1, null, starts, LISTED, 1, 20, x, sums));

    MemorySegment segment = Arena.ofAuto().allocate(30);
    for (long start : new long[] {-1, 21, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE}) {
      starts[63] = start;
      refused(
          "memory needs", () -> rows.multiply(x, 0, 1, memory, starts, LISTED, 64, 20, x, sums));
      refused(
          "memory needs", () -> rows.multiply(x, 0, 1, segment, starts, LISTED, 64, 20, x, sums));
    }
  }

  @Test
  void roomForKeptRows() {
    RowProducts rows = loops.rowProducts(new RowLayout.FloatBlocks(Format.Q8_0, null)).keeping();
    int at = RowLayout.Kept.WORDS;
    float[] roomy = new float[at + RowProducts.PITCH];
    byte[] memory = new byte[2048];
    rows.multiply(roomy, at, 1, memory, starts, LISTED, 32, 1024, new float[8192], sums);
    refused(
        "x needs", () -> rows.multiply(roomy, at - 1, 1, memory, starts, LISTED, 1, 32, x, sums));
    refused(
        "rows is 33", () -> rows.multiply(roomy, at, 1, memory, starts, LISTED, 33, 32, x, sums));
    refused(
        "count is 1056",
        () -> rows.multiply(roomy, at, 1, memory, starts, LISTED, 1, 1056, x, sums));
    refused("scratch needs", () -> loops.lineStart(new float[0]));
  }

  @Test
  void evenlySpacedRows() {
    RowProducts rows = loops.rowProducts(new RowLayout.Ints(DType.I16));
    byte[] memory = new byte[30];
    rows.multiply(x, 0, 1, memory, starts, 10, 3, 5, x, sums);
    for (long stride : new long[] {-2, 11, Long.MAX_VALUE, 1L << 62}) {
      refused("stride needs", () -> rows.multiply(x, 0, 1, memory, starts, stride, 5, 5, x, sums));
    }
    for (long start : new long[] {-1, 1, Long.MAX_VALUE}) {
      starts[0] = start;
      refused("memory needs", () -> rows.multiply(x, 0, 1, memory, starts, 10, 3, 5, x, sums));
    }
  }

  @Test
  void severalPanels() {
    Tile tile = loops.tile(Word.BYTES);
    float[] b = new float[36];
    float[] c = new float[32];
    tile.multiplyPanels(x, 0, 0, b, 0, 20, 2, c, 0, 0, 1, 1, false);
    refused("b needs 37", () -> tile.multiplyPanels(x, 0, 0, b, 0, 21, 2, c, 0, 0, 1, 1, false));
    refused("c needs 48", () -> tile.multiplyPanels(x, 0, 0, b, 0, 0, 3, c, 0, 0, 1, 1, false));
    refused("panels is 0", () -> tile.multiplyPanels(x, 0, 0, b, 0, 0, 0, c, 0, 0, 1, 1, false));
    refused("bStride is -1", () -> tile.multiplyPanels(x, 0, 0, b, 1, -1, 2, c, 0, 0, 1, 1, false));
  }

  @Test
  void sidesOfScaledRows() {
    RowLayout layout = new RowLayout.Scaled(DType.I4, 16, true);
    RowProducts rows = loops.rowProducts(layout);
    byte[] memory = new byte[4096];
    float[] sides = new float[layout.sideWords(8192)];
    rows.multiply(x, 0, 1, memory, starts, LISTED, 8, 8192, sides, sums);
    refused(
        "groups is 6144",
        () -> rows.multiply(x, 0, 1, memory, starts, LISTED, 9, 8192, sides, sums));
    refused("sides needs", () -> rows.multiply(x, 0, 1, memory, starts, LISTED, 1, 16, x, sums));
  }

  @Test
  void closedSegmentsAndThoseOfAnotherThread() {
    RowProducts rows = loops.rowProducts(new RowLayout.Bytes(DType.I8, false, Moments.PRODUCTS));
    Runnable call;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment segment = arena.allocate(10);
      call = () -> rows.multiply(x, 0, 1, segment, starts, LISTED, 1, 10, x, sums);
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
    refused("group is 24", () -> new ScaledLayout(15, 8, 24, false));
    refused("zero is 0", () -> new ScaledLayout(255, 0, 32, false));
    refused("storage is I9", () -> new RowLayout.Ints(DType.I9));
    refused("storage is I16", () -> new RowLayout.Bytes(DType.I16, false, Moments.SUMS));
    refused("unsignedX is true", () -> new RowLayout.Bytes(DType.I8, true, Moments.SUMS));
    refused("storage is E8M0", () -> new RowLayout.Floats(DType.E8M0, null));
    refused("group is 8", () -> new RowLayout.Scaled(DType.I4, 8, false));
  }

  static void refused(String start, Executable call) {
    Class<? extends RuntimeException> type =
        start.contains("needs") ? IndexOutOfBoundsException.class : IllegalArgumentException.class;
    String message = assertThrows(type, call).getMessage();
    assertTrue(message.startsWith(start), message);
  }
}
