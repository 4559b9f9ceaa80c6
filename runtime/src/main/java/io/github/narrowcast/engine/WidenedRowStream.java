package io.github.narrowcast.engine;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowProducts;

/**
 * Streams rows of bytes through an accelerator that multiplies shorts. Those have room for x less
 * its zero point, so that only the zero points of w are left to take out of the sums.
 */
final class WidenedRowStream extends AcceleratedStream {
  WidenedRowStream(Accelerator accelerator, DType dtype) {
    super(accelerator, new RowLayout.Ints(dtype));
  }

  @Override
  int xBytes() {
    return Short.BYTES;
  }

  /** Also notes the sum of the row. */
  @Override
  void prepare(Worker worker, int r, float[] x, int at) {
    Step step = worker.step;
    int shift = worker.x().slot().dtype == DType.U8 ? 128 : 0;
    int zero = worker.x().sides.zeroOf(worker.grid.mAxis, step.row + r) - shift;
    byte[] codes = bytesOfX(worker, r, shift);
    ByteRuns.toShorts(codes, step.depth, zero, x, at);
    if (worker.w().zero.present) {
      int sum = ByteRuns.sum(codes, step.depth, false) - step.depth * zero;
      worker.rowNotes.floats(step.rows)[r] = Float.intBitsToFloat(sum);
    }
  }

  @Override
  float[] sides(Worker worker, long row, int rows) {
    return zeroPoints(worker, row, rows, worker.w().zero.present);
  }

  @Override
  void combine(Worker worker, int r, int v, int at, int rows) {
    int from = v * RowProducts.MAX_ROWS;
    if (worker.w().zero.present) {
      int sum = Float.floatToRawIntBits(worker.rowNotes.floats(0)[r]);
      ZeroPoints.addTimes(worker.columnNotes.floats(0), -sum, worker.results, from, rows);
    }
    ZeroPoints.addInts(worker.results, from, 0, worker.sums.floats(0), at, rows);
  }
}
