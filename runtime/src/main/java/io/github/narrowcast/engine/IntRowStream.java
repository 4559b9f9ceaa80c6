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
      Shorts.lay(worker, r, x, at);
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
