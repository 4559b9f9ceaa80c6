package io.github.narrowcast.engine;

import io.github.narrowcast.spi.Spi;

/**
 * Streams two inputs that both lie along n, where each column of one meets that of the other. Terms
 * are added in order, and small integers are summed in floats, which is exact.
 */
final class PairedColumnStream extends Streaming {
  static final PairedColumnStream INSTANCE = new PairedColumnStream();

  private PairedColumnStream() {}

  /** Whether it suits a product with this axis of both inputs as n. */
  static boolean takes(Frame frame, int axis) {
    Plan plan = frame.plan;
    return Spi.VECTORS
        && plan.metric == null
        && plan.sumsExactlyInFloats()
        && frame.grid.sizes[axis] >= 4
        && liesAlong(frame, plan.a, axis)
        && liesAlong(frame, plan.b, axis);
  }

  private static boolean liesAlong(Frame frame, Slot input, int axis) {
    return frame.binding(input.role).strides[axis] == 1
        && input.format == null
        && !input.quantized
        && !input.listed;
  }

  @Override
  public long maxColumns(Frame frame) {
    return 1024;
  }

  @Override
  int depth(Grid grid) {
    return ExactPanels.EXACT_DEPTH;
  }

  @Override
  void accumulate(Worker worker, Step step) {
    Grid grid = worker.grid;
    int count = step.columns;
    int most = Math.ceilDiv(Elementwise.PIECE, count);
    float[] x = worker.xBlock.floats(most * count);
    float[] w = worker.wBlock.floats(most * count);
    float[] sums = floatSums(worker, step);
    for (int k = 0; k < step.depth; k += most) {
      int rows = Math.min(most, step.depth - k);
      worker.x().read(grid.kAxis, step.k + k, rows, grid.nAxis, step.column, count, x, 0, count);
      worker.w().read(grid.kAxis, step.k + k, rows, grid.nAxis, step.column, count, w, 0, count);
      for (int r = 0; r < rows; r++) {
        FloatRuns.addProducts(x, w, r * count, sums, count);
      }
    }
    addFloatSums(worker, step);
  }
}
