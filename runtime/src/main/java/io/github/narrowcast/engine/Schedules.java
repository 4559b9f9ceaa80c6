package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.DType;
import io.github.narrowcast.spi.Spi;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.ScaledLayout;
import io.github.narrowcast.tile.Tile;
import io.github.narrowcast.tile.Word;
import org.jspecify.annotations.Nullable;

/** The schedules open to a product once w is chosen, and the rule that picks one for a shape. */
final class Schedules {
  /** An axis shorter than this leaves vector lanes empty. */
  static final int SHORT = 16;

  private final Plan plan;
  private final Slot x;
  private final Slot w;
  private final @Nullable Accelerator accelerator;
  private final @Nullable AcceleratedStreams streams;
  private final PortableStreams portable;

  // Made on first use, since an accelerator assembles each loop when asked. Races are harmless:
  // schedules have only final fields.
  private @Nullable Blocked blocked;

  private @Nullable Blocked scaled;
  private @Nullable Blocked scaledWithMinimums;

  Schedules(Plan plan, Slot x, Slot w) {
    this.plan = plan;
    this.x = x;
    this.w = w;
    this.accelerator = plan.isPaired() ? null : Acceleration.active();
    this.streams = accelerator == null ? null : new AcceleratedStreams(accelerator, plan, x, w);
    this.portable = new PortableStreams(plan, x, w, accelerator != null);
  }

  Schedule choose(Frame frame) {
    Grid grid = frame.grid;
    if (Axes.volume(grid.sizes, plan.reducedAxes) == 0) {
      return RowStream.INSTANCE;
    }
    if (grid.isPaired) {
      boolean alongN = PairedColumnStream.takes(frame, grid.nAxis);
      return alongN ? PairedColumnStream.INSTANCE : RowStream.INSTANCE;
    }
    PackedPanels packed = frame.packedPanels();
    if (packed != null) {
      return decodesPacked(packed, grid) ? blocked() : packed.schedule();
    }
    Binding stored = frame.binding(w.role);
    boolean alongK = stored.strides[grid.kAxis] == 1 && grid.k > 1;
    if (plan.metric != null) {
      return distances(grid, !alongK && stored.strides[grid.nAxis] == 1);
    }
    if (streams != null && streams.losesToPanels(grid, frame.binding(x.role))) {
      return blocked();
    }
    if (!alongK && stored.strides[grid.nAxis] == 1 && isWide(grid, stored)) {
      return stored.isLinear(grid.nAxis) ? alongN(grid) : blocked();
    }
    if (plan.sequential) {
      // Vectors can only run across outputs here, which takes a few of them.
      if (grid.n < 8 && grid.m <= portable.fewRows() && w.rows != null) {
        return RowStream.INSTANCE;
      }
      Schedule stream = streams == null ? null : streams.fewRows(grid);
      if (stream != null) {
        return stream;
      }
      return Spi.VECTORS && grid.m <= 4 ? SequentialStream.INSTANCE : blocked();
    }
    if (streams != null && alongK && stored.isLinear(grid.nAxis)) {
      Schedule stream = streams.shortRows(grid);
      if (stream != null) {
        return stream;
      }
    }
    if (hasShortRows(grid) || (w.format != null && !alongK)) {
      return blocked();
    }
    if (streams != null) {
      Schedule stream = grid.n < SHORT ? streams.fewColumns(grid) : streams.fewRows(grid);
      if (stream != null) {
        return stream;
      }
      if (x.quantized && alongK && grid.m > 2) {
        return scaled(frame);
      }
      if (!x.quantized && streams.rows(grid) != null) {
        return blocked();
      }
    }
    return orPanels(portable.rows(grid));
  }

  private Schedule distances(Grid grid, boolean alongN) {
    if (alongN && grid.n >= SHORT && DecodedColumnStream.takes(plan, w)) {
      Schedule stream = streams == null ? null : streams.columns();
      if (stream == null) {
        stream = portable.columns(grid);
      }
      return stream != null ? stream : DecodedColumnStream.of(plan);
    }
    Schedule stream = streams == null ? null : streams.rows(grid);
    return stream != null ? stream : RowStream.INSTANCE;
  }

  /** Whether rows along n are worth reading as such. An accelerator takes several at a time. */
  private boolean isWide(Grid grid, Binding stored) {
    return grid.n >= SHORT
        || (grid.n >= 4
            && stored.strides[grid.kAxis] == grid.n
            && streams != null
            && streams.takesColumns());
  }

  /** Rows of under 32 bytes are all tail, which only loads under a mask read quickly. */
  private boolean hasShortRows(Grid grid) {
    boolean masks = streams != null && Platform.MANY_REGISTERS;
    boolean hasTail = !w.decoded && w.dtype != DType.F4E2M1 && w.storage.byteSize(grid.k) < 32;
    return grid.k < SHORT || (hasTail && !masks && grid.n >= SHORT);
  }

  /**
   * With 16 registers, floats are faster than nibbles once there are rows to share the decoding.
   */
  private static boolean decodesPacked(PackedPanels packed, Grid grid) {
    return packed.schedule().panels.tile instanceof NibbleTile
        && !Platform.MANY_REGISTERS
        && grid.m >= 32;
  }

  private Schedule alongN(Grid grid) {
    Schedule stream = portable.columns(grid);
    // The accelerator copies the rows past a multiple of 16, which so few do not repay.
    boolean mostlyCopied = grid.m == 1 && grid.k < 2 * SHORT && grid.k != SHORT;
    // Only the generated loop is faster then; decoding w first costs more than that copy.
    boolean inJava = stream != null && mostlyCopied && w.columns != null;
    if (streams != null && streams.takesColumns() && !inJava) {
      stream = streams.columns(grid);
    }
    return orPanels(stream);
  }

  private Schedule orPanels(@Nullable Schedule stream) {
    return stream != null ? stream : blocked();
  }

  /** Whether a block-scaled integer tile exists for w. */
  boolean hasScaledTile() {
    return accelerator != null || (Spi.VECTORS && Groups.layout(plan, w, false).bits() == 4);
  }

  Blocked scaled(Frame frame) {
    boolean minimums = Groups.hasMinimums(frame, w);
    Blocked schedule = minimums ? scaledWithMinimums : scaled;
    if (schedule == null) {
      ScaledLayout layout = Groups.layout(plan, w, minimums);
      schedule =
          new Blocked(
              accelerator == null
                  ? new ScaledPanels(layout)
                  : new ScaledPanels(layout, accelerator));
      if (minimums) {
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
    if (accelerator != null && plan.multipliesBytes()) {
      return new BytePanels(accelerator, plan, x, w);
    }
    if (plan.integerSum) {
      return plan.sumsExactlyInFloats()
          ? new ExactPanels()
          : new FloatPanels(tile(Word.INTS), true);
    }
    if (hasBf16Tile()) {
      return new Bf16Panels(tile(Word.BF16_PAIRS));
    }
    return new FloatPanels(tile(plan.sequential ? Word.SEQUENTIAL_FLOATS : Word.FLOATS), false);
  }

  private Tile tile(Word word) {
    return accelerator == null ? RUNS.tile(word) : accelerator.tile(word);
  }

  private boolean hasBf16Tile() {
    return streams != null && streams.hasBf16Tile();
  }
}
