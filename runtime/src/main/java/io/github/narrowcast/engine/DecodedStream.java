package io.github.narrowcast.engine;

import io.github.narrowcast.spi.Folds;
import io.github.narrowcast.spi.Lanes;

/**
 * Streams rows of w against too many rows of x to widen them again for each, and too few to pay for
 * transposing them: four at a time are decoded once and meet every row of x.
 */
final class DecodedStream extends Streaming {
  /** Up to this many rows of x, it beats the blocked schedule with the float tile. */
  static final int MAX_ROWS = 32;

  private final int depth;

  DecodedStream(Plan plan) {
    // The safe depth of an i32 sum tells how many terms stay under 2^24, where floats are exact.
    long exact =
        Math.max(
            ExactPanels.EXACT_DEPTH,
            plan.safeDepth == Long.MAX_VALUE ? 0 : (plan.safeDepth + 1) >> 7);
    depth = plan.integerSum ? (int) Math.min(LONG_RUN, Long.highestOneBit(exact)) : LONG_RUN;
  }

  @Override
  public int maxRows(Grid grid) {
    return MAX_ROWS;
  }

  @Override
  public long maxColumns(Frame frame) {
    return 512;
  }

  @Override
  int depth(Grid grid) {
    return depth;
  }

  @Override
  void accumulate(Worker worker, Step step) {
    Grid grid = worker.grid;
    int pitch = Axes.roundUp(step.depth, 16);
    float[] x = worker.xBlock.floats(Axes.roundUp(step.rows, 4) * pitch);
    float[] w = worker.wBlock.floats(4 * pitch);
    float[] lanes = worker.raw.floats(16 * Lanes.LANES);
    readPadded(worker, worker.x(), grid.mAxis, step.row, step.rows, x, pitch);
    float[] sums = floatSums(worker, step);
    for (int j = 0; j < step.columns; j += 4) {
      readPadded(
          worker, worker.w(), grid.nAxis, step.column + j, Math.min(4, step.columns - j), w, pitch);
      for (int r = 0; r < step.rows; r += DotTile.ROWS) {
        DotTile.multiply(x, r * pitch, w, pitch, lanes);
        for (int i = 0; i < Math.min(DotTile.ROWS, step.rows - r); i++) {
          Folds.floats(lanes, 4 * i, sums, (r + i) * step.pitch + j, 1, 2);
        }
      }
    }
    addFloatSums(worker, step);
  }
}
