package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.PanelLoops.GRANULE;
import static io.github.narrowcast.tile.PanelLoops.LEAST_BYTES;
import static io.github.narrowcast.x86.RefusalTest.refused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.PanelLoops;
import io.github.narrowcast.tile.PanelLoops.Source;
import io.github.narrowcast.tile.Word;
import io.github.narrowcast.x86.Machine.AtEachLevel;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import org.junit.jupiter.api.Test;

class PanelLoopsTest {
  private static final int AT = 5;

  /** Stored rows, which overlap so that many fit a page. */
  private record Rows(Source source, Object memory, long start, int stride) {
    int code(int row, int element) {
      long first = start + (long) row * stride;
      return Vectors.code(Vectors.bytes(memory), first, source.unit() * Byte.SIZE, element);
    }
  }

  /** Random bytes, of which no two make a NaN in f16. */
  private static byte[] stored() {
    byte[] bytes = Bytes.RANDOM.array(new Random(3), Machine.PAGE);
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] &= (byte) ((bytes[i] & 0x7C) == 0x7C ? ~4 : -1);
    }
    return bytes;
  }

  @AtEachLevel
  void rowsOfEveryLengthAreTransposedBetweenGuardPages(Level level) {
    byte[] array = stored();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment page = Machine.guardedPage(arena).copyFrom(MemorySegment.ofArray(array));
      for (Source source : Source.values()) {
        PanelLoops loops = Machine.loops(level).panelLoops(source);
        int least = source == Source.WORDS ? 1 : LEAST_BYTES / source.unit();
        for (int depth = least; depth * source.unit() <= 200; depth++) {
          int rows = GRANULE * (1 + depth % 5);
          int stride = 20 + depth % 7;
          long last =
              Machine.PAGE - (rows - 1L) * stride - Math.max(LEAST_BYTES, depth * source.unit());
          transpose(loops, new Rows(source, page, 0, stride), rows, depth, 16);
          transpose(loops, new Rows(source, page, last, stride), rows, depth, 64);
          transpose(loops, new Rows(source, array, 1, 0), rows, depth, 48);
        }
      }
    }
  }

  private static void transpose(PanelLoops loops, Rows rows, int count, int depth, int width) {
    int panelWords = Math.ceilDiv(depth, rows.source.terms()) * width;
    float[] panels = blank(count / width + 2, panelWords);
    int[] expected = expected(panels, rows.source, count, depth, width, panelWords, rows::code);
    loops.transpose(rows.memory, rows.start, rows.stride, count, depth, panels, AT, width);
    assertArrayEquals(expected, Bytes.bits(panels), rows.source + ", depth " + depth);
  }

  @AtEachLevel
  void rowsOfEveryLengthAreCopiedBetweenGuardPages(Level level) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment page = Machine.guardedPage(arena).copyFrom(MemorySegment.ofArray(stored()));
      for (Source source : Source.values()) {
        PanelLoops loops = Machine.loops(level).panelLoops(source);
        for (int bytes = LEAST_BYTES; bytes <= 200; bytes += source.unit() * source.terms()) {
          int rows = 1 + bytes % 7;
          int depth = bytes / source.unit();
          copy(loops, new Rows(source, page, 0, 301), rows, depth);
          copy(
              loops,
              new Rows(source, page, Machine.PAGE - (rows - 1L) * 33 - bytes, 33),
              rows,
              depth);
        }
      }
    }
  }

  /** Rows that lie back to back are panels of one column. */
  private static void copy(PanelLoops loops, Rows rows, int count, int depth) {
    int words = depth / rows.source.terms();
    float[] blank = blank(count + 1, words);
    int[] expected = expected(blank, rows.source, count, depth, 1, words, rows::code);
    float[] copies = Arrays.copyOfRange(blank, AT, blank.length);
    loops.copy(rows.memory, rows.start, rows.stride, count, depth, copies);
    assertArrayEquals(
        Arrays.copyOfRange(expected, AT, expected.length),
        Bytes.bits(copies),
        rows.source + ", depth " + depth);
  }

  @Test
  void aCopyThatDoesNotFitIsRefused() {
    PanelLoops loops = Machine.loops(Level.AVX2).panelLoops(Source.BYTES);
    byte[] rows = new byte[2 * 68];
    float[] words = new float[2 * 17];
    loops.copy(rows, 0, 68, 2, 68, words);
    refused("depth is 60", () -> loops.copy(rows, 0, 68, 2, 60, words));
    refused("depth is 66", () -> loops.copy(rows, 0, 68, 2, 66, words));
    refused("rows is 0", () -> loops.copy(rows, 0, 68, 0, 68, words));
    refused("to needs", () -> loops.copy(rows, 0, 0, 3, 68, words));
    refused("memory needs", () -> loops.copy(rows, 1, 68, 2, 68, words));
    refused("stride needs", () -> loops.copy(rows, 68, -68, 2, 68, words));
  }

  @AtEachLevel
  void rowsAreSpreadBetweenGuardPages(Level level) {
    byte[] array = stored();
    int width = Machine.loops(level).tile(Word.FLOATS).columns();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment page = Machine.guardedPage(arena).copyFrom(MemorySegment.ofArray(array));
      for (Source source : Source.values()) {
        PanelLoops loops = Machine.loops(level).panelLoops(source);
        for (int granules : new int[] {1, 2, 9}) {
          int columns = granules * loops.columnGranule();
          long last = Machine.PAGE - 47L * 33 - (long) columns * source.unit();
          spread(loops, new Rows(source, page, 0, 70), 16, columns, width);
          spread(loops, new Rows(source, page, last, 33), 48, columns, width);
          spread(loops, new Rows(source, array, 1, 3), 32, columns, width);
        }
      }
    }
  }

  private static void spread(PanelLoops loops, Rows rows, int depth, int columns, int width) {
    int panelWords = depth / rows.source.terms() * width + 3;
    float[] panels = blank(columns / width + 1, panelWords);
    int[] expected =
        expected(panels, rows.source, columns, depth, width, panelWords, (j, k) -> rows.code(k, j));
    loops.spread(rows.memory, rows.start, rows.stride, depth, columns, panels, AT, panelWords);
    assertArrayEquals(expected, Bytes.bits(panels), rows.source + ", " + columns + " columns");
  }

  private static float[] blank(int count, int panelWords) {
    float[] panels = new float[AT + count * panelWords];
    Arrays.fill(panels, Vectors.BEFORE);
    return panels;
  }

  /** The bits that some panels must end with, given the code of each column and term. */
  private static int[] expected(
      float[] panels,
      Source source,
      int columns,
      int depth,
      int width,
      int panelWords,
      IntBinaryOperator codes) {
    int[] words = Bytes.bits(panels);
    for (int j = 0; j < columns; j++) {
      for (int k = 0; k < depth; k++) {
        int at = AT + j / width * panelWords + k / source.terms() * width + j % width;
        int place = k % source.terms() * source.unit() * Byte.SIZE;
        words[at] = (place == 0 ? 0 : words[at]) | bits(source, codes.applyAsInt(j, k)) << place;
      }
    }
    return words;
  }

  private static int bits(Source source, int code) {
    return switch (source) {
      case WORDS, PAIRS, BYTES -> code;
      case FLIPPED_BYTES -> code ^ 128;
      case BF16 -> code << 16;
      case F16 -> Float.floatToRawIntBits((float) FloatRowsTest.value(DType.F16, code));
    };
  }

  @Test
  void aTranspositionThatDoesNotFitIsRefused() {
    PanelLoops loops = Machine.loops(Level.AVX2).panelLoops(Source.BYTES);
    byte[] rows = new byte[32 * 65];
    float[] panels = new float[17 * 32];
    loops.transpose(rows, 0, 65, 32, 65, panels, 0, 16);
    refused("depth is 63", () -> loops.transpose(rows, 0, 65, 32, 63, panels, 0, 16));
    refused("rows is 24", () -> loops.transpose(rows, 0, 65, 24, 65, panels, 0, 16));
    refused("rows is 16144", () -> loops.transpose(rows, 0, 0, 16144, 65, panels, 0, 16));
    refused("width is 24", () -> loops.transpose(rows, 0, 65, 32, 65, panels, 0, 24));
    refused("to needs", () -> loops.transpose(rows, 0, 65, 32, 65, panels, 0, 48));
    for (int at : new int[] {-1, 1}) {
      refused("memory needs", () -> loops.transpose(rows, at, 65, 32, 65, panels, 0, 16));
      refused("to needs", () -> loops.transpose(rows, 0, 65, 32, 65, panels, at, 16));
    }
    for (long stride : new long[] {-1, 70, Long.MAX_VALUE}) {
      refused("stride needs", () -> loops.transpose(rows, 0, stride, 32, 65, panels, 0, 16));
    }
    PanelLoops words = Machine.loops(Level.AVX2).panelLoops(Source.WORDS);
    refused("memory needs 124", () -> words.transpose(new float[16], 0, 4, 16, 1, panels, 0, 16));
  }

  @Test
  void aSpreadThatDoesNotFitIsRefused() {
    PanelLoops loops = Machine.loops(Level.AVX2).panelLoops(Source.BF16);
    short[] rows = new short[16 * 32];
    float[] panels = new float[16 * 32];
    loops.spread(rows, 0, 64, 16, 32, panels, 0, 256);
    refused("rows is 8", () -> loops.spread(rows, 0, 64, 8, 32, panels, 0, 256));
    refused("columns is 24", () -> loops.spread(rows, 0, 64, 16, 24, panels, 0, 256));
    refused("panelWords is 255", () -> loops.spread(rows, 0, 64, 16, 32, panels, 0, 255));
    refused("to needs", () -> loops.spread(rows, 0, 64, 16, 32, panels, 0, 257));
    refused("stride needs", () -> loops.spread(rows, 0, -64, 16, 32, panels, 0, 256));
    for (int at : new int[] {-1, 1}) {
      refused("memory needs", () -> loops.spread(rows, at, 64, 16, 32, panels, 0, 256));
      refused("to needs", () -> loops.spread(rows, 0, 64, 16, 32, panels, at, 256));
    }
  }
}
