package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.DType;
import io.github.narrowcast.spi.RowJob;
import io.github.narrowcast.spi.Spi;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.ScaledLayout;
import io.github.narrowcast.tile.Tile;
import org.jspecify.annotations.Nullable;

/** The schedules open to a product once w is chosen, and the rule that picks one for a shape. */
final class Schedules {
  /** A shorter sum would spend its time adding up lanes. */
  private static final int SHORT_DEPTH = 16;

  private final Plan plan;
  private final Slot x;
  private final Slot w;
  private final @Nullable Accelerator accelerator;

  // Made on first use, since an accelerator assembles each loop when asked. Races are harmless:
  // schedules have only final fields.
  private @Nullable Blocked blocked;
  private @Nullable Schedule byteRows;
  private @Nullable Schedule groupRows;
  private @Nullable Blocked scaled;
  private @Nullable Blocked scaledWithMinimums;

  Schedules(Plan plan, Slot x, Slot w) {
    this.plan = plan;
    this.x = x;
    this.w = w;
    this.accelerator = plan.isPaired() || plan.sequential ? null : Acceleration.active();
  }

  Schedule choose(Frame frame) {
    Grid grid = frame.grid;
    if (plan.isPaired() || Axes.volume(grid.sizes, plan.reducedAxes) == 0) {
      return RowStream.INSTANCE;
    }
    if (frame.packed != null && frame.packed.panels != null) {
      return frame.packed.panels.schedule();
    }
    Binding rows = frame.binding(w.role);
    boolean alongK = rows.strides[grid.kAxis] == 1 && grid.k > 1;
    boolean across = !alongK && rows.strides[grid.nAxis] == 1 && grid.n >= SHORT_DEPTH;
    boolean few = grid.m <= fewRows();
    if (few && across && w.columns != null && rows.isLinear(grid.nAxis)) {
      return ColumnStream.INSTANCE;
    }
    boolean streams = few && !across && (plan.sequential ? grid.n < 8 : grid.k >= SHORT_DEPTH);
    streams &= alongK || w.format == null;
    boolean grouped = x.quantized && alongK && !plan.sequential;
    if (plan.metric != null || (streams && w.rows != null)) {
      return grouped && streamsGroups() ? groupRows() : rows(grid);
    }
    return grouped && accelerator != null ? scaled(Groups.layout(frame, w)) : blocked();
  }

  /** Up to this many rows, widening w again for each beats laying it out in panels. */
  private int fewRows() {
    boolean cheap = !w.decoded && (w.dtype.isInteger() || w.dtype.exponentBits() == 8);
    return cheap ? RowJob.FEW_ROWS : 4;
  }

  private Schedule rows(Grid grid) {
    if (accelerator == null || !isBytes() || (w.isNibbles() && grid.k % 2 != 0)) {
      return RowStream.INSTANCE;
    }
    Schedule schedule = byteRows;
    if (schedule == null) {
      schedule = new ByteRowStream(accelerator, plan, x, w);
      byteRows = schedule;
    }
    return schedule;
  }

  /** Whether splitting rows into codes and scales first is faster than the generated loop. */
  private boolean streamsGroups() {
    return Spi.VECTORS
        && (Boolean.getBoolean("gs") || (w.format != null && w.format.blockLength() > Ggml.BLOCK));
  }

  private Schedule groupRows() {
    Schedule schedule = groupRows;
    if (schedule == null) {
      int group = Groups.group(plan, w);
      schedule =
          new GroupStream(
              accelerator == null ? new ShortScaledDot(group) : accelerator.scaledDot(group));
      groupRows = schedule;
    }
    return schedule;
  }

  /** Whether a block-scaled integer tile exists for a layout. */
  boolean hasScaledTile(ScaledLayout layout) {
    return accelerator != null || (Spi.VECTORS && layout.bits() == 4);
  }

  Blocked scaled(ScaledLayout layout) {
    Blocked schedule = layout.minimums() ? scaledWithMinimums : scaled;
    if (schedule == null) {
      Tile tile = accelerator == null ? new NibbleTile(layout) : accelerator.scaledTile(layout);
      schedule = new Blocked(new ScaledPanels(tile, layout));
      if (layout.minimums()) {
        scaledWithMinimums = schedule;
      } else {
        scaled = schedule;
      }
    }
    return schedule;
  }

  Blocked blocked() {
    Blocked schedule = blocked;
    if (schedule == null) {
      schedule = new Blocked(panels());
      blocked = schedule;
    }
    return schedule;
  }

  private Panels panels() {
    if (accelerator != null && isBytes()) {
      return new BytePanels(accelerator.byteTile(), plan, x, w);
    }
    if (plan.integerSum) {
      boolean small = x.dtype.bits() <= 8 && w.dtype.bits() <= 8;
      return small ? new ExactPanels() : new FloatPanels(RUNS.intTile(), true);
    }
    Tile pairs = accelerator != null && isBf16(x) && isBf16(w) ? accelerator.bf16Tile() : null;
    if (pairs != null) {
      return new Bf16Panels(pairs);
    }
    return new FloatPanels(plan.sequential ? RUNS.sequentialTile() : RUNS.floatTile(), false);
  }

  /** Whether both operands are small integers whose zero points can be taken out of the sum. */
  private boolean isBytes() {
    return plan.integerSum
        && x.dtype.bits() <= 8
        && w.dtype.bits() <= 8
        && !x.decoded
        && !w.decoded;
  }

  private static boolean isBf16(Slot slot) {
    return slot.format == null
        && !slot.scaledFirst
        && !slot.quantized
        && slot.dtype.isExactIn(DType.BF16);
  }
}
