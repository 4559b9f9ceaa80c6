package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;
import static io.github.narrowcast.engine.ColumnTerms.ROWS;

import io.github.narrowcast.Metric;
import io.github.narrowcast.spi.Spi;

/**
 * Streams w along n where no loop takes it as it is stored: a few terms of every column are decoded
 * once, and meet every row of x. Terms are added in order, and small integers are summed in floats,
 * which is exact.
 */
final class DecodedColumnStream extends Streaming {
  /** A squared distance of bytes, less their zero points, stays under 2^24 for so many terms. */
  private static final int EXACT_DISTANCES = 64;

  private static final DecodedColumnStream DEEP = new DecodedColumnStream(ExactPanels.EXACT_DEPTH);
  private static final DecodedColumnStream SHALLOW = new DecodedColumnStream(EXACT_DISTANCES);

  private final int depth;

  private DecodedColumnStream(int depth) {
    this.depth = depth;
  }

  static DecodedColumnStream of(Plan plan) {
    return plan.integerSum && plan.metric == Metric.SQUARED_L2 ? SHALLOW : DEEP;
  }

  /** Whether w can be read along n, at any stride. */
  static boolean takes(Plan plan, Slot w) {
    return Spi.VECTORS
        && plan.sumsExactlyInFloats()
        && w.format == null
        && !w.quantized
        && !w.listed;
  }

  @Override
  public int maxRows(Grid grid) {
    return DecodedStream.MAX_ROWS;
  }

  @Override
  public long maxColumns(Frame frame) {
    return Elementwise.PIECE / 2;
  }

  @Override
  int depth(Grid grid) {
    return depth;
  }

  @Override
  void accumulate(Worker worker, Step step) {
    accumulate(worker, step, 0);
  }

  /** Adds the step's terms to sums that start anywhere in scratch memory; ints start at 0. */
  static void accumulate(Worker worker, Step step, int at) {
    Grid grid = worker.grid;
    Plan plan = worker.frame.plan;
    int count = step.columns;
    int most = Math.max(ROWS, Elementwise.PIECE / count & -ROWS);
    int xPitch = Axes.roundUp(step.depth, ROWS);
    float[] x = paddedX(worker, step, xPitch);
    float[] w = worker.wBlock.floats(most * count);
    float[] sums = floatSums(worker, step);
    int plane = step.rows * step.pitch;
    Operand source =
        worker.w().select(grid.kAxis, step.k, step.depth, grid.nAxis, step.column, count);
    for (int k = 0; k < step.depth; k += most) {
      int rows = Math.min(most, step.depth - k);
      source.read(k, rows, w, 0, count);
      RUNS.fill(w, rows * count, (-rows & (ROWS - 1)) * count, 0);
      for (int i = 0; i < rows; i += ROWS) {
        for (int r = 0; r < step.rows; r++) {
          int xAt = r * xPitch + k + i;
          if (plan.metric == Metric.SQUARED_L2) {
            ColumnTerms.addDistances(x, xAt, w, i * count, count, sums, at + r * step.pitch);
          } else {
            ColumnTerms.addProducts(x, xAt, w, i * count, count, sums, at + r * step.pitch);
          }
        }
        if (plan.isCosine()) {
          ColumnTerms.addSquares(w, i * count, count, sums, at + plane);
        }
      }
    }
    for (int r = 0; plan.isCosine() && r < step.rows; r++) {
      // All rows of x meet the same norms of w, and all columns the same norm of a row.
      int row = at + r * step.pitch;
      System.arraycopy(sums, at + plane, sums, row + plane, count);
      float norm = sums[row + 2 * plane];
      for (int k = r * xPitch; k < (r + 1) * xPitch; k++) {
        norm += x[k] * x[k];
      }
      RUNS.fill(sums, row + 2 * plane, count, norm);
    }
    addFloatSums(worker, step);
  }
}
