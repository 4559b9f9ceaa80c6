package io.github.narrowcast.engine;

import static io.github.narrowcast.tile.ColumnProducts.PITCH;
import static io.github.narrowcast.tile.ColumnProducts.ROW_GRANULE;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.RowLayout;
import java.util.Arrays;

/** Streams rows of F32, BF16 or F16 that lie along n through an accelerator. */
final class FloatColumnStream extends AcceleratedColumnStream {
  FloatColumnStream(Accelerator accelerator, DType dtype) {
    super(accelerator, new RowLayout.Floats(dtype, null, 0, false), 1);
  }

  @Override
  void accumulate(Worker worker, Step step) {
    Grid grid = worker.grid;
    float[] x = worker.xBlock.floats(step.rows * PITCH);
    worker.x().read(grid.mAxis, step.row, step.rows, grid.kAxis, step.k, step.depth, x, 0, PITCH);
    for (int r = 0; r < step.rows; r++) {
      Arrays.fill(x, r * PITCH + step.depth, r * PITCH + Axes.roundUp(step.depth, ROW_GRANULE), 0);
    }
    multiply(worker, step.rows);
  }
}
