package io.github.narrowcast.engine;

import io.github.narrowcast.spi.RowJob;
import io.github.narrowcast.spi.RowLoop;
import java.util.Objects;

/**
 * Streams rows of w that lie along k through the generated loop. Any layout can be copied to that.
 */
final class RowStream extends Streaming {
  static final RowStream INSTANCE = new RowStream();

  /** The bytes in a job whose rows are read once. Longer ones put its streams too far apart. */
  private static final int STREAMED = 1 << 19;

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
    Form xForm = loop.takesRunOfX() ? Form.DECODED : stored(worker, x, xAxis, false);
    Form wForm =
        loop.takesRunsOfW() ? Form.DECODED : stored(worker, w, grid.nAxis, loop.takesSegments());
    int group = loop.group();
    boolean copiesNothing = wForm == Form.IN_PLACE && (xForm == wForm || !paired);
    int most = jobRows(step, false);
    if (copiesNothing && (step.rows == 1 || w.slot().dtype.bits() <= 8)) {
      // Loops prepare x once a job, so jobs are long: their scales, or their rows, just stay
      // cached.
      int elements =
          group > 0
              ? group * CACHED / 2
              : step.rows > 1 ? 16 * CACHED : (int) w.slot().storage.length(STREAMED);
      most = Math.clamp(elements / step.depth & ~3, 4, RowJob.MAX_ROWS);
    }
    job.count = step.depth;
    job.sums = worker.sums.floats(0);
    job.plane = step.rows * step.pitch;
    try {
      if (!paired) {
        job.x = stage(worker, x, xAxis, step.row, step.rows, xForm, worker.xBlock, worker.starts);
      }
      for (int j = 0; j < step.columns; j += most) {
        long column = step.column + j;
        job.rows = Math.min(most, step.columns - j);
        job.w = stage(worker, w, grid.nAxis, column, job.rows, wForm, worker.wBlock, job.wStarts);
        for (int spare = job.rows; (spare & 3) != 0; spare++) {
          job.wStarts[spare] = job.wStarts[0];
        }
        zeros(w, grid.nAxis, column, job.rows, job.wZeros);
        if (group > 0) {
          sides(worker, w, column, group, job);
        }
        if (paired) {
          job.x = stage(worker, x, xAxis, column, job.rows, xForm, worker.xBlock, job.xStarts);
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

  /** Reads the scale and zero point of every group of the job's rows. */
  private static void sides(Worker worker, Operand w, long row, int group, RowJob job) {
    job.groups = Math.ceilDiv(job.count, group);
    int length = Axes.roundUp(job.rows, 4) * job.groups;
    job.scales = worker.rowNotes.floats(length);
    job.zeros = worker.columnNotes.floats(length);
    w.sides.groupScales(row, job.rows, group, job.scales);
    if (w.zero.present) {
      w.zero.sampleGroups(row, job.rows, group, job.zeros, 0);
    }
  }

  private static void zeros(Operand operand, int axis, long row, int rows, float[] zeros) {
    if (operand.zero.present && !operand.slot().decoded) {
      operand.zero.sample(Axes.UNIT, 0, axis, row, 1, rows, zeros, 0);
    }
  }
}
