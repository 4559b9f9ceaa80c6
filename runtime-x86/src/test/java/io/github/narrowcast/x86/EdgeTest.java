package io.github.narrowcast.x86;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.narrowcast.tile.Tile;
import io.github.narrowcast.tile.Word;
import io.github.narrowcast.x86.Machine.AtEachLevel;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** An edge gives the bits of its whole tile, and stops at the end of a vector. */
class EdgeTest {
  private static final int STEPS = 7;

  private final Random random = new Random(5);

  @AtEachLevel
  void integerTiles(Level level) {
    Loops loops = Machine.loops(level);
    int lanes = level == Level.AVX512_VNNI ? 16 : 8;
    check(loops.tile(Word.BYTES), lanes);
    ScaledTileTest.LAYOUTS.forEach(layout -> check(loops.scaledTile(layout), lanes));
  }

  @Test
  void bf16Tile() {
    check(Machine.loops(Level.AVX512_BF16).tile(Word.BF16_PAIRS), 16);
  }

  private void check(Tile tile, int lanes) {
    int width = tile.columns();
    float[] a = floats(tile.rows() * 100);
    float[] b = floats(STEPS * 10 * width);
    float[] before = floats(tile.rows() * width);
    for (int rows : new int[] {1, tile.rows()}) {
      float[] whole = before.clone();
      tile.multiply(a, 0, 100, b, 0, whole, 0, width, rows, STEPS, true);
      for (int columns = 1; columns <= width; columns++) {
        int computed = Math.ceilDiv(columns, lanes) * lanes;
        float[] expected = before.clone();
        for (int r = 0; r < rows; r++) {
          System.arraycopy(whole, r * width, expected, r * width, computed);
        }
        float[] c = before.clone();
        tile.edge(columns).multiply(a, 0, 100, b, 0, c, 0, width, rows, STEPS, true);
        assertArrayEquals(Bytes.bits(expected), Bytes.bits(c), columns + " columns");
      }
    }
  }

  private float[] floats(int length) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = random.nextFloat(-1, 1);
    }
    return values;
  }
}
