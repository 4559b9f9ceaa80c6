package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.tile.Word;

/** Sums small integers in the float tile, moving to ints before a float could round. */
final class ExactPanels extends FloatPanels {
  /** This many products of magnitude up to 255 x 255 stay under 2^24. */
  static final int EXACT_DEPTH = 256;

  ExactPanels() {
    super(RUNS.tile(Word.FLOATS), false);
  }

  @Override
  int streamedDepth(long rows) {
    return depth;
  }

  @Override
  void multiply(Worker worker, Block block) {
    Step step = worker.step;
    int height = tile.rows();
    float[] partial = worker.slab.floats(height * step.pitch);
    for (int r = 0; r < step.rows; r += height) {
      int rows = Math.min(height, step.rows - r);
      for (int p = 0, end; p < block.panelCount; p = end) {
        end = block.endOfRun(p);
        run(worker, block, r, rows, p, end, partial, p * tile.columns(), step.pitch, false);
      }
      int at = worker.kept.index(r, 0);
      RUNS.addAsInts(partial, 0, worker.sums.floats(0), at, rows * step.pitch, !step.first);
    }
  }
}
