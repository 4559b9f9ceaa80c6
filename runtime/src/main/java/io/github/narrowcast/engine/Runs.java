package io.github.narrowcast.engine;

import io.github.narrowcast.Metric;
import io.github.narrowcast.spi.Spi;
import io.github.narrowcast.tile.Tile;
import io.github.narrowcast.tile.Word;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic on runs in scratch memory, as plain loops. {@link VectorRuns} gives the same bits
 * faster, and may work on to the end of a vector.
 */
class Runs {
  /** Which elements count toward an extreme. As bits, a NaN is farther out than any number. */
  enum Reach {
    UP(0, -1),
    DOWN(Integer.MIN_VALUE, -1),
    BOTH(0, Integer.MAX_VALUE);

    final int flip;
    final int mask;

    Reach(int flip, int mask) {
      this.flip = flip;
      this.mask = mask;
    }
  }

  /** The portable tile for words of one float or int. */
  Tile tile(Word word) {
    return new ScalarTile(word == Word.INTS);
  }

  void fill(float[] run, int at, int count, float word) {
    for (int i = 0; i < count; i++) {
      run[at + i] = word;
    }
  }

  /**
   * Gives word {@code i} of {@code count} the value at {@code from + (skipped + i) / repeats}. It
   * may write on for a few words.
   */
  final void repeat(
      float[] values, int from, int repeats, int skipped, int count, float[] out, int at) {
    if (skipped == 0 && repeats <= 4) {
      // A vector store for each value would box in some JVMs.
      for (int j = 0, end = Math.ceilDiv(count, repeats); j < repeats; j++) {
        for (int v = 0, to = at + j; v < end; v++, to += repeats) {
          out[to] = values[from + v];
        }
      }
      return;
    }
    for (int i = 0, length = repeats - skipped; i < count; i += length, length = repeats) {
      length = Math.min(length, count - i);
      fill(out, at + i, length, values[from++]);
    }
  }

  /** Multiplies or divides by one number. */
  void rescale(float[] run, int at, int count, float factor, boolean divides) {
    for (int i = at; i < at + count; i++) {
      run[i] = divides ? run[i] / factor : run[i] * factor;
    }
  }

  /** Zeroes the words from column {@code used} on, in rows that lie back to back. */
  void clearColumns(float[] panel, int at, int rows, int width, int used) {
    for (int r = 0; r < rows; r++) {
      Arrays.fill(panel, at + r * width + used, at + (r + 1) * width, 0);
    }
  }

  /**
   * Turns dot products into cosines, given planes of the two squared norms; all floats or all ints.
   */
  void cosines(Metric metric, boolean ints, float[] sums, int plane) {
    if (ints) {
      for (int i = 0; i < 3 * plane; i++) {
        sums[i] = (float) Float.floatToRawIntBits(sums[i]);
      }
    }
    for (int i = 0; i < plane; i++) {
      sums[i] = Spi.cosine(metric, sums[i], sums[plane + i], sums[2 * plane + i]);
    }
  }

  /** Copies rows that are {@code pitch} apart so that they lie back to back. */
  void copy(float[] from, int at, int pitch, int rows, int width, float[] to, int toAt) {
    for (int r = 0; r < rows; r++) {
      System.arraycopy(from, at + r * pitch, to, toAt + r * width, width);
    }
  }

  /** Writes exactly the transposed rectangle. */
  void transpose(
      float[] from,
      int at,
      int pitch,
      int rows,
      int columns,
      float[] to,
      int toAt,
      int toPitch,
      Scratch spare) {
    transposeEach(from, at, pitch, rows, columns, to, toAt, toPitch);
  }

  static void transposeEach(
      float[] from, int at, int pitch, int rows, int columns, float[] to, int toAt, int toPitch) {
    for (int c = 0; c < columns; c++) {
      for (int r = 0; r < rows; r++) {
        to[toAt + c * toPitch + r] = from[at + r * pitch + c];
      }
    }
  }

  /** Turns floats that are whole numbers into ints, and stores them or adds them to ints. */
  void addAsInts(float[] from, int at, float[] to, int toAt, int count, boolean add) {
    for (int i = 0; i < count; i++) {
      int before = add ? Float.floatToRawIntBits(to[toAt + i]) : 0;
      to[toAt + i] = Float.intBitsToFloat(before + (int) from[at + i]);
    }
  }

  /**
   * Computes {@code (v - zero) * scale}. Element {@code i} is in group {@code first + (skipped + i)
   * / step}.
   */
  void dequantize(
      float[] run,
      int at,
      int count,
      float[] zeros,
      float[] scales,
      int first,
      int step,
      int skipped) {
    for (int i = 0, g = 0; i < count; g++) {
      for (long end = Math.min(count, (g + 1L) * step - skipped); i < end; i++) {
        run[at + i] = (run[at + i] - zeros[first + g]) * scales[first + g];
      }
    }
  }

  /** Computes {@code v / scale}, and if it {@code rounds}, rounds that and adds the zero point. */
  void quantize(
      float[] run,
      int at,
      int count,
      float[] zeros,
      float[] scales,
      int first,
      int step,
      int skipped,
      boolean rounds) {
    for (int i = 0, g = 0; i < count; g++) {
      for (long end = Math.min(count, (g + 1L) * step - skipped); i < end; i++) {
        float value = run[at + i] / scales[first + g];
        run[at + i] = rounds ? (float) Math.rint(value) + zeros[first + g] : value;
      }
    }
  }

  /** Computes {@code code * scale + minimum} for whole groups. */
  void widen(
      byte[] codes,
      float[] scales,
      float @Nullable [] minimums,
      int group,
      int count,
      float[] run,
      int at) {
    for (int i = 0, g = 0; i < count; g++) {
      float minimum = minimums == null ? -0f : minimums[g];
      for (int end = i + group; i < end; i++) {
        run[at + i] = codes[i] * scales[g] + minimum;
      }
    }
  }

  /**
   * Raises each group's entry, from {@code first} on, to the largest magnitude among its elements
   * that count.
   */
  void extremes(float[] run, int at, int count, int step, Reach reach, float[] largest, int first) {
    for (int g = 0; g * step < count; g++) {
      largest[first + g] =
          extreme(
              run, at + g * step, at + Math.min(count, (g + 1) * step), reach, largest[first + g]);
    }
  }

  /** Raises two entries to the farthest that any element lies above zero, and below it. */
  void range(float[] run, int at, int count, float[] up, float[] down, int entry) {
    up[entry] = extreme(run, at, at + count, Reach.UP, up[entry]);
    down[entry] = extreme(run, at, at + count, Reach.DOWN, down[entry]);
  }

  /**
   * Gives the largest magnitude among the elements that count in each block of 32.
   *
   * @param largest has room for a quarter of the elements
   */
  void blockExtremes(float[] run, int at, int blocks, Reach reach, float[] largest) {
    fill(largest, 0, blocks, 0);
    extremes(run, at, blocks * Ggml.BLOCK, Ggml.BLOCK, reach, largest, 0);
  }

  /**
   * Divides each block's extreme by the code for it. Leaves that scale rounded to f16, or NaN if
   * that is not finite, and the inverse of the unrounded scale, or 0 if either is not finite.
   */
  void blockScales(float[] extremes, int blocks, float code, float[] inverses) {
    for (int b = 0; b < blocks; b++) {
      float scale = extremes[b] / code;
      float inverse = 1 / scale;
      float stored = Float.float16ToFloat(Float.floatToFloat16(scale));
      boolean finite = Float.isFinite(stored);
      extremes[b] = finite ? stored : Float.NaN;
      inverses[b] = finite && Float.isFinite(inverse) ? inverse : 0;
    }
  }

  static float extreme(float[] run, int from, int to, Reach reach, float start) {
    int bits = Float.floatToRawIntBits(start);
    for (int i = from; i < to; i++) {
      bits = Math.max(bits, (Float.floatToRawIntBits(run[i]) ^ reach.flip) & reach.mask);
    }
    return Float.intBitsToFloat(bits);
  }

  /**
   * Multiplies each block of 32 by its multiplier, rounds, and caps the code. With an addend, the
   * sum is truncated; without, ties go away from zero. A NaN gives any code.
   */
  void round(
      float[] run, int at, int blocks, float[] multipliers, float addend, int cap, byte[] codes) {
    for (int i = 0; i < blocks * Ggml.BLOCK; i++) {
      float product = run[at + i] * multipliers[i / Ggml.BLOCK];
      float nudge = addend == 0 ? Math.copySign(Math.nextDown(0.5f), product) : addend;
      codes[i] = (byte) Math.min(cap, (int) (product + nudge));
    }
  }

  /** Packs 32 codes of 4 bits into 16 bytes, element {@code j} beside element {@code j + 16}. */
  void pairHalves(byte[] codes, int at, byte[] out, int outAt) {
    for (int j = 0; j < 16; j++) {
      out[outAt + j] = (byte) (codes[at + j] | codes[at + 16 + j] << 4);
    }
  }

  /** Moves the nibbles of {@code count} bytes, and the one after them, down by one place. */
  void dropNibble(byte[] bytes, int at, int count) {
    for (int i = at; i < at + count; i++) {
      bytes[i] = (byte) ((bytes[i] & 0xFF) >> 4 | bytes[i + 1] << 4);
    }
  }
}
