package io.github.narrowcast.engine;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowProducts;

/** Streams rows of I32 through an accelerator, or narrower ones against x that fits shorts. */
final class IntRowStream extends AcceleratedStream {
  private final DType dtype;

  IntRowStream(Accelerator accelerator, DType dtype) {
    super(accelerator, new RowLayout.Ints(dtype));
    this.dtype = dtype;
  }

  @Override
  int xBytes() {
    return dtype == DType.I32 ? Integer.BYTES : Short.BYTES;
  }

  @Override
  void prepare(Worker worker, int r, float[] x, int at) {
    if (dtype != DType.I32) {
      int padded = Axes.roundUp(worker.step.depth, RowProducts.PADDING);
      float[] run = worker.raw.floats(padded);
      readX(worker, r, run, 0);
      HalfRuns.pairHalves(run, 0, 0, x, at, padded / 2);
    } else {
      readX(worker, r, x, at);
    }
  }

  @Override
  void combine(Worker worker, int r, int v, int at, int rows) {
    ZeroPoints.addInts(
        worker.results, v * RowProducts.MAX_ROWS, 0, worker.sums.floats(0), at, rows);
  }
}
