package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;
import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.LANES;

import jdk.incubator.vector.FloatVector;

/**
 * Streams rows of w that lie along k when each sum must be added in order. A vector's worth of rows
 * is read at a time and transposed, so that a lane is a row.
 */
final class SequentialStream extends Streaming {
  static final SequentialStream INSTANCE = new SequentialStream();

  /** The terms that are transposed at a time, which stay in the first-level cache. */
  private static final int PIECE = 64;

  private SequentialStream() {}

  @Override
  int depth(Grid grid) {
    return 4096;
  }

  @Override
  void accumulate(Worker worker, Step step) {
    Grid grid = worker.grid;
    int pitch = Axes.roundUp(step.depth, 32) + 16;
    float[] x = worker.xBlock.floats(step.rows * pitch);
    float[] w = worker.wBlock.floats(LANES * pitch);
    float[] terms = worker.slab.floats(LANES * PIECE);
    float[] sums = worker.sums.floats(0);
    worker.x().read(grid.mAxis, step.row, step.rows, grid.kAxis, step.k, step.depth, x, 0, pitch);
    for (int j = 0; j < step.columns; j += LANES) {
      int rows = Math.min(LANES, step.columns - j);
      worker
          .w()
          .read(grid.nAxis, step.column + j, rows, grid.kAxis, step.k, step.depth, w, 0, pitch);
      for (int k = 0; k < step.depth; k += PIECE) {
        int count = Math.min(PIECE, step.depth - k);
        RUNS.transpose(
            w, k, pitch, LANES, Axes.roundUp(count, 16), terms, 0, LANES, worker.staging);
        for (int r = 0; r < step.rows; r++) {
          add(x, r * pitch + k, terms, count, sums, r * step.pitch + j);
        }
      }
    }
  }

  private static void add(float[] x, int xAt, float[] terms, int count, float[] sums, int at) {
    FloatVector sum = FloatVector.fromArray(FLOATS, sums, at);
    for (int k = 0; k < count; k++) {
      sum = FloatVector.fromArray(FLOATS, terms, k * LANES).mul(x[xAt + k]).add(sum);
    }
    sum.intoArray(sums, at);
  }
}
