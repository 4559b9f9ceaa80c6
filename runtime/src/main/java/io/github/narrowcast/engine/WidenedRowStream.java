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
  /** The products in a step that repay a look at its weights. */
  private static final int WORK_TO_LOOK = 1 << 18;

  /** The weights that are looked at. Most that span all 8 bits show it in so few. */
  private static final int SAMPLE = 64;

  /** The faster stream for weights of 7 bits, which stops at the first rows that have more. */
  private final ByteRowStream forSmall;

  WidenedRowStream(Accelerator accelerator, Plan plan, Slot x, Slot w) {
    super(accelerator, new RowLayout.Ints(w.dtype));
    forSmall = new ByteRowStream(accelerator, plan, x, w, RowLayout.Span.CHECKED_HALF);
  }

  @Override
  void accumulate(Worker worker, Step step) {
    int done = looksSmall(worker, step) ? forSmall.accumulateFrom(worker, step, 0) : 0;
    if (done < step.columns) {
      accumulateFrom(worker, step, done);
    }
  }

  private static boolean looksSmall(Worker worker, Step step) {
    // Fewer rows of x gain less than it costs to check the weights, and for a zero point to sum
    // them.
    int leastRows = worker.x().zero.present ? 8 : 3;
    if (step.rows < leastRows || (long) step.rows * step.columns * step.depth < WORK_TO_LOOK) {
      return false;
    }
    Grid grid = worker.grid;
    int count = Math.min(SAMPLE, step.depth);
    byte[] codes = worker.raw.bytes(count);
    worker.w().readBytes(grid.nAxis, step.column, 1, grid.kAxis, step.k, count, codes, 0, 0);
    int middle = worker.w().slot().dtype == DType.U8 ? 128 : 0;
    int i = 0;
    while (i < count && Math.abs((byte) (codes[i] - middle)) <= 64) {
      i++;
    }
    return i == count;
  }

  @Override
  int xBytes() {
    return Short.BYTES;
  }

  /** Also notes the sum of the row. */
  @Override
  void prepare(Worker worker, int r, float[] x, int at) {
    int sum = Shorts.lay(worker, r, x, at);
    worker.rowNotes.floats(worker.step.rows)[r] = Float.intBitsToFloat(sum);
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
