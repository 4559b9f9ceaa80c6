package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.MAX_ROWS;
import static io.github.narrowcast.tile.RowProducts.PADDING;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.tile.RowProducts.Moments;
import io.github.narrowcast.x86.Machine.AtEachLevel;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;

class RowProductsTest {
  private static final int X_AT = 3;

  private final Random random = new Random(4);

  record Kind(int bits, boolean signed, Moments moments) {
    static List<Kind> all() {
      List<Kind> kinds = new ArrayList<>();
      for (Moments moments : Moments.values()) {
        for (int bits : new int[] {4, 8}) {
          kinds.add(new Kind(bits, false, moments));
          kinds.add(new Kind(bits, true, moments));
        }
      }
      return kinds;
    }

    NativeRowProducts of(Loops loops) {
      return loops.rowProducts(bits, signed, moments);
    }
  }

  @AtEachLevel
  void everyRowCountAndLength(Level level) {
    Loops loops = Machine.loops(level);
    byte[] memory = Bytes.RANDOM.array(random, 2000);
    for (Kind kind : Kind.all()) {
      for (int bytes = 1; bytes <= 200; bytes++) {
        long[] starts = random.longs(1 + bytes % MAX_ROWS, 0, memory.length - bytes).toArray();
        check(loops, kind, memory, starts, bytes, Bytes.RANDOM);
      }
    }
  }

  @AtEachLevel
  void extremeCodesInTheLongestRowsDoNotSaturate(Level level) {
    Loops loops = Machine.loops(level);
    for (Bytes codes : Bytes.values()) {
      byte[] memory = codes.array(random, 16384);
      for (Kind kind : Kind.all()) {
        check(loops, kind, memory, new long[] {0}, 16384, Bytes.MOST_NEGATIVE);
        check(loops, kind, memory, new long[] {1}, 16383, Bytes.MOST_POSITIVE);
      }
    }
  }

  @AtEachLevel
  void nothingBeforeOrAfterARowIsRead(Level level) {
    Loops loops = Machine.loops(level);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment page = Machine.guardedPage(arena);
      page.copyFrom(MemorySegment.ofArray(Bytes.RANDOM.array(random, Machine.PAGE)));
      // The segment takes in the guards, so that only the rows' own bounds keep loads off them.
      @SuppressWarnings("restricted")
      MemorySegment all =
          MemorySegment.ofAddress(page.address() - Machine.PAGE).reinterpret(3L * Machine.PAGE);
      for (Kind kind : Kind.all()) {
        for (int bytes = 1; bytes <= 130; bytes++) {
          long[] starts = {Machine.PAGE, 2L * Machine.PAGE - bytes, Machine.PAGE};
          check(loops, kind, all, starts, bytes, Bytes.RANDOM);
        }
      }
    }
  }

  @AtEachLevel
  void rowsOfAReadOnlyFileBeyondFourGigabytes(Level level, @TempDir Path folder)
      throws IOException {
    Loops loops = Machine.loops(level);
    long far = (1L << 32) + 5;
    try (RandomAccessFile file = new RandomAccessFile(folder.resolve("sparse").toFile(), "rw");
        Arena arena = Arena.ofShared()) {
      file.seek(far);
      file.write(Bytes.RANDOM.array(random, 100));
      MemorySegment mapped =
          file.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, file.length(), arena);
      Kind kind = new Kind(8, true, Moments.SQUARES);
      check(loops, kind, mapped, new long[] {far, 5}, 100, Bytes.RANDOM);
    }
  }

  /** Calls the routine as if another thread had changed the starts after they were checked. */
  @AtEachLevel
  void startsOutsideTheMemoryAreClampedToItsLastRow(Level level) {
    NativeRowProducts products = Machine.loops(level).rowProducts(8, false, Moments.PRODUCTS);
    byte[] x = new byte[1 + PADDING];
    x[0] = 3;
    long[] starts = {-1, Machine.PAGE, Long.MAX_VALUE, Long.MIN_VALUE};
    int[] sums = new int[3 * MAX_ROWS];
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment page = Machine.guardedPage(arena);
      page.set(JAVA_BYTE, Machine.PAGE - 1, (byte) 7);
      products.routine.onSegment(
          0, Machine.PAGE - 1, starts.length, 1, x, starts, sums, page, new float[0]);
    }
    assertEquals("[21, 21, 21, 21]", Arrays.toString(Arrays.copyOf(sums, 4)));
  }

  private void check(Loops loops, Kind kind, Object memory, long[] starts, int bytes, Bytes fill) {
    int planes = 8 / kind.bits();
    byte[] x = new byte[X_AT + planes * (bytes + PADDING)];
    for (int plane = 0; plane < planes; plane++) {
      System.arraycopy(fill.array(random, bytes), 0, x, X_AT + plane * (bytes + PADDING), bytes);
    }
    int[] sums = random.ints(3L * MAX_ROWS).toArray();
    RowProducts products = kind.of(loops);
    products.multiply(x, X_AT, memory, Arrays.copyOf(starts, MAX_ROWS), starts.length, bytes, sums);

    MemorySegment codes =
        memory instanceof byte[] array ? MemorySegment.ofArray(array) : (MemorySegment) memory;
    for (int r = 0; r < starts.length; r++) {
      int product = 0;
      int sum = 0;
      int squares = 0;
      byte[] row = codes.asSlice(starts[r], bytes).toArray(JAVA_BYTE);
      for (int i = 0; i < bytes; i++) {
        for (int plane = 0; plane < planes; plane++) {
          int code = (row[i] >> (4 * plane)) & ((1 << kind.bits()) - 1);
          int u = kind.signed() ? code ^ (1 << (kind.bits() - 1)) : code;
          product += x[X_AT + plane * (bytes + PADDING) + i] * u;
          sum += u;
          squares += u * u;
        }
      }
      assertEquals(product, sums[r], () -> kind + ", " + bytes + " bytes");
      if (kind.moments() != Moments.PRODUCTS) {
        assertEquals(sum, sums[MAX_ROWS + r], () -> kind + ", sum of " + bytes + " bytes");
      }
      if (kind.moments() == Moments.SQUARES) {
        assertEquals(squares, sums[2 * MAX_ROWS + r], () -> kind + ", squares of " + bytes);
      }
    }
  }
}
