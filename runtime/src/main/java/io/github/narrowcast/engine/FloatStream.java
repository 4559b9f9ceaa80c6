package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowProducts;
import org.jspecify.annotations.Nullable;

/** Streams rows through an accelerator, which widens them to f32 to meet x. */
final class FloatStream extends AcceleratedStream {
  private final boolean splits;

  FloatStream(Accelerator accelerator, RowLayout layout) {
    super(accelerator, layout);
    splits = layout.splits();
  }

  /** The layout for w, or null if its values take more than the loops do. */
  static @Nullable RowLayout layout(Plan plan, Slot w) {
    if (w.format != null) {
      return plan.metric == null && !w.scaledFirst ? new RowLayout.FloatBlocks(w.format) : null;
    }
    int group = w.rows == null ? 0 : w.rows.group();
    if (plan.integerSum || !RowLayout.Floats.takes(w.dtype) || (w.decoded && group == 0)) {
      return null;
    }
    return new RowLayout.Floats(
        w.dtype, plan.metric, group, plan.slot(Slot.zeroOf(w.role)) != null);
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
