package io.github.narrowcast.engine;

import static io.github.narrowcast.tile.RowProducts.MAX_ROWS;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.RowLayout;

/** Streams rows of floats through an accelerator that adds their products in order. */
final class SequentialRowStream extends AcceleratedStream {
  SequentialRowStream(Accelerator accelerator, DType dtype) {
    super(accelerator, new RowLayout.Sequential(dtype));
  }

  @Override
  void prepare(Worker worker, int r, float[] x, int at) {
    readX(worker, r, x, at);
  }

  @Override
  void resume(Worker worker, int v, int at, int rows) {
    System.arraycopy(worker.sums.floats(0), at, worker.results, v * MAX_ROWS, rows);
  }

  @Override
  void combine(Worker worker, int r, int v, int at, int rows) {
    System.arraycopy(worker.results, v * MAX_ROWS, worker.sums.floats(0), at, rows);
  }
}
