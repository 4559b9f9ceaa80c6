package io.github.narrowcast.engine;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.ColumnProducts;
import io.github.narrowcast.tile.RowLayout;
import org.jspecify.annotations.Nullable;

/** The accelerator's streams for one product, and the shapes at which they beat panels. */
final class AcceleratedStreams {
  private final Accelerator accelerator;
  private final Plan plan;
  private final Slot x;
  private final Slot w;

  // Made on first use. Races are harmless: schedules have only final fields.
  private @Nullable AcceleratedStream rows;
  private @Nullable AcceleratedColumnStream columns;
  private @Nullable IntColumnStream intColumns;

  AcceleratedStreams(Accelerator accelerator, Plan plan, Slot x, Slot w) {
    this.accelerator = accelerator;
    this.plan = plan;
    this.x = x;
    this.w = w;
  }

  /** Whether x lies along m, which panels transpose and streams gather, for too few columns. */
  boolean losesToPanels(Grid grid, Binding stored) {
    return stored.strides[grid.mAxis] == 1
        && stored.strides[grid.kAxis] > 1
        && !x.quantized
        && grid.m >= 8
        && grid.n >= Schedules.SHORT
        && grid.n <= (plan.multipliesBytes() ? 16 : 2) * grid.m;
  }

  /** Whether there is a stream for rows of this w that lie along n. */
  boolean takesColumns() {
    return columns() != null;
  }

  /** That stream, if x has few enough rows. */
  @Nullable Schedule columns(Grid grid) {
    // The stream multiplies two shorts at a time, and the tile one, unless it is twice as wide.
    if (w.intRuns && grid.k >= 128 && grid.n >= 64 && !Platform.MANY_REGISTERS) {
      return columns();
    }
    boolean panelsPaySoon = plan.integerSum ? grid.k < 256 : hasBf16Tile();
    long most = panelsPaySoon ? 22 : ColumnProducts.MAX_VECTORS;
    if (grid.m > Math.min(most, Math.max(8, grid.k / 2))) {
      return null;
    }
    AcceleratedColumnStream stream = columns();
    // Without a product of bytes, widening w pays once two vectors share it. A zero point adds one.
    if (stream instanceof ByteColumnStream
        && !accelerator.multipliesBytes()
        && (grid.m > 1 || plan.slot(Slot.zeroOf(x.role)) != null)) {
      stream = intColumns();
    }
    return stream != null && grid.m <= stream.maxRows(grid) ? stream : null;
  }

  /** That stream, whatever the shape. */
  @Nullable AcceleratedColumnStream columns() {
    AcceleratedColumnStream stream = columns;
    if (stream == null && !plan.sequential) {
      if (!plan.integerSum) {
        stream = FloatColumnStream.of(accelerator, plan, w);
      } else if (plan.multipliesBytes() && !w.isNibbles() && plan.metric == null) {
        stream = new ByteColumnStream(accelerator, x, w);
      } else if (IntColumnStream.takes(plan, x, w)) {
        stream = intColumns();
      }
      columns = stream;
    }
    return stream;
  }

  private IntColumnStream intColumns() {
    IntColumnStream stream = intColumns;
    if (stream == null) {
      stream = new IntColumnStream(accelerator, plan, w);
      intColumns = stream;
    }
    return stream;
  }

  /**
   * The same stream, if evenly spaced rows along k are so short that it is the fastest for them.
   */
  @Nullable Schedule shortRows(Grid grid) {
    if (!plan.multipliesBytes()
        || grid.n < ColumnProducts.COLUMN_GRANULE
        || grid.k > Math.max(128, 48 * Math.min(grid.m, 16))) {
      return null;
    }
    AcceleratedColumnStream stream = columns();
    return stream != null && stream.transposes(grid) && grid.m <= stream.maxRows(grid)
        ? stream
        : null;
  }

  /** The stream for rows along k, if there is one for this product and depth. */
  @Nullable AcceleratedStream rows(Grid grid) {
    AcceleratedStream stream = rows;
    if (stream == null) {
      stream = newRows();
      rows = stream;
    }
    boolean decodesRest = !x.quantized && grid.k >= 64 && DecodedColumnStream.takes(plan, w);
    return stream != null && (decodesRest || stream.rest(grid) == 0) ? stream : null;
  }

  boolean hasBf16Tile() {
    return !plan.integerSum && plan.multipliesBf16() && accelerator.multipliesBf16();
  }

  private @Nullable AcceleratedStream newRows() {
    if (plan.sequential) {
      boolean plain = plan.metric == null && !w.decoded && RowLayout.Sequential.takes(w.dtype);
      return plain ? new SequentialRowStream(accelerator, w.dtype) : null;
    }
    if (plan.multipliesBytes()) {
      boolean widens = !accelerator.multipliesBytes() && !w.isNibbles() && plan.metric == null;
      return widens
          ? new WidenedRowStream(accelerator, plan, x, w)
          : new ByteRowStream(accelerator, plan, x, w, RowLayout.Span.FULL);
    }
    if (x.intRuns && w.intRuns) {
      // An operand that is widened by "as" may be narrower than its partner.
      boolean fits = !w.isNibbles() && x.dtype.bits() <= Math.max(16, w.dtype.bits());
      return fits && plan.metric == null ? new IntRowStream(accelerator, w.dtype) : null;
    }
    if (x.quantized) {
      return w.format != null
          ? new BlockStream(accelerator, w.format)
          : new ScaledStream(accelerator, plan, w);
    }
    RowLayout layout = FloatStream.layout(plan, w);
    return layout == null ? null : new FloatStream(accelerator, layout);
  }

  /** Likewise for fewer columns than a panel has. Panels still win with many short rows of x. */
  @Nullable Schedule fewColumns(Grid grid) {
    boolean panelsPay =
        x.quantized ? grid.k <= 512 && grid.m > mostRows(grid.k) : grid.k <= 128 && grid.m > 8;
    return panelsPay ? null : rows(grid);
  }

  /** Likewise, but only if it is faster than laying w out in panels. */
  @Nullable Schedule fewRows(Grid grid) {
    AcceleratedStream stream = grid.m <= mostRows(grid.k) ? rows(grid) : null;
    if (stream == null || !x.quantized) {
      return stream;
    }
    return Math.ceilDiv(grid.m, stream.vectors()) <= mostPasses() ? stream : null;
  }

  /**
   * Laying w out costs as much as some rows of x. Streaming saves that, but adds up lanes for each
   * result, and has no counterpart to the bf16 tile.
   */
  private long mostRows(long depth) {
    if (plan.sequential) {
      return Platform.MANY_REGISTERS ? 12 : 24;
    }
    // Measured: for short sums, the two break even at about this many rows.
    long even = (long) (1.5 * Math.sqrt((double) depth));
    if (x.quantized) {
      boolean panelsPaySoon = !Platform.MANY_REGISTERS && w.format != null;
      return Math.min(even, panelsPaySoon ? Math.clamp(depth / 12, 3, 96) : 96);
    }
    if (plan.multipliesBytes()) {
      return mostRowsOfBytes(depth, even);
    }
    if (hasBf16Tile()) {
      return w.dtype == DType.BF16 ? Math.clamp(depth / 64, 8, 16) : Math.min(even, 24);
    }
    // The stream multiplies two shorts at a time, and the tile one.
    if (plan.integerSum && w.dtype != DType.I32 && depth >= 128) {
      return Long.MAX_VALUE;
    }
    if (!Platform.MANY_REGISTERS && !w.decoded && w.dtype != DType.I16) {
      return Math.clamp(depth / 8, 3, 128);
    }
    boolean laidAsStored = !w.decoded && w.dtype.bits() == Integer.SIZE;
    return laidAsStored ? Math.min(even, 64) : Math.min(Math.max(even, depth / 8), 128);
  }

  private long mostRowsOfBytes(long depth, long even) {
    if (!w.isNibbles()) {
      return Math.clamp(depth / 32, 8, accelerator.multipliesBytes() ? 24 : 48);
    }
    // Without a product of bytes, only the tile keeps sums of nibbles in shorts.
    return accelerator.multipliesBytes()
        ? Math.min(Math.max(even, depth / 24), 160)
        : Math.min(2 * even / 3, 24);
  }

  /**
   * Each pass decodes scaled codes again, and is slower than the tile. Small groups and large
   * blocks with minimums are dear to lay out too.
   */
  private int mostPasses() {
    if (w.format == null) {
      return Groups.group(plan, w) == 16 ? 14 : 9;
    }
    return w.format == Format.Q4_K || w.format == Format.Q5_K ? 12 : 6;
  }
}
