package io.github.narrowcast.engine;

import static io.github.narrowcast.tile.ColumnProducts.MAX_WORDS;
import static io.github.narrowcast.tile.ColumnProducts.PITCH;
import static io.github.narrowcast.tile.ColumnProducts.ROW_GRANULE;
import static io.github.narrowcast.tile.ColumnProducts.SCALES_BEFORE;
import static io.github.narrowcast.tile.ColumnProducts.ZEROS_BEFORE;
import static java.util.Objects.requireNonNull;

import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.ColumnProducts;
import io.github.narrowcast.tile.RowLayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Streams rows that lie along n through an accelerator, which widens them to f32. Scales and zero
 * points may belong to rows or to blocks of a row, as in a cache of values; or to columns or blocks
 * of a column, as in weights. A step then keeps within one block.
 */
final class FloatColumnStream extends AcceleratedColumnStream {
  /** The columns of a block that has sides by row, or the rows of one by column; 0 for all. */
  private final int block;

  private final boolean byRow;
  private final boolean byColumn;

  /** The terms that the loops take at a time; 1 if they pad. */
  private final int leastDepth;

  private FloatColumnStream(
      ColumnProducts products, Slot w, boolean byColumn, int block, int leastDepth) {
    super(products, w.dtype, 1, w.decoded && !byColumn ? ZEROS_BEFORE : 0, byColumn ? 2 : 0);
    byRow = w.decoded && !byColumn;
    this.byColumn = byColumn;
    this.block = block;
    this.leastDepth = leastDepth;
  }

  /** The stream for w, or null if its values take more than the loops do. */
  static @Nullable FloatColumnStream of(Accelerator accelerator, Plan plan, Slot w) {
    if (plan.isCosine() || w.format != null || w.quantized || !RowLayout.Floats.takes(w.dtype)) {
      return null;
    }
    ColumnProducts plain = accelerator.columnProducts(new RowLayout.Floats(w.dtype, plan.metric));
    int alongN = plan.sharing(w, plan.freeAxes(w));
    int alongK = plan.sharing(w, plan.reducedAxes);
    if (alongN % plain.granule() == 0) {
      ColumnProducts products = w.decoded ? requireNonNull(plain.scaledRows()) : plain;
      return new FloatColumnStream(products, w, /* byColumn= */ false, alongN, 1);
    }
    int leastDepth = plan.partner(w).quantized ? Ggml.BLOCK : ROW_GRANULE;
    if (alongK % leastDepth == 0 && DecodedColumnStream.takes(plan, w)) {
      return new FloatColumnStream(
          requireNonNull(plain.scaledColumns()), w, /* byColumn= */ true, alongK, leastDepth);
    }
    return null;
  }

  /** Rows of zeros would not do as padding: under a column's sides, they may be infinite. */
  @Override
  int rest(Grid grid) {
    return (int) grid.k & (leastDepth - 1);
  }

  @Override
  public long maxColumns(Frame frame) {
    return byRow && block > 0 ? columnGranule(frame) : super.maxColumns(frame);
  }

  @Override
  public long columnGranule(Frame frame) {
    return byRow && block > 0 ? within(block) : super.columnGranule(frame);
  }

  @Override
  int depth(Grid grid) {
    return byColumn && block > 0 ? within(block) : super.depth(grid);
  }

  /** A length of steps that never straddle two blocks. */
  private static int within(int block) {
    return block <= MAX_WORDS ? block : Math.min(Integer.lowestOneBit(block), MAX_WORDS);
  }

  @Override
  void accumulate(Worker worker, Step step) {
    Grid grid = worker.grid;
    Operand w = worker.w();
    float[] x = worker.xBlock.floats(xAt + step.rows * PITCH);
    if (byRow) {
      w.sides.both(
          grid.nAxis, step.column, grid.kAxis, step.k, step.depth, x, 0, xAt - SCALES_BEFORE);
    } else if (byColumn) {
      Sums sums = worker.kept;
      w.sides.both(
          grid.kAxis,
          step.k,
          grid.nAxis,
          step.column,
          step.columns,
          worker.sums.floats(0),
          sums.index(-2, 0),
          sums.index(-1, 0));
    }
    worker.x().read(grid.mAxis, step.row, step.rows, grid.kAxis, step.k, step.depth, x, xAt, PITCH);
    for (int at = 0; at < xAt + step.rows * PITCH; at += PITCH) {
      Arrays.fill(x, at + step.depth, at + Axes.roundUp(step.depth, ROW_GRANULE), 0);
    }
    multiply(worker, step.rows);
  }
}
