package io.github.narrowcast.engine;

import io.github.narrowcast.DType;
import io.github.narrowcast.Metric;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Moments;
import io.github.narrowcast.tile.RowLayout.Span;
import io.github.narrowcast.tile.RowProducts;

/**
 * Streams rows of small integers through an accelerator, which multiplies signed bytes by unsigned
 * ones. Shifting the operands into those ranges moves their zero points, and their sums undo that.
 */
final class ByteRowStream extends AcceleratedStream {
  private final Moments moments;
  private final boolean checks;
  private final int xShift;
  private final int wShift;

  ByteRowStream(Accelerator accelerator, Plan plan, Slot x, Slot w, Span span) {
    this(accelerator, layout(plan, x, w, span), x);
  }

  private ByteRowStream(Accelerator accelerator, RowLayout.Bytes layout, Slot x) {
    super(accelerator, layout, layout.again());
    checks = layout.span() == Span.CHECKED_HALF;
    moments = layout.moments();
    xShift = x.dtype == DType.U8 && !layout.unsignedX() ? 128 : 0;
    wShift = layout.lift();
  }

  private static RowLayout.Bytes layout(Plan plan, Slot x, Slot w, Span span) {
    boolean unsigned = x.dtype == DType.U8;
    if (plan.metric != null) {
      return new RowLayout.Bytes(w.dtype, false, Moments.SQUARES);
    }
    return plan.slot(Slot.zeroOf(x.role)) != null || (unsigned && w.isNibbles())
        ? new RowLayout.Bytes(w.dtype, false, Moments.SUMS, span)
        : new RowLayout.Bytes(w.dtype, unsigned, Moments.PRODUCTS, span);
  }

  /** Also notes the sum of the row, and the sum of its squares. */
  @Override
  void prepare(Worker worker, int r, float[] x, int at) {
    Step step = worker.step;
    byte[] codes = bytesOfX(worker, r, xShift);
    layBytes(worker, codes, x, at);
    float[] notes = worker.rowNotes.floats(2 * step.rows);
    int sum = 0;
    if (wShift != 0 || worker.w().zero.present || moments == Moments.SQUARES) {
      boolean unsigned = xShift == 0 && worker.x().slot().dtype == DType.U8;
      sum = ByteRuns.sum(codes, step.depth, unsigned);
    }
    notes[2 * r] = Float.intBitsToFloat(sum);
    if (moments == Moments.SQUARES) {
      notes[2 * r + 1] = Float.intBitsToFloat(ByteRuns.sumOfSquares(codes, step.depth));
    }
  }

  @Override
  float[] sides(Worker worker, long row, int rows) {
    return zeroPoints(worker, row, rows, !isPlain(worker));
  }

  @Override
  boolean refuses(float[] results) {
    return checks && Float.floatToRawIntBits(results[RowProducts.OUTSIDE]) != 0;
  }

  /** Whether the correction is the same for all rows of w. */
  private boolean isPlain(Worker worker) {
    return moments == Moments.PRODUCTS && !worker.w().zero.present;
  }

  @Override
  void combine(Worker worker, int r, int v, int at, int rows) {
    Step step = worker.step;
    float[] notes = worker.rowNotes.floats(0);
    float[] sums = worker.sums.floats(0);
    int from = v * RowProducts.MAX_ROWS;
    int xSum = Float.floatToRawIntBits(notes[2 * r]);
    if (isPlain(worker)) {
      ZeroPoints.addInts(worker.results, from, -wShift * xSum, sums, at, rows);
      return;
    }
    int xZero = worker.x().sides.zeroOf(worker.grid.mAxis, step.row + r) - xShift;
    int xCentered = xSum - step.depth * xZero;
    Metric metric = worker.frame.plan.metric;
    if (metric == null) {
      ZeroPoints.addCentered(
          worker.results,
          from,
          rows,
          worker.columnNotes.floats(0),
          wShift,
          xZero,
          xCentered,
          sums,
          at);
      return;
    }
    int xNorm = Float.floatToRawIntBits(notes[2 * r + 1]) - xZero * (xSum + xCentered);
    ZeroPoints.addMoments(
        worker.results,
        from,
        rows,
        worker.columnNotes.floats(0),
        wShift,
        step.depth,
        xZero,
        xCentered,
        xNorm,
        metric,
        sums,
        at,
        step.rows * step.pitch);
  }

  /** Lays out the step's stretch of some bytes, padded with zeros, and split if w has 4 bits. */
  private void layBytes(Worker worker, byte[] codes, float[] x, int at) {
    int count = worker.step.depth;
    int words = Axes.roundUp(count, RowProducts.PADDING) / 4;
    if (!worker.w().slot().isNibbles()) {
      ByteRuns.toWords(codes, 0, 0, x, at, words);
      ByteRuns.clearBytes(x, at, count, words);
      return;
    }
    byte[] plane = worker.staging.bytes(2 * words);
    for (int parity = 0; parity < 2; parity++) {
      int to = at + parity * RowProducts.PLANE;
      ByteRuns.deinterleave(codes, parity, 2 * words, plane);
      ByteRuns.toWords(plane, 0, 0, x, to, words / 2);
      ByteRuns.clearBytes(x, to, count / 2, words / 2);
    }
  }
}
