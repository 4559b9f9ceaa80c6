package io.github.narrowcast.x86;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.tile.ScaledLayout;
import io.github.narrowcast.tile.Tile;
import io.github.narrowcast.x86.Machine.AtEachLevel;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Random;

class ScaledTileTest {
  static final List<ScaledLayout> LAYOUTS =
      List.of(
          new ScaledLayout(15, 8, 32, false),
          new ScaledLayout(15, 0, 32, true),
          new ScaledLayout(15, 8, 16, true),
          new ScaledLayout(24, 12, 16, false),
          new ScaledLayout(24, 12, 32, false),
          new ScaledLayout(31, 0, 32, true),
          new ScaledLayout(63, 32, 16, false),
          new ScaledLayout(255, 128, 32, false),
          new ScaledLayout(255, 128, 16, true));

  private static final int AT = 3;
  private static final int C_STRIDE = 67;

  private final Random random = new Random(2);

  @AtEachLevel
  void everyLayoutAtEveryRowCount(Level level) {
    for (ScaledLayout layout : LAYOUTS) {
      Tile tile = Machine.loops(level).scaledTile(layout);
      assertEquals(0, 48 % tile.rows());
      assertEquals(0, 64 % tile.columns());
      for (int rows = 1; rows <= tile.rows(); rows++) {
        for (int steps : new int[] {1, 2, 7}) {
          check(tile, layout, rows, steps, false, Bytes.RANDOM, Bytes.RANDOM);
          check(tile, layout, rows, steps, true, Bytes.RANDOM, Bytes.RANDOM);
        }
      }
    }
  }

  @AtEachLevel
  void extremeCodesDoNotSaturate(Level level) {
    for (ScaledLayout layout : LAYOUTS) {
      Tile tile = Machine.loops(level).scaledTile(layout);
      for (Bytes x : Bytes.values()) {
        for (Bytes codes : Bytes.values()) {
          check(tile, layout, 2, 2, false, x, codes);
        }
      }
    }
  }

  @AtEachLevel
  void longSumsSpanSeveralCalls(Level level) {
    ScaledLayout layout = LAYOUTS.getFirst();
    Tile tile = Machine.loops(level).scaledTile(layout);
    check(tile, layout, 1, 3301, false, Bytes.RANDOM, Bytes.RANDOM);
  }

  /** Compares bits with one order of float steps, which is thus the same at every row count. */
  private void check(
      Tile tile, ScaledLayout layout, int rows, int steps, boolean add, Bytes x, Bytes codes) {
    int columns = tile.columns();
    int aStride = steps * layout.aWords() + 1;
    float[] a = new float[AT + rows * aStride];
    float[] b = codes.words(random, AT + steps * layout.bWords() * columns);
    if (layout.bits() == 8) {
      Bytes.clamp(b, 0, layout.largest());
    }
    float[] c = new float[AT + rows * C_STRIDE];
    fill(c, 0, c.length);
    float[] expected = c.clone();
    for (int s = 0; s < steps; s++) {
      int bAt = AT + s * layout.bWords() * columns;
      int scales = bAt + layout.codeWords() * columns;
      fill(b, scales, bAt + layout.bWords() * columns);
      for (int r = 0; r < rows; r++) {
        int aAt = AT + r * aStride + s * layout.aWords();
        int side = fillGroup(layout, a, aAt, x);
        for (int j = 0; j < columns; j++) {
          int sum = 0;
          for (int k = 0; k < layout.group(); k++) {
            sum += Bytes.at(a, aAt, k) * (code(layout, b, bAt + j, columns, k) - layout.zero());
          }
          int at = AT + r * C_STRIDE + j;
          float total = Math.fma(sum * b[scales + j], a[side], add || s > 0 ? expected[at] : 0);
          expected[at] =
              layout.minimums() ? Math.fma(b[scales + columns + j], a[side + 2], total) : total;
        }
      }
    }
    tile.multiply(a, AT, aStride, b, AT, c, AT, C_STRIDE, rows, steps, add);
    assertArrayEquals(expected, c, layout + ", " + rows + " rows, " + steps + " steps");
  }

  private static int code(ScaledLayout layout, float[] b, int column, int columns, int k) {
    if (layout.bits() == 8) {
      return Bytes.at(b, column + k / 4 * columns, k % 4) & 0xFF;
    }
    return (Bytes.at(b, column + k % 16 / 4 * columns, k % 4) >> (k < 16 ? 0 : 4)) & 0xF;
  }

  /** Fills a step of a row of A, and returns where the words after its codes start. */
  private int fillGroup(ScaledLayout layout, float[] a, int at, Bytes x) {
    MemorySegment words = MemorySegment.ofArray(a);
    int sum = 0;
    for (int k = 0; k < layout.group(); k++) {
      byte value = x.nextSymmetric(random);
      words.set(ValueLayout.JAVA_BYTE, 4L * at + k, value);
      sum += value;
    }
    int side = at + layout.group() / 4;
    a[side] = random.nextFloat();
    words.setAtIndex(ValueLayout.JAVA_INT, side + 1, -layout.zero() * sum);
    a[side + 2] = a[side] * sum;
    return side;
  }

  private void fill(float[] values, int from, int to) {
    for (int i = from; i < to; i++) {
      values[i] = random.nextFloat(-1, 1);
    }
  }
}
