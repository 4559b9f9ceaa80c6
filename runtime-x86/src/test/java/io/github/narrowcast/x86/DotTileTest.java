package io.github.narrowcast.x86;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.github.narrowcast.tile.Tile;
import io.github.narrowcast.tile.Word;
import io.github.narrowcast.x86.Machine.AtEachLevel;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DotTileTest {
  private static final int A_AT = 3;
  private static final int B_AT = 5;
  private static final int C_AT = 7;
  private static final int C_STRIDE = 71;

  private final Random random = new Random(1);

  @AtEachLevel
  void bytesAtEveryRowCount(Level level) {
    Tile tile = Machine.loops(level).tile(Word.BYTES);
    assertEquals(0, 48 % tile.rows());
    assertEquals(0, 64 % tile.columns());
    for (int rows = 1; rows <= tile.rows(); rows++) {
      for (int steps : new int[] {1, 2, 3, 4, 5, 7, 8, 37}) {
        checkBytes(tile, rows, steps, false, Bytes.RANDOM, Bytes.RANDOM);
        checkBytes(tile, rows, steps, true, Bytes.RANDOM, Bytes.RANDOM);
      }
    }
  }

  @AtEachLevel
  void extremeBytesDoNotSaturate(Level level) {
    Tile tile = Machine.loops(level).tile(Word.BYTES);
    for (Bytes left : Bytes.values()) {
      for (Bytes right : Bytes.values()) {
        checkBytes(tile, tile.rows(), 9, true, left, right);
      }
    }
  }

  @AtEachLevel
  void longSumsWrapAndSpanSeveralCalls(Level level) {
    Tile tile = Machine.loops(level).tile(Word.BYTES);
    checkBytes(tile, 1, 17_001, false, Bytes.ALL_ONES, Bytes.MOST_NEGATIVE);
    checkBytes(tile, 2, 17_001, false, Bytes.RANDOM, Bytes.RANDOM);
  }

  @AtEachLevel
  void severalPanelsInOneCallOrInMany(Level level) {
    Tile tile = Machine.loops(level).tile(Word.BYTES);
    for (int rows = 1; rows <= tile.rows(); rows++) {
      checkBytes(tile, Word.BYTES, 3, rows, 5, rows % 2 == 0, Bytes.RANDOM, Bytes.RANDOM);
    }
    checkBytes(
        tile,
        Word.BYTES,
        5,
        1,
        1 << 17 >> Integer.numberOfTrailingZeros(tile.columns()),
        false,
        Bytes.RANDOM,
        Bytes.RANDOM);
    checkBytes(tile, Word.BYTES, 2, 1, 17_001, false, Bytes.RANDOM, Bytes.RANDOM);
  }

  /** Without VNNI, sums of nibbles stay in shorts for as long as those can hold them. */
  @AtEachLevel
  void smallCodesDoNotOverflow(Level level) {
    for (Word word : List.of(Word.SMALL_BYTES, Word.NIBBLES)) {
      Tile tile = Machine.loops(level).tile(word);
      for (Bytes left : Bytes.values()) {
        for (Bytes right : Bytes.values()) {
          int rows = random.nextInt(tile.rows()) + 1;
          checkBytes(tile, word, 2, rows, 203, random.nextBoolean(), left, right);
        }
      }
    }
  }

  private void checkBytes(Tile tile, int rows, int steps, boolean add, Bytes left, Bytes right) {
    checkBytes(tile, Word.BYTES, 1, rows, steps, add, left, right);
  }

  private void checkBytes(
      Tile tile, Word word, int panels, int rows, int steps, boolean add, Bytes left, Bytes right) {
    int aStride = steps + 2;
    int bStride = steps * tile.columns() + 3;
    int cStride = panels * C_STRIDE;
    float[] a = left.words(random, A_AT + rows * aStride);
    float[] b = right.words(random, B_AT + panels * bStride);
    if (word == Word.NIBBLES) {
      Bytes.clamp(a, 0, 15);
      Bytes.clamp(b, -8, 15);
    }
    if (word == Word.SMALL_BYTES) {
      Bytes.clamp(b, -64, 64);
    }
    float[] c = Bytes.RANDOM.words(random, C_AT + rows * cStride);
    int[] expected = Bytes.bits(c);
    for (int r = 0; r < rows; r++) {
      for (int j = 0; j < panels * tile.columns(); j++) {
        int column = B_AT + j / tile.columns() * bStride + j % tile.columns();
        int sum = add ? expected[C_AT + r * cStride + j] : 0;
        for (int k = 0; k < 4 * steps; k++) {
          int unsigned = Bytes.at(a, A_AT + r * aStride, k) & 0xFF;
          sum += unsigned * Bytes.at(b, column + k / 4 * tile.columns(), k % 4);
        }
        expected[C_AT + r * cStride + j] = sum;
      }
    }
    tile.multiplyPanels(
        a, A_AT, aStride, b, B_AT, bStride, panels, c, C_AT, cStride, rows, steps, add);
    assertArrayEquals(expected, Bytes.bits(c), rows + " rows, " + steps + " steps");
  }

  @AtEachLevel
  void lowerLevelsHaveNoBf16Tile(Level level) {
    Loops loops = Machine.loops(level);
    assertFalse(loops.multipliesBf16());
    RefusalTest.refused("word is BF16_PAIRS", () -> loops.tile(Word.BF16_PAIRS));
  }

  @AtEachLevel
  void wholeWordsHaveTheBitsOfThePlainLoop(Level level) {
    for (Word word : List.of(Word.FLOATS, Word.SEQUENTIAL_FLOATS, Word.INTS)) {
      checkChains(Machine.loops(level).tile(word), word);
    }
  }

  /** The instruction is defined as two fused multiply-adds, the high halves first. */
  @Test
  void bf16HasTheBitsOfOneChainOfSumsAtEveryRowCount() {
    checkChains(Machine.loops(Level.AVX512_BF16).tile(Word.BF16_PAIRS), Word.BF16_PAIRS);
  }

  private void checkChains(Tile tile, Word word) {
    for (int rows = 1; rows <= tile.rows(); rows++) {
      for (int steps : new int[] {1, 3, 4, 6, 37}) {
        checkChain(tile, word, rows, steps, false);
        checkChain(tile, word, rows, steps, true);
      }
    }
    checkChain(tile, word, 1, 4099, false);
  }

  private static int step(Word word, int sum, float left, float right) {
    float before = Float.intBitsToFloat(sum);
    if (word == Word.INTS) {
      return sum + Float.floatToRawIntBits(left) * Float.floatToRawIntBits(right);
    }
    return Float.floatToRawIntBits(
        switch (word) {
          case FLOATS -> Math.fma(left, right, before);
          case SEQUENTIAL_FLOATS -> before + left * right;
          default ->
              Math.fma(
                  half(left, 0), half(right, 0), Math.fma(half(left, 1), half(right, 1), before));
        });
  }

  private void checkChain(Tile tile, Word word, int rows, int steps, boolean add) {
    float[] a = pairs(A_AT + rows * steps);
    float[] b = pairs(B_AT + steps * tile.columns());
    float[] c = pairs(C_AT + rows * C_STRIDE);
    int[] expected = Bytes.bits(c);
    for (int r = 0; r < rows; r++) {
      for (int j = 0; j < tile.columns(); j++) {
        int sum = add ? expected[C_AT + r * C_STRIDE + j] : 0;
        for (int s = 0; s < steps; s++) {
          float left = a[A_AT + r * steps + s];
          float right = b[B_AT + s * tile.columns() + j];
          sum = step(word, sum, left, right);
        }
        expected[C_AT + r * C_STRIDE + j] = sum;
      }
    }
    tile.multiply(a, A_AT, steps, b, B_AT, c, C_AT, C_STRIDE, rows, steps, add);
    assertArrayEquals(expected, Bytes.bits(c), word + ", " + rows + " rows, " + steps + " steps");
  }

  @Test
  void bf16KeepsInfinityAndNaN() {
    Tile tile = Machine.loops(Level.AVX512_BF16).tile(Word.BF16_PAIRS);
    float[] b = new float[tile.columns()];
    b[0] = Float.NEGATIVE_INFINITY;
    b[1] = Float.NaN;
    b[2] = 0x1p127f;
    b[3] = 3;
    float[] c = new float[tile.columns()];
    tile.multiply(new float[] {2}, 0, 1, b, 0, c, 0, c.length, 1, 1, false);
    assertArrayEquals(
        new float[] {Float.NEGATIVE_INFINITY, Float.NaN, Float.POSITIVE_INFINITY, 6},
        Arrays.copyOf(c, 4));
  }

  private float[] pairs(int length) {
    float[] words = new float[length];
    for (int i = 0; i < length; i++) {
      int low = Float.floatToRawIntBits((float) random.nextGaussian()) >>> 16;
      int high = Float.floatToRawIntBits((float) random.nextGaussian()) >>> 16;
      words[i] = Float.intBitsToFloat(high << 16 | low);
    }
    return words;
  }

  private static float half(float word, int half) {
    return Float.intBitsToFloat(Float.floatToRawIntBits(word) >>> (16 * half) << 16);
  }
}
