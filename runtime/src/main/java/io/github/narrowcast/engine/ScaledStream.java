package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.RoundedLayout;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Scaled;
import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.tile.VectorRounding;

/** Streams codes with separate scales through an accelerator, against x rounded to Q8_0. */
final class ScaledStream extends AcceleratedStream {
  private final Scaled layout;
  private final VectorRounding rounding;

  ScaledStream(Accelerator accelerator, Plan plan, Slot w) {
    this(accelerator, layout(plan, w));
  }

  private ScaledStream(Accelerator accelerator, Scaled layout) {
    super(accelerator, layout);
    this.layout = layout;
    RoundedLayout.Form form =
        layout.splits() ? RoundedLayout.Form.SPLIT_VECTOR : RoundedLayout.Form.VECTOR;
    rounding = accelerator.rounding(new RoundedLayout(form, layout.xGroup(), 0));
  }

  private static Scaled layout(Plan plan, Slot w) {
    Slot zero = plan.slot(Slot.zeroOf(w.role));
    boolean isLong = plan.sharing(w, plan.reducedAxes) % Scaled.LONG == 0;
    return new Scaled(
        w.dtype, isLong ? Scaled.LONG : Groups.group(plan, w), zero != null && zero.axisMask != 0);
  }

  /**
   * Whether the factor for all of w goes into the few scales of x, and not into each of its own.
   * With scales of so small a range, and such a factor, no product leaves the range of f32.
   */
  private static boolean movesFactor(Operand w) {
    Slot scale = w.scale.binding.slot;
    return w.factor.present
        && scale.dtype == DType.F8E4M3
        && !scale.divides
        && Math.abs(Math.getExponent(w.factor.value(w.factor.base))) < 60;
  }

  @Override
  void readScales(Worker worker, long row, int rows, float[] sides) {
    if (movesFactor(worker.w())) {
      worker.w().scale.sampleGroups(row, rows, layout.group(), sides, 0);
    } else {
      super.readScales(worker, row, rows, sides);
    }
  }

  @Override
  void prepare(Worker worker, int r, float[] x, int at) {
    worker.activations.roundVector(r, rounding, layout.splits() ? 2 : 1, x, at);
    int zero = layout.zeros() ? 0 : worker.w().sides.zeroOf(Axes.UNIT, 0);
    x[at + Scaled.X_ZERO] = (float) (layout.lift() + zero);
    int groups = worker.step.depth / layout.xGroup();
    int to = at + RowLayout.X_SCALES;
    if (layout.storage() == DType.F4E2M1) {
      RUNS.rescale(x, to, groups, 0.5f, false); // The loop doubles the codes.
    }
    if (movesFactor(worker.w())) {
      Cursor factor = worker.w().factor;
      RUNS.rescale(x, to, groups, factor.value(factor.base), factor.binding.slot.divides);
    }
    RUNS.fill(x, to + groups, RowProducts.PADDING / layout.xGroup(), 0);
  }
}
