package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.spi.BlockDots;
import io.github.narrowcast.spi.RowJob;
import io.github.narrowcast.spi.Spi;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.ScaledLayout;
import io.github.narrowcast.tile.Tile;
import org.jspecify.annotations.Nullable;

/** The schedules open to a product once w is chosen, and the rule that picks one for a shape. */
final class Schedules {
  /** An axis shorter than this leaves vector lanes empty. */
  private static final int SHORT = 16;

  /** Up to this many passes over blocks where they lie beat laying them out in panels. */
  private static final long FEW_PASSES = 8;

  private final Plan plan;
  private final Slot x;
  private final Slot w;
  private final @Nullable Accelerator accelerator;
  private final Schedule decoded;

  // Made on first use, since an accelerator assembles each loop when asked. Races are harmless:
  // schedules have only final fields.
  private @Nullable Blocked blocked;
  private @Nullable Schedule byteRows;
  private @Nullable Schedule groupRows;
  private @Nullable Schedule blockRows;
  private @Nullable Blocked scaled;
  private @Nullable Blocked scaledWithMinimums;

  Schedules(Plan plan, Slot x, Slot w) {
    this.plan = plan;
    this.x = x;
    this.w = w;
    this.decoded = new DecodedStream(plan);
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
    if (plan.metric != null) {
      return rows(grid);
    }
    Binding stored = frame.binding(w.role);
    boolean alongK = stored.strides[grid.kAxis] == 1 && grid.k > 1;
    boolean across = !alongK && stored.strides[grid.nAxis] == 1 && grid.n >= SHORT;
    if (across) {
      boolean streams = grid.m <= fewRows() && w.columns != null && stored.isLinear(grid.nAxis);
      return streams ? ColumnStream.INSTANCE : blocked();
    }
    if (plan.sequential) {
      // Only the blocked schedule can vectorize across outputs here, which takes a few of them.
      return grid.n < 8 && grid.m <= fewRows() && w.rows != null ? RowStream.INSTANCE : blocked();
    }
    if (grid.k < SHORT || (w.format != null && !alongK)) {
      return blocked();
    }
    return x.quantized && alongK ? quantized(frame) : alongK(grid);
  }

  private Schedule quantized(Frame frame) {
    Grid grid = frame.grid;
    if (accelerator != null
        && w.format != null
        && grid.m <= FEW_PASSES * accelerator.blockProducts(w.format).vectors()) {
      return blockRows(accelerator, w.format);
    }
    return accelerator != null && grid.m > 2 ? scaled(Groups.layout(frame, w)) : alongK(grid);
  }

  private Schedule alongK(Grid grid) {
    if (Spi.VECTORS
        && w.format != null
        && w.unpack instanceof BlockDots dots
        && !w.scaledFirst
        && GroupStream.takes(x)
        && grid.m <= 2) {
      return groupRows(dots, w.format);
    }
    boolean bytes = accelerator != null && isBytes();
    if (w.rows != null && grid.m <= (bytes ? RowJob.FEW_ROWS : fewRows())) {
      return rows(grid);
    }
    boolean inFloats = !plan.integerSum || (x.dtype.bits() <= 8 && w.dtype.bits() <= 8);
    if (Spi.VECTORS && !bytes && inFloats && grid.k >= 128) {
      int most = accelerator != null && isBf16(x) && isBf16(w) ? 16 : DecodedStream.MAX_ROWS;
      if (grid.m <= most) {
        return decoded;
      }
    }
    return blocked();
  }

  /** Up to this many rows, widening w again for each beats doing it once into scratch memory. */
  private int fewRows() {
    if (w.decoded) {
      return w.rows != null && w.rows.takesRunsOfW() ? 1 : 3;
    }
    return w.dtype == DType.F32 ? 3 : w.dtype.isInteger() || w.dtype == DType.BF16 ? 7 : 2;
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

  private Schedule groupRows(BlockDots dots, Format format) {
    Schedule schedule = groupRows;
    if (schedule == null) {
      schedule = new GroupStream(dots, format);
      groupRows = schedule;
    }
    return schedule;
  }

  private Schedule blockRows(Accelerator loops, Format format) {
    Schedule schedule = blockRows;
    if (schedule == null) {
      schedule = new BlockStream(loops.blockProducts(format), Groups.group(plan, w));
      blockRows = schedule;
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
