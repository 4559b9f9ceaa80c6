package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.MAX_ROWS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.x86.Machine.AtEachLevel;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;

class IntRowsTest {
  static final List<RowLayout.Ints> LAYOUTS =
      List.of(
          new RowLayout.Ints(DType.I16),
          new RowLayout.Ints(DType.I32),
          new RowLayout.Ints(DType.I8),
          new RowLayout.Ints(DType.U8));

  private final Random random = new Random(11);

  @AtEachLevel
  void everyLengthBetweenGuardPages(Level level) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment page = Machine.guardedPage(arena);
      page.copyFrom(MemorySegment.ofArray(Bytes.RANDOM.array(random, Machine.PAGE)));
      for (RowLayout.Ints layout : LAYOUTS) {
        for (int count = 1; count <= 140; count++) {
          long bytes = layout.storage().byteSize(count);
          long last = Machine.PAGE - bytes;
          check(level, layout, page, new long[] {0, last, 1, 7, last}, count, random::nextInt);
          check(
              level,
              layout,
              page,
              new long[] {last - 2 * bytes, last - bytes, last},
              count,
              random::nextInt);
        }
      }
    }
  }

  /** Two such products overflow the int in which the instruction adds them. */
  @AtEachLevel
  void theMostNegativeShortsWrap(Level level) {
    RowLayout.Ints layout = LAYOUTS.getFirst();
    short[] row = new short[layout.maxCount()];
    Arrays.fill(row, Short.MIN_VALUE);
    for (int count : new int[] {2, 3, layout.maxCount() - 1}) {
      check(level, layout, row, new long[1], count, () -> Short.MIN_VALUE);
    }
  }

  private static void check(
      Level level,
      RowLayout.Ints layout,
      Object memory,
      long[] starts,
      int count,
      IntSupplier values) {
    int storedBits = layout.storage().bits();
    int bits = Math.max(storedBits, Short.SIZE);
    Vectors vectors = new Vectors(Machine.loops(level).rowProducts(layout));
    int[][] x = new int[vectors.count()][count];
    for (int v = 0; v < x.length; v++) {
      for (int i = 0; i < count; i++) {
        x[v][i] = values.getAsInt() << -bits >> -bits;
        for (int b = 0; b < bits / 8; b++) {
          vectors.setByte(1 + v, i * bits / 8 + b, false, (byte) (x[v][i] >> (8 * b)));
        }
      }
    }
    int[] sums = Bytes.bits(vectors.multiply(memory, starts, count, Vectors.NO_SIDES));
    for (int v = 0; v < x.length; v++) {
      for (int r = 0; r < starts.length; r++) {
        int expected = 0;
        for (int i = 0; i < count; i++) {
          int code = Vectors.code(Vectors.bytes(memory), starts[r], storedBits, i);
          expected +=
              x[v][i] * (layout.storage().isSigned() ? code << -storedBits >> -storedBits : code);
        }
        assertEquals(expected, sums[v * MAX_ROWS + r], layout + ", " + count + " terms");
      }
    }
  }
}
