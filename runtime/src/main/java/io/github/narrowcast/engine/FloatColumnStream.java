package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;
import static io.github.narrowcast.tile.ColumnProducts.PITCH;
import static io.github.narrowcast.tile.ColumnProducts.ROW_GRANULE;
import static io.github.narrowcast.tile.ColumnProducts.SCALES_BEFORE;

import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.RowLayout;
import java.util.Arrays;

/**
 * Streams rows that lie along n through an accelerator, which widens them to f32. Each may have a
 * scale and a zero point of its own, as the tokens in a cache of values do.
 */
final class FloatColumnStream extends AcceleratedColumnStream {
  FloatColumnStream(Accelerator accelerator, Slot w) {
    super(accelerator, new RowLayout.Floats(w.dtype, null, 0, false), 1, w.decoded);
  }

  /** Whether w has 8 bits or more, and no side that varies along a row before the sum. */
  static boolean takes(Plan plan, Slot w) {
    if (plan.integerSum || w.format != null || w.quantized || plan.partner(w).quantized) {
      return false;
    }
    Slot zero = plan.slot(Slot.zeroOf(w.role));
    Slot scale = w.scaledFirst ? plan.slot(Slot.scaleOf(w.role)) : null;
    int varying = (zero == null ? 0 : zero.axisMask) | (scale == null ? 0 : scale.axisMask);
    return w.dtype.bits() >= Byte.SIZE
        && RowLayout.Floats.takes(w.dtype)
        && (varying & plan.freeAxes(w)) == 0;
  }

  @Override
  void accumulate(Worker worker, Step step) {
    Grid grid = worker.grid;
    float[] x = worker.xBlock.floats(xAt + step.rows * PITCH);
    if (xAt > 0) {
      readSides(worker, step, x);
    }
    worker.x().read(grid.mAxis, step.row, step.rows, grid.kAxis, step.k, step.depth, x, xAt, PITCH);
    for (int at = 0; at < xAt + step.rows * PITCH; at += PITCH) {
      Arrays.fill(x, at + step.depth, at + Axes.roundUp(step.depth, ROW_GRANULE), 0);
    }
    multiply(worker, step.rows);
  }

  private void readSides(Worker worker, Step step, float[] x) {
    Operand w = worker.w();
    int kAxis = worker.grid.kAxis;
    w.zeros(Axes.UNIT, 0, kAxis, step.k, 1, step.depth, x);
    if (w.slot().scaledFirst && w.scale.present) {
      w.scales(Axes.UNIT, 0, kAxis, step.k, 1, step.depth, x, xAt - SCALES_BEFORE);
    } else {
      RUNS.fill(x, xAt - SCALES_BEFORE, step.depth, 1);
    }
  }
}
