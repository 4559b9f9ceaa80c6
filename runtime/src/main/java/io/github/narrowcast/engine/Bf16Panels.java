package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.PanelLoops.Source;
import io.github.narrowcast.tile.Tile;
import io.github.narrowcast.tile.Word;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Panels of two neighbouring bf16 values to a word.
 *
 * <p>The tile flushes subnormals, so the smallest exponent of each block and panel is noted. Where
 * they allow a subnormal input, product or sum, the words are split again for the float tile.
 */
final class Bf16Panels extends WordPanels {
  private static final int WORDS = 256;

  /**
   * Sums are multiples of 2^(ex - 7) x 2^(ew - 7), which is normal if the biased sum reaches this.
   */
  private static final int SAFE_EXPONENTS = 2 * 127 + 2 * 7 - 126;

  private final Tile exact = RUNS.tile(Word.FLOATS);

  Bf16Panels(Tile tile) {
    super(tile, 2 * WORDS);
  }

  @Override
  int termsPerStep() {
    return 2;
  }

  @Override
  int rowGranule() {
    return exact.rowGranule();
  }

  @Override
  @Nullable Source source(Worker worker, Operand input) {
    return input.slot().dtype == DType.BF16 ? Source.PAIRS : null;
  }

  @Override
  void readAlong(
      Worker worker, Operand operand, int axis, long from, int rows, float[] out, int pitch) {
    Step step = worker.step;
    if (source(worker, operand) != null && operand.liesInWords()) {
      operand.readWords(axis, from, rows, out);
      return;
    }
    int most = Math.max(1, Streaming.CACHED / 4 / step.depth);
    float[] values = worker.raw.floats(2 * most * pitch);
    for (int first = 0; first < rows; first += most) {
      int count = Math.min(most, rows - first);
      operand.read(
          axis, from + first, count, worker.grid.kAxis, step.k, step.depth, values, 0, 2 * pitch);
      for (int r = 0; step.depth < 2 * pitch && r < count; r++) {
        values[2 * r * pitch + step.depth] = 0;
      }
      HalfRuns.pairHalves(values, 0, 16, out, first * pitch, count * pitch);
    }
  }

  @Override
  void readAcross(
      Worker worker,
      Operand operand,
      int axis,
      long from,
      int count,
      int word,
      int words,
      float[] out,
      int pitch) {
    Step step = worker.step;
    int rows = Math.min(2 * words, step.depth - 2 * word);
    float[] values = worker.raw.floats(2 * words * pitch);
    operand.read(worker.grid.kAxis, step.k + 2L * word, rows, axis, from, count, values, 0, pitch);
    Arrays.fill(values, rows * pitch, 2 * words * pitch, 0);
    for (int s = 0; s < words; s++) {
      HalfRuns.zipHalves(values, 2 * s * pitch, pitch, pitch, out, s * pitch);
    }
  }

  @Override
  void noteX(Worker worker, Block block) {
    int exponent = HalfRuns.leastExponent(block.x, block.xAt, worker.step.rows * block.xWords);
    note(worker, exponent, worker.rowNotes.floats(0), block.firstRow);
  }

  @Override
  void noteW(Worker worker, float[] panels, int at, int count, float[] notes, int notesAt) {
    int words = wWords(worker.step.depth) * tile.columns();
    for (int p = 0; p < count; p++) {
      int exponent = HalfRuns.leastExponent(panels, at + p * words, words);
      note(worker, exponent, notes, notesAt + p * tile.columns());
    }
  }

  /** Earlier stretches count too, since the tile reads the sums that they left. */
  private static void note(Worker worker, int exponent, float[] notes, int at) {
    notes[at] = worker.step.first ? (float) exponent : Math.min(notes[at], (float) exponent);
  }

  @Override
  void multiply(Worker worker, Block block) {
    super.multiply(worker, block);
    for (int p = 0; p < block.panelCount; p++) {
      if (!isSafe(worker, block, p)) {
        multiplyExactly(worker, block, p);
      }
    }
  }

  @Override
  void multiply(Worker worker, Block block, int r, int rows, int p, int end) {
    for (int next = p; next <= end; next++) {
      if (next == end || !isSafe(worker, block, next)) {
        if (p < next) {
          super.multiply(worker, block, r, rows, p, next);
        }
        p = next + 1;
      }
    }
  }

  private boolean isSafe(Worker worker, Block block, int p) {
    float x = worker.rowNotes.floats(0)[block.firstRow];
    float w = block.columnNotes()[block.notesAt + p * tile.columns()];
    return x > 0 && w > 0 && x + w >= SAFE_EXPONENTS;
  }

  private void multiplyExactly(Worker worker, Block block, int p) {
    Step step = worker.step;
    int steps = block.steps;
    int width = exact.columns();
    Sums sums = block.sums(p * tile.columns());
    float[] x = worker.raw.floats(2 * Blocked.BLOCK_ROWS * steps);
    float[] w = worker.slab.floats(2 * steps * width);
    for (int r = 0; r < step.rows; r++) {
      HalfRuns.splitHalves(block.x, block.xAt + r * steps, steps, x, 2 * r * steps, steps);
    }
    for (int j = 0; j < tile.columns(); j += width) {
      for (int s = 0; s < steps; s++) {
        int from = block.panelAt(p) + s * tile.columns() + j;
        HalfRuns.splitHalves(block.panel(p), from, width, w, s * width, steps * width);
      }
      for (int r = 0; r < step.rows; r += exact.rows()) {
        int at = sums.index(r, p * tile.columns() + j);
        int rows = Math.min(exact.rows(), step.rows - r);

        exact.multiply(
            x,
            2 * r * steps,
            2 * steps,
            w,
            0,
            sums.array,
            at,
            sums.pitch,
            rows,
            2 * steps,
            !step.first);
      }
    }
  }
}
