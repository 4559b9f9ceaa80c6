package io.github.narrowcast.engine;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.RowProducts;

/**
 * Lays integer rows of x out as pairs of shorts, which have room for a byte less its zero point.
 */
final class Shorts {
  private Shorts() {}

  /**
   * Lays out row {@code r} of the step's x from word {@code at}. Returns the sum of its shorts if w
   * has a zero point, which needs that.
   */
  static int lay(Worker worker, int r, float[] x, int at) {
    Step step = worker.step;
    Slot slot = worker.x().slot();
    if (slot.intRuns) {
      int padded = Axes.roundUp(step.depth, RowProducts.PADDING);
      float[] run = worker.raw.floats(padded);
      AcceleratedStream.readX(worker, r, run, 0);
      HalfRuns.pairHalves(run, 0, 0, x, at, padded / 2);
      return 0;
    }
    int shift = slot.dtype == DType.U8 ? 128 : 0;
    int zero = worker.x().sides.zeroOf(worker.grid.mAxis, step.row + r) - shift;
    byte[] codes = Streaming.bytesOfX(worker, r, shift);
    ByteRuns.toShorts(codes, step.depth, zero, x, at);
    return worker.w().zero.present ? ByteRuns.sum(codes, step.depth, false) - step.depth * zero : 0;
  }
}
