package io.github.narrowcast.engine;

import io.github.narrowcast.DType;
import io.github.narrowcast.Metric;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.tile.RowProducts.Moments;
import java.util.Arrays;

/**
 * Streams rows of small integers through an accelerator, which multiplies signed x by unsigned w.
 * Shifting them into those ranges moves their zero points, and the sums of x and w undo that.
 */
final class ByteRowStream extends Streaming {
  private static final int ROWS = RowProducts.MAX_ROWS;

  private final RowProducts products;
  private final Moments moments;
  private final int xShift;
  private final int wShift;

  ByteRowStream(Accelerator accelerator, Plan plan, Slot x, Slot w) {
    xShift = x.dtype == DType.U8 ? 128 : 0;
    wShift = (int) -w.dtype.min();
    boolean hasZero = xShift != 0 || plan.slot(Slot.zeroOf(x.role)) != null;
    moments = plan.metric != null ? Moments.SQUARES : hasZero ? Moments.SUMS : Moments.PRODUCTS;
    products = accelerator.rowProducts(w.dtype.bits(), w.dtype.isSigned(), moments);
  }

  @Override
  public long cost(long rows) {
    return Math.ceilDiv(rows, 2);
  }

  @Override
  void accumulate(Worker worker, Step step) {
    Grid grid = worker.grid;
    Operand w = worker.w();
    boolean nibbles = w.slot().isNibbles();
    int bytes = nibbles ? step.depth / 2 : step.depth;
    int xPitch = step.depth + 2 * RowProducts.PADDING;
    byte[] x = prepare(worker, step, nibbles, xPitch);
    float[] zeros = worker.columnNotes.floats(ROWS);
    Form form = stored(worker, w, grid.nAxis, true);
    int most = jobRows(step, form == Form.IN_PLACE);
    long[] starts = worker.starts;
    for (int j = 0; j < step.columns; j += most) {
      int rows = Math.min(most, step.columns - j);
      Object memory =
          stage(worker, w, grid.nAxis, step.column + j, rows, form, worker.wBlock, starts);
      for (int i = 0; nibbles && i < rows; i++) {
        starts[i] >>= 1;
      }
      w.zeros(Axes.UNIT, 0, grid.nAxis, step.column + j, 1, rows, zeros);
      for (int r = 0; r < step.rows; r++) {
        products.multiply(x, r * xPitch, memory, starts, rows, bytes, worker.moments);
        combine(worker, step, r, r * step.pitch + j, rows, zeros);
      }
    }
  }

  /** Lays out the rows of x, and notes the sum and the sum of squares of each. */
  private byte[] prepare(Worker worker, Step step, boolean nibbles, int pitch) {
    Grid grid = worker.grid;
    byte[] x = worker.xBlock.bytes(step.rows * pitch);
    float[] notes = worker.rowNotes.floats(2 * step.rows);
    byte[] codes = worker.raw.bytes(step.depth);
    for (int r = 0; r < step.rows; r++) {
      worker
          .x()
          .readBytes(grid.mAxis, step.row + r, 1, grid.kAxis, step.k, step.depth, codes, 0, 0);
      ByteRuns.flip(codes, step.depth, xShift);
      Arrays.fill(codes, step.depth, step.depth + 2 * RowProducts.PADDING, (byte) 0);
      notes[2 * r] = Float.intBitsToFloat(ByteRuns.sum(codes, 0, step.depth));
      if (moments == Moments.SQUARES) {
        notes[2 * r + 1] = Float.intBitsToFloat(ByteRuns.sumOfSquares(codes, step.depth));
      }
      if (nibbles) {
        int plane = step.depth / 2 + RowProducts.PADDING;
        ByteRuns.deinterleave(codes, 0, plane, x, r * pitch);
        ByteRuns.deinterleave(codes, 1, plane, x, r * pitch + plane);
      } else {
        System.arraycopy(codes, 0, x, r * pitch, pitch);
      }
    }
    return x;
  }

  private void combine(Worker worker, Step step, int r, int at, int rows, float[] zeros) {
    float[] notes = worker.rowNotes.floats(0);
    int xZero = worker.x().zeroOf(worker.grid.mAxis, step.row + r) - xShift;
    int xSum = Float.floatToRawIntBits(notes[2 * r]);
    int xCentered = xSum - step.depth * xZero;
    int xNorm = Float.floatToRawIntBits(notes[2 * r + 1]) - xZero * (xSum + xCentered);
    Metric metric = worker.frame.plan.metric;
    ZeroPoints.addMoments(
        worker.moments,
        rows,
        zeros,
        wShift,
        step.depth,
        xZero,
        xCentered,
        xNorm,
        metric,
        worker.sums.floats(0),
        at,
        step.rows * step.pitch);
  }
}
