package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowProducts;

/** Streams rows of I16 or I32 through an accelerator, against x that fits the same type. */
final class IntRowStream extends AcceleratedStream {
  private final DType dtype;

  IntRowStream(Accelerator accelerator, DType dtype) {
    super(accelerator, new RowLayout.Ints(dtype));
    this.dtype = dtype;
  }

  @Override
  int xBytes() {
    return dtype.bits() / Byte.SIZE;
  }

  @Override
  void prepare(Worker worker, int r, float[] x, int at) {
    Step step = worker.step;
    Grid grid = worker.grid;
    int padded = Axes.roundUp(step.depth, RowProducts.PADDING);
    worker.x().read(grid.mAxis, step.row + r, 1, grid.kAxis, step.k, step.depth, x, at, 0);
    RUNS.fill(x, at + step.depth, padded - step.depth, 0);
    if (dtype == DType.I16) {
      HalfRuns.pairHalves(x, at, 0, x, at, padded / 2);
    }
  }

  @Override
  void combine(Worker worker, int r, int v, int at, int rows) {
    ZeroPoints.addInts(
        worker.results, v * RowProducts.MAX_ROWS, 0, worker.sums.floats(0), at, rows);
  }
}
