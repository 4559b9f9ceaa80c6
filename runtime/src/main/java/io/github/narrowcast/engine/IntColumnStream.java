package io.github.narrowcast.engine;

import static io.github.narrowcast.tile.ColumnProducts.PITCH;
import static io.github.narrowcast.tile.ColumnProducts.ROW_GRANULE;

import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.RowLayout;

/** Streams integers that lie along n through an accelerator, against x as {@link Shorts}. */
final class IntColumnStream extends AcceleratedColumnStream {
  IntColumnStream(Accelerator accelerator, Plan plan, Slot w) {
    super(
        accelerator.columnProducts(new RowLayout.Ints(w.dtype, plan.metric != null)),
        w.dtype,
        /* termsPerWord= */ 2,
        /* xAt= */ 0,
        /* sideRows= */ 0);
  }

  /** Whether x fits shorts, and so do any differences, with no zero point left to take out. */
  static boolean takes(Plan plan, Slot x, Slot w) {
    if (plan.metric != null) {
      return plan.multipliesBytes() && !plan.isCosine() && plan.slot(Slot.zeroOf(w.role)) == null;
    }
    return plan.multipliesBytes()
        || (x.intRuns && w.intRuns && Math.max(x.dtype.bits(), w.dtype.bits()) <= Short.SIZE);
  }

  @Override
  void accumulate(Worker worker, Step step) {
    float[] x = worker.xBlock.floats(step.rows * PITCH);
    int words = Axes.roundUp(step.depth, ROW_GRANULE) / 2;
    for (int r = 0; r < step.rows; r++) {
      worker.zeroTerms.noteRow(r, 0, Shorts.lay(worker, r, x, r * PITCH));
      // A distance would count what pads the row.
      ByteRuns.clearBytes(x, r * PITCH, Short.BYTES * step.depth, words);
    }
    multiply(worker, step.rows);
    if (worker.w().zero.present) {
      worker.zeroTerms.removeOfW(worker.kept, 0, step.columns, 0);
    }
  }
}
