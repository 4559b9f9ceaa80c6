package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowProducts;
import org.jspecify.annotations.Nullable;

/** Streams rows through an accelerator, which widens them to f32 to meet x. */
final class FloatStream extends AcceleratedStream {
  private final RowLayout layout;

  FloatStream(Accelerator accelerator, RowLayout layout) {
    super(accelerator, layout);
    this.layout = layout;
  }

  /** The layout for w, or null if its values take more than the loops do. */
  static @Nullable RowLayout layout(Plan plan, Slot w) {
    if (w.format != null) {
      return w.scaledFirst ? null : new RowLayout.FloatBlocks(w.format, plan.metric);
    }
    if (plan.integerSum || !RowLayout.Floats.takes(w.dtype)) {
      return null;
    }
    if (!w.decoded) {
      return new RowLayout.Floats(w.dtype, plan.metric);
    }
    int shared = plan.sharing(w, plan.reducedAxes);
    int group =
        shared == 0 ? RowLayout.FLOAT_COUNT : Math.min(Integer.lowestOneBit(shared), LONGEST_BLOCK);
    boolean scalesTerms = group < 16;
    if (w.quantized
        || w.dtype.bits() > Byte.SIZE
        || (scalesTerms && plan.sharing(w, plan.freeAxes(w)) != 0)) {
      return null;
    }
    boolean zeros = plan.slot(Slot.zeroOf(w.role)) != null;
    return new RowLayout.Floats(w.dtype, plan.metric, scalesTerms ? 0 : group, scalesTerms, zeros);
  }

  @Override
  void prepareSides(Worker worker) {
    if (!layout.scalesTerms()) {
      return;
    }
    Step step = worker.step;
    int kAxis = worker.grid.kAxis;
    float[] sides = worker.columnNotes.floats(layout.sideWords(step.depth));
    worker.w().sides.both(Axes.UNIT, 0, kAxis, step.k, step.depth, sides, RowLayout.ZEROS, 0);
    for (int at = 0; layout.splits() && at <= RowLayout.ZEROS; at += RowLayout.ZEROS) {
      float[] run = worker.raw.floats(step.depth);
      System.arraycopy(sides, at, run, 0, step.depth);
      FloatRuns.deinterleave(run, step.depth, sides, at, RowProducts.PLANE);
    }
  }

  @Override
  int xBytes() {
    return Float.BYTES;
  }

  @Override
  void prepare(Worker worker, int r, float[] x, int at) {
    Step step = worker.step;
    int padded = Axes.roundUp(step.depth, RowProducts.PADDING);
    Operand source = worker.x();
    boolean splits = layout.splits();
    boolean cosine = worker.frame.plan.isCosine();
    if (splits && !cosine && source.holds(DType.BF16) && source.liesInWords()) {
      float[] pairs = worker.raw.floats(padded / 2);
      source.readWords(worker.grid.mAxis, step.row + r, 1, pairs);
      RUNS.fill(pairs, step.depth / 2, (padded - step.depth) / 2, 0);
      HalfRuns.splitHalves(pairs, 0, padded / 2, x, at, RowProducts.PLANE);
      return;
    }
    float[] run = splits ? worker.raw.floats(padded) : x;
    int from = splits ? 0 : at;
    readX(worker, r, run, from);
    if (cosine) {
      worker.rowNotes.floats(step.rows)[r] = FloatRuns.dot(run, from, run, from, padded);
    }
    if (splits) {
      FloatRuns.deinterleave(run, padded, x, at, RowProducts.PLANE);
    }
  }

  @Override
  void combine(Worker worker, int r, int v, int at, int rows) {
    super.combine(worker, r, v, at, rows);
    if (worker.frame.plan.isCosine()) {
      float[] sums = worker.sums.floats(0);
      float[] results = worker.results;
      int plane = worker.step.rows * worker.step.pitch;
      FloatRuns.add(results, RowProducts.SQUARES, sums, at + plane, rows);
      RUNS.fill(results, RowProducts.SUMS, rows, worker.rowNotes.floats(0)[r]);
      FloatRuns.add(results, RowProducts.SUMS, sums, at + 2 * plane, rows);
    }
  }
}
