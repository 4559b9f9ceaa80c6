package io.github.narrowcast.engine;

import io.github.narrowcast.spi.RowJob;
import io.github.narrowcast.spi.RowLoop;
import java.util.Objects;

/**
 * Streams rows of w that lie along k through the generated loop. Any layout can be copied to that.
 */
final class RowStream extends Streaming {
  static final RowStream INSTANCE = new RowStream();

  private RowStream() {}

  @Override
  void accumulate(Worker worker, Step step) {
    Grid grid = worker.grid;
    Operand x = worker.x();
    Operand w = worker.w();
    RowLoop loop = Objects.requireNonNull(w.slot().rows);
    RowJob job = worker.job;
    boolean paired = worker.frame.plan.isPaired();
    int xAxis = paired ? grid.nAxis : grid.mAxis;
    boolean xDirect = isDirect(worker, x, xAxis, false);
    boolean wDirect = isDirect(worker, w, grid.nAxis, loop.takesSegments());
    int most = jobRows(step, wDirect && (xDirect || !paired));
    job.count = step.depth;
    job.sums = worker.sums.floats(0);
    job.plane = step.rows * step.pitch;
    try {
      if (!paired) {
        job.x = stage(worker, x, xAxis, step.row, step.rows, xDirect, worker.xBlock, worker.starts);
      }
      for (int j = 0; j < step.columns; j += most) {
        long column = step.column + j;
        job.rows = Math.min(most, step.columns - j);
        job.w = stage(worker, w, grid.nAxis, column, job.rows, wDirect, worker.wBlock, job.wStarts);
        for (int spare = job.rows; (spare & 3) != 0; spare++) {
          job.wStarts[spare] = job.wStarts[0];
        }
        zeros(w, grid.nAxis, column, job.rows, job.wZeros);
        if (paired) {
          job.x = stage(worker, x, xAxis, column, job.rows, xDirect, worker.xBlock, job.xStarts);
          zeros(x, xAxis, column, job.rows, job.xZeros);
        }
        for (int r = 0; r < step.rows; r++) {
          if (!paired) {
            job.xStarts[0] = worker.starts[r];
            zeros(x, xAxis, step.row + r, 1, job.xZeros);
          }
          job.at = r * step.pitch + j;
          loop.multiply(job);
        }
      }
    } finally {
      job.release();
    }
  }

  private static void zeros(Operand operand, int axis, long row, int rows, float[] zeros) {
    if (operand.zero.present && !operand.slot().decoded) {
      operand.zero.sample(Axes.UNIT, 0, axis, row, 1, rows, zeros);
    }
  }
}
