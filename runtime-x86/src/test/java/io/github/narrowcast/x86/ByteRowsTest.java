package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.MAX_ROWS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Moments;
import io.github.narrowcast.tile.RowLayout.Span;
import io.github.narrowcast.tile.RowProducts;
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
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

class ByteRowsTest {
  private final Random random = new Random(4);

  static List<RowLayout.Bytes> layouts() {
    List<RowLayout.Bytes> layouts = new ArrayList<>();
    for (DType dtype : List.of(DType.I4, DType.U4, DType.I8, DType.U8)) {
      for (Moments moments : Moments.values()) {
        layouts.add(new RowLayout.Bytes(dtype, false, moments));
      }
      if (dtype.bits() == 8) {
        layouts.add(new RowLayout.Bytes(dtype, true, Moments.PRODUCTS));
      }
    }
    return layouts;
  }

  static List<RowLayout.Bytes> halfSpans() {
    return layouts().stream()
        .filter(kind -> kind.storage().bits() == 8 && kind.moments() != Moments.SQUARES)
        .map(kind ->
            new RowLayout.Bytes(
                kind.storage(), kind.unsignedX(), kind.moments(), Span.CHECKED_HALF))
        .flatMap(kind -> Stream.of(kind, kind.again()))
        .distinct()
        .toList();
  }

  /** Codes that lie some distance from the middle of their range. */
  private static byte[] centered(DType dtype, int length, IntUnaryOperator distance) {
    byte[] codes = new byte[length];
    for (int i = 0; i < length; i++) {
      codes[i] = (byte) (distance.applyAsInt(i) + (dtype.isSigned() ? 0 : 128));
    }
    return codes;
  }

  @AtEachLevel
  void halfOfTheSpanDoesNotSaturate(Level level) {
    Loops loops = Machine.loops(level);
    for (RowLayout.Bytes kind : halfSpans()) {
      byte[] memory = centered(kind.storage(), 1000, _ -> random.nextInt(-64, 65));
      for (int bytes = 1; bytes <= 100; bytes++) {
        long[] starts = random.longs(1 + bytes % 7, 0, memory.length - bytes).toArray();
        check(loops, kind, memory, starts, bytes, Bytes.RANDOM);
      }
      byte[] ends = centered(kind.storage(), 600, i -> i < 300 ? -64 : 64);
      for (Bytes fill : Bytes.values()) {
        check(loops, kind, ends, new long[] {0, 300}, 300, fill);
      }
    }
  }

  @AtEachLevel
  void oneCodeOutsideTheSpanIsReportedWhereverItLies(Level level) {
    int bytes = 41;
    long[] starts = {0, bytes, 2L * bytes};
    for (RowLayout.Bytes kind : halfSpans()) {
      Vectors vectors = new Vectors(Machine.loops(level).rowProducts(kind));
      for (int i = 0; kind.span() == Span.CHECKED_HALF && i < 3 * bytes; i++) {
        int at = i;
        for (int odd : new int[] {-128, -65, -64, 64, 65, 127}) {
          byte[] memory = centered(kind.storage(), 3 * bytes, j -> j == at ? odd : 0);
          int[] results = Bytes.bits(vectors.multiply(memory, starts, bytes, Vectors.NO_SIDES));
          assertEquals(Math.abs(odd) > 64, results[RowProducts.OUTSIDE] != 0, kind + ": " + odd);
        }
      }
    }
  }

  @AtEachLevel
  void everyRowCountAndLength(Level level) {
    Loops loops = Machine.loops(level);
    byte[] memory = Bytes.RANDOM.array(random, 2000);
    for (RowLayout.Bytes kind : layouts()) {
      for (int bytes = 1; bytes <= 200; bytes++) {
        long[] starts =
            random
                .longs(bytes == 200 ? MAX_ROWS : 1 + bytes % 11, 0, memory.length - bytes)
                .toArray();
        check(loops, kind, memory, starts, bytes, Bytes.RANDOM);
      }
    }
  }

  @AtEachLevel
  void rowsThatLieBackToBack(Level level) {
    byte[] memory = Bytes.RANDOM.array(random, 70 * MAX_ROWS);
    for (RowLayout.Bytes kind : layouts()) {
      for (int rows : new int[] {2, 3, 4, 5, 6, 7, 9, MAX_ROWS - 1, MAX_ROWS}) {
        long[] starts = LongStream.range(0, rows).map(r -> 70 * r).toArray();
        check(Machine.loops(level), kind, memory, starts, 70, Bytes.RANDOM);
      }
    }
  }

  @AtEachLevel
  void extremeCodesInTheLongestRowsDoNotSaturate(Level level) {
    Loops loops = Machine.loops(level);
    for (Bytes codes : Bytes.values()) {
      byte[] memory = codes.array(random, 16384);
      for (RowLayout.Bytes kind : layouts()) {
        int bytes = (int) kind.storage().byteSize(kind.maxCount());
        check(loops, kind, memory, new long[] {0}, bytes, Bytes.MOST_NEGATIVE);
        check(loops, kind, memory, new long[] {1}, bytes - 1, Bytes.MOST_POSITIVE);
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
      for (RowLayout.Bytes kind : layouts()) {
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
      RowLayout.Bytes kind = new RowLayout.Bytes(DType.I8, false, Moments.SQUARES);
      check(loops, kind, mapped, new long[] {far, 5}, 100, Bytes.RANDOM);
    }
  }

  /** Calls the routine as if another thread had changed the starts after they were checked. */
  @AtEachLevel
  void startsOutsideTheMemoryAreClampedToItsLastRow(Level level) {
    NativeRowProducts products =
        Machine.loops(level).rowProducts(new RowLayout.Bytes(DType.U8, false, Moments.PRODUCTS));
    Vectors x = new Vectors(products);
    x.setByte(0, 0, false, (byte) 3);
    long[] starts = {-1, Machine.PAGE, Long.MAX_VALUE, Long.MIN_VALUE};
    float[] sums = new float[RowProducts.RESULTS];
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment page = Machine.guardedPage(arena);
      page.set(JAVA_BYTE, Machine.PAGE - 1, (byte) 7);
      long routine = products.routines[0].routine().address();
      NativeCall.rows(
          routine,
          0,
          Machine.PAGE - 1,
          starts.length,
          1,
          RowProducts.LISTED,
          x.words,
          starts,
          sums,
          page,
          sums);
    }
    assertEquals("[21, 21, 21, 21]", Arrays.toString(Arrays.copyOf(Bytes.bits(sums), 4)));
  }

  private void check(
      Loops loops, RowLayout.Bytes kind, Object memory, long[] starts, int bytes, Bytes fill) {
    RowProducts products = loops.rowProducts(kind);
    int bits = kind.storage().bits();
    int count = bytes * 8 / bits;
    Vectors vectors = new Vectors(products);
    int[][] x = new int[products.vectors()][count];
    for (int v = 0; v < x.length; v++) {
      for (int i = 0; i < count; i++) {
        byte value = fill.next(random);
        vectors.setByte(1 + v, i, bits == 4, value);
        x[v][i] = kind.unsignedX() ? value & 0xFF : value;
      }
    }
    int[] sums = Bytes.bits(vectors.multiply(memory, starts, count, Vectors.NO_SIDES));

    int top = kind.storage().isSigned() ? 1 << (bits - 1) : 0;
    for (int r = 0; r < starts.length; r++) {
      int[] u = new int[count];
      long start = starts[r];
      Arrays.setAll(
          u,
          i ->
              (Vectors.code(Vectors.bytes(memory), start, bits, i) ^ top)
                  - (kind.unsignedX() ? 128 : kind.span() == Span.FULL ? 0 : 64));
      String what = kind + ", " + bytes + " bytes";
      for (int v = 0; v < x.length; v++) {
        assertEquals(dot(x[v], u), sums[v * MAX_ROWS + r], what);
      }
      if (kind.moments() != Moments.PRODUCTS) {
        assertEquals(Arrays.stream(u).sum(), sums[RowProducts.SUMS + r], what);
      }
      if (kind.moments() == Moments.SQUARES) {
        assertEquals(dot(u, u), sums[RowProducts.SQUARES + r], what);
      }
    }
  }

  private static int dot(int[] a, int[] b) {
    return IntStream.range(0, a.length).map(i -> a[i] * b[i]).sum();
  }
}
