package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.ColumnProducts.MAX_WORDS;
import static io.github.narrowcast.tile.ColumnProducts.PITCH;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.x86.Machine.AtEachLevel;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IntColumnsTest {
  static final List<RowLayout.Ints> LAYOUTS =
      Stream.of(DType.I4, DType.U4, DType.I8, DType.U8, DType.I16)
          .flatMap(
              dtype -> Stream.of(new RowLayout.Ints(dtype, false), new RowLayout.Ints(dtype, true)))
          .toList();

  private static final int COLUMNS = 48;

  private final Random random = new Random(13);

  @AtEachLevel
  void rowsBetweenTwoGuards(Level level) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment page = Machine.guardedPage(arena);
      page.copyFrom(MemorySegment.ofArray(Bytes.RANDOM.array(random, Machine.PAGE)));
      for (RowLayout.Ints layout : LAYOUTS) {
        long last = Machine.PAGE - 31 * 99 - layout.storage().byteSize(COLUMNS);
        check(level, layout, page, 0, 1, 2 * MAX_WORDS, 1);
        check(level, layout, page, last, 99, 32, 3);
      }
    }
  }

  @Test
  void rowsAlongKHaveNeitherNibblesNorDistances() {
    Loops loops = Machine.loops(Level.AVX2);
    RefusalTest.refused("layout is", () -> loops.rowProducts(new RowLayout.Ints(DType.U4)));
    RefusalTest.refused("layout is", () -> loops.rowProducts(new RowLayout.Ints(DType.U8, true)));
  }

  private void check(
      Level level,
      RowLayout.Ints layout,
      MemorySegment memory,
      long start,
      long stride,
      int depth,
      int vectors) {
    int pitch = COLUMNS + 3;
    float[] x = Bytes.RANDOM.words(random, 1 + vectors * PITCH);
    float[] sums = Bytes.RANDOM.words(random, 2 + vectors * pitch);
    int[] pairs = Bytes.bits(x);
    int[] expected = Bytes.bits(sums);
    int bits = layout.storage().bits();
    for (int k = 0; k < depth; k++) {
      for (int j = 0; j < COLUMNS; j++) {
        int code = Vectors.code(memory, start + k * stride, bits, j);
        int value = layout.storage().isSigned() ? code << -bits >> -bits : code;
        for (int v = 0; v < vectors; v++) {
          short term = (short) (pairs[1 + v * PITCH + k / 2] >> (k % 2 * Short.SIZE));
          short difference = (short) (term - value);
          expected[2 + v * pitch + j] +=
              layout.distances() ? difference * difference : term * value;
        }
      }
    }
    Machine.loops(level)
        .columnProducts(layout)
        .multiply(x, 1, vectors, memory, start, stride, depth, COLUMNS, sums, 2, pitch);
    assertArrayEquals(expected, Bytes.bits(sums), layout.toString());
  }
}
