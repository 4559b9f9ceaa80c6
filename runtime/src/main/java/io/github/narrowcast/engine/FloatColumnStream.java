package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;
import static io.github.narrowcast.tile.ColumnProducts.MAX_WORDS;
import static io.github.narrowcast.tile.ColumnProducts.PITCH;
import static io.github.narrowcast.tile.ColumnProducts.ROW_GRANULE;
import static io.github.narrowcast.tile.ColumnProducts.SCALES_BEFORE;
import static io.github.narrowcast.tile.ColumnProducts.ZEROS_BEFORE;
import static java.util.Objects.requireNonNull;

import io.github.narrowcast.DType;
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

  /** With sides by column, the loop for the last few rows, which are decoded first. */
  private final @Nullable ColumnProducts lastRows;

  private FloatColumnStream(
      ColumnProducts products, Slot w, @Nullable ColumnProducts lastRows, int block) {
    super(
        products,
        w.dtype,
        1,
        w.decoded && lastRows == null ? ZEROS_BEFORE : 0,
        lastRows == null ? 0 : 2);
    byRow = xAt > 0;
    this.lastRows = lastRows;
    this.block = block;
  }

  /** The stream for w, or null if its values take more than the loops do. */
  static @Nullable FloatColumnStream of(Accelerator accelerator, Plan plan, Slot w) {
    if (plan.integerSum || w.format != null || w.quantized || !RowLayout.Floats.takes(w.dtype)) {
      return null;
    }
    ColumnProducts plain = accelerator.columnProducts(new RowLayout.Floats(w.dtype, null));
    int alongN = plan.sharing(w, plan.freeAxes(w));
    int alongK = plan.sharing(w, plan.reducedAxes);
    if (alongN % plain.granule() == 0) {
      ColumnProducts products = w.decoded ? requireNonNull(plain.scaledRows()) : plain;
      return new FloatColumnStream(products, w, null, alongN);
    }
    if (alongK % (plan.partner(w).quantized ? Ggml.BLOCK : ROW_GRANULE) == 0) {
      ColumnProducts floats = accelerator.columnProducts(new RowLayout.Floats(DType.F32, null));
      return new FloatColumnStream(requireNonNull(plain.scaledColumns()), w, floats, alongK);
    }
    return null;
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
    return !byRow && block > 0 ? within(block) : super.depth(grid);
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
    } else if (lastRows != null) {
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
    int whole = lastRows == null ? step.depth : step.depth & -ROW_GRANULE;
    multiply(worker, step.rows, whole);
    if (lastRows != null && whole < step.depth) {
      multiplyDecoded(worker, step, lastRows, whole);
    }
  }

  /** Rows of zeros would not do as padding: under a column's sides, they may be infinite. */
  private void multiplyDecoded(Worker worker, Step step, ColumnProducts loop, int from) {
    Grid grid = worker.grid;
    int rows = step.depth - from;
    int width = Axes.roundUp(step.columns, loop.granule());
    float[] w = worker.wBlock.floats(ROW_GRANULE * width);
    worker
        .w()
        .read(grid.kAxis, step.k + from, rows, grid.nAxis, step.column, step.columns, w, 0, width);
    RUNS.fill(w, rows * width, (ROW_GRANULE - rows) * width, 0);
    loop.multiply(
        worker.xBlock.floats(0),
        xAt + from,
        step.rows,
        w,
        0,
        (long) width * Float.BYTES,
        ROW_GRANULE,
        width,
        worker.sums.floats(0),
        worker.kept.at,
        step.pitch);
  }
}
