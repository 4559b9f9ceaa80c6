package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Scaled;
import io.github.narrowcast.tile.RowProducts;

/** Streams codes with separate scales through an accelerator, against x rounded to Q8_0. */
final class ScaledStream extends AcceleratedStream {
  private final Scaled layout;

  ScaledStream(Accelerator accelerator, Plan plan, Slot w) {
    this(accelerator, layout(plan, w));
  }

  private ScaledStream(Accelerator accelerator, Scaled layout) {
    super(accelerator, layout);
    this.layout = layout;
  }

  private static Scaled layout(Plan plan, Slot w) {
    Slot zero = plan.slot(Slot.zeroOf(w.role));
    return new Scaled(w.dtype, Groups.group(plan, w), zero != null && zero.axisMask != 0);
  }

  @Override
  void prepare(Worker worker, int r, float[] x, int at) {
    Step step = worker.step;
    Groups groups = worker.groups;
    int padded = Axes.roundUp(step.depth, Ggml.BLOCK);
    groups.quantize(worker, worker.x(), worker.grid.mAxis, step.row + r, padded);
    layBytes(worker, groups.codes(), x, at);
    int zero = layout.zeros() ? 0 : worker.w().zeroOf(Axes.UNIT, 0);
    x[at + Scaled.X_ZERO] = (float) (layout.lift() + zero);
    float[] scales = groups.scales();
    float undoubled = layout.storage() == DType.F4E2M1 ? 0.5f : 1;
    int to = at + RowLayout.X_SCALES;
    for (int i = 0; i < step.depth; i += layout.group()) {
      x[to++] = undoubled * scales[i / Ggml.BLOCK];
    }
    RUNS.fill(x, to, RowProducts.PADDING / layout.group(), 0);
  }
}
