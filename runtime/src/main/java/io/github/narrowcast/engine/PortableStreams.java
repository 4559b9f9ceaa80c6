package io.github.narrowcast.engine;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.spi.BlockDots;
import io.github.narrowcast.spi.Spi;
import org.jspecify.annotations.Nullable;

/** The streams in Java for one product, and the shapes at which they beat panels. */
final class PortableStreams {
  private final Plan plan;
  private final Slot x;
  private final Slot w;

  /** Whether the panels would go to an accelerator's tile. */
  private final boolean accelerated;

  private final Schedule decoded;

  // Made on first use. Races are harmless: schedules have only final fields.
  private @Nullable Schedule groupRows;

  PortableStreams(Plan plan, Slot x, Slot w, boolean accelerated) {
    this.plan = plan;
    this.x = x;
    this.w = w;
    this.accelerated = accelerated;
    decoded = new DecodedStream(plan);
  }

  /** The stream for rows of w that lie along n, if x has few enough rows. */
  @Nullable Schedule columns(Grid grid) {
    // Each row of x pays for starting a loop over the columns, again and again.
    long most = Math.min(fewRows(), Math.max(1, (long) Math.sqrt((double) grid.n) / 3));
    if (grid.m <= most && w.columns != null) {
      return ColumnStream.INSTANCE;
    }
    boolean decodes = grid.m <= 4 && DecodedColumnStream.takes(plan, w);
    return decodes ? DecodedColumnStream.of(plan) : null;
  }

  /** Likewise for rows along k. */
  @Nullable Schedule rows(Grid grid) {
    if (Spi.VECTORS && grid.m <= 6 && grid.k >= 512 && NibbleStream.takes(plan, x, w)) {
      return NibbleStream.INSTANCE;
    }
    if (Spi.VECTORS && w.format != null && !w.scaledFirst) {
      if (x.quantized && w.unpack instanceof BlockDots dots) {
        // The loops need a few blocks to a row.
        if (grid.m <= (Platform.MANY_REGISTERS || grid.k >= 1024 ? 2 : 1)) {
          return groupRows(dots, w.format);
        }
      } else if (grid.m <= unpackedRows(w.format, grid.k)) {
        return UnpackedStream.INSTANCE;
      }
    }
    // Each row of x pays for adding up the lanes of each result.
    long repaid = grid.n < Schedules.SHORT ? grid.m : Math.max(1, grid.k / 32);
    if (w.rows != null && grid.m <= Math.min(fewRows(), repaid)) {
      return RowStream.INSTANCE;
    }
    boolean bytes = accelerated && plan.multipliesBytes();
    return Spi.VECTORS && !bytes && plan.sumsExactlyInFloats() && grid.m <= decodedRows(grid)
        ? decoded
        : null;
  }

  /**
   * Up to this many rows, blocks are best unpacked to bytes. Small ones have a generated loop,
   * which is slow only at taking four nibbles at a time.
   */
  private static int unpackedRows(Format format, long depth) {
    if (depth < 512) {
      return 0;
    }
    if (format.blockLength() == Ggml.BLOCK) {
      return Platform.VECTOR_BITS == 128 && format.codeBits() == 4 ? 1 : 0;
    }
    return depth >= 2048 || Platform.MANY_REGISTERS ? 2 : 1;
  }

  /** Up to this many rows, decoding w beats transposing it too. */
  private int decodedRows(Grid grid) {
    if (grid.n >= Schedules.SHORT && grid.k < 128) {
      return 0;
    }
    if (accelerated) {
      return 16;
    }
    boolean panelsPaySoon =
        Platform.VECTOR_BITS == 256 && !Platform.MANY_REGISTERS && grid.n >= Schedules.SHORT;
    return panelsPaySoon ? Math.clamp(grid.k / 32, 12, 23) : DecodedStream.MAX_ROWS;
  }

  /** Up to this many rows, widening w again for each beats doing it once into scratch memory. */
  int fewRows() {
    if (w.decoded) {
      int inPlace = w.format == null || Platform.MANY_REGISTERS ? 3 : 2;
      return w.rows != null && w.rows.takesRunsOfW() ? 1 : inPlace;
    }
    if (w.intRuns) {
      return 16; // There is no decoded stream of ints.
    }
    if (w.dtype.isInteger() || w.dtype == DType.BF16) {
      return 7;
    }
    if (w.dtype == DType.F32) {
      return Platform.MANY_REGISTERS ? 3 : 5;
    }
    return Platform.MANY_REGISTERS ? 2 : 1;
  }

  private Schedule groupRows(BlockDots dots, Format format) {
    Schedule schedule = groupRows;
    if (schedule == null) {
      schedule = new GroupStream(dots, format);
      groupRows = schedule;
    }
    return schedule;
  }
}
