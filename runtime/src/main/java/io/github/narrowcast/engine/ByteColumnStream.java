package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;
import static io.github.narrowcast.tile.ColumnProducts.COLUMN_GRANULE;
import static io.github.narrowcast.tile.ColumnProducts.PITCH;
import static io.github.narrowcast.tile.ColumnProducts.ROW_GRANULE;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.ColumnProducts;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Moments;
import io.github.narrowcast.tile.RowProducts;
import java.util.Arrays;

/**
 * Streams rows of bytes that lie along n through an accelerator. Zero points are taken out as in
 * {@link BytePanels}; a last vector of ones gives the sums of w for that.
 */
final class ByteColumnStream extends Streaming {
  private static final float ONES = Float.intBitsToFloat(0x01010101);

  private final RowLayout.Bytes layout;
  private final ColumnProducts products;

  ByteColumnStream(Accelerator accelerator, Slot x, Slot w) {
    layout = new RowLayout.Bytes(w.dtype, x.dtype == DType.U8, Moments.PRODUCTS);
    products = accelerator.columnProducts(layout);
  }

  @Override
  public int maxRows(Grid grid) {
    return products.fewVectors();
  }

  @Override
  public long cost(long rows) {
    return Math.ceilDiv(rows, 2);
  }

  @Override
  int depth(Grid grid) {
    return ColumnProducts.MAX_DEPTH;
  }

  @Override
  void accumulate(Worker worker, Step step) {
    Grid grid = worker.grid;
    Operand w = worker.w();
    boolean xHasZero = worker.x().zero.present;
    int vectors = step.rows + (xHasZero ? 1 : 0);
    float[] x = worker.xBlock.floats(vectors * PITCH);
    for (int r = 0; r < step.rows; r++) {
      prepare(worker, r, x);
    }
    float[] sums = worker.sums.floats(0);
    int wSums = step.rows * step.pitch;
    if (xHasZero) {
      int words = Math.ceilDiv(step.depth, 4);
      RUNS.fill(x, step.rows * PITCH, Axes.roundUp(words, ROW_GRANULE), ONES);
      RUNS.fill(sums, wSums, step.pitch, 0);
    }

    long first = w.data.index(grid.kAxis, step.k, grid.nAxis, step.column);
    boolean inPlace = step.columns >= COLUMN_GRANULE && w.data.isDirect(true, first, 1);
    int depth = inPlace ? step.depth & -ROW_GRANULE : 0;
    if (depth > 0) {
      multiplyInPlace(worker, vectors, first, depth);
    }
    multiplyCopy(worker, vectors, depth);

    if (xHasZero || w.zero.present || layout.lift() != 0) {
      worker.kept.locate(sums, 0, step.pitch);
      ZeroPoints.removeZeros(worker, worker.kept, 0, step.columns, sums, wSums, -layout.lift());
    }
  }

  /** Lays out a row of x, and notes its zero point and its sum without that. */
  private void prepare(Worker worker, int r, float[] x) {
    Step step = worker.step;
    Grid grid = worker.grid;
    byte[] codes = bytesOfX(worker, r, 0);
    ByteRuns.toWords(codes, 0, 0, x, r * PITCH, Axes.roundUp(step.depth, ROW_GRANULE) / 4);
    int sum = ByteRuns.sum(codes, step.depth, layout.unsignedX());
    int zero = worker.x().zeroOf(grid.mAxis, step.row + r);
    worker.rowTerms[2 * r] = zero;
    worker.rowTerms[2 * r + 1] = sum - step.depth * zero;
  }

  private void multiplyInPlace(Worker worker, int vectors, long first, int depth) {
    Step step = worker.step;
    float[] sums = worker.sums.floats(0);
    int whole = step.columns & -COLUMN_GRANULE;
    // The sums of a strip stay in the first-level cache.
    int strip = Math.max(256, 4096 / step.rows & -COLUMN_GRANULE);
    for (int j = 0; j < whole; j += strip) {
      multiplyStrip(
          worker, vectors, first + j, depth, Math.min(strip, whole - j), sums, j, step.pitch);
    }
    int rest = step.columns - whole;
    if (rest > 0) {
      // The last strip overlaps the one before, so its sums are made apart.
      float[] last = worker.slab.floats(vectors * COLUMN_GRANULE);
      RUNS.fill(last, 0, vectors * COLUMN_GRANULE, 0);
      multiplyStrip(
          worker,
          vectors,
          first + step.columns - COLUMN_GRANULE,
          depth,
          COLUMN_GRANULE,
          last,
          0,
          COLUMN_GRANULE);
      for (int v = 0; v < vectors; v++) {
        ZeroPoints.addInts(
            last, (v + 1) * COLUMN_GRANULE - rest, 0, sums, v * step.pitch + whole, rest);
      }
    }
  }

  private void multiplyStrip(
      Worker worker,
      int vectors,
      long first,
      int depth,
      int columns,
      float[] sums,
      int at,
      int pitch) {
    Binding w = worker.w().data.binding;
    long stride = w.strides[worker.grid.kAxis];
    int most = RowProducts.MAX_BYTES / columns & -ROW_GRANULE;
    for (int k = 0; k < depth; k += most) {
      products.multiply(
          worker.xBlock.floats(0),
          k / 4,
          vectors,
          w.memory,
          first + k * stride,
          stride,
          Math.min(most, depth - k),
          columns,
          sums,
          at,
          pitch);
    }
  }

  /** Takes the rows from {@code from} on through a copy, whose padding adds nothing. */
  private void multiplyCopy(Worker worker, int vectors, int from) {
    Step step = worker.step;
    Grid grid = worker.grid;
    int width = Axes.roundUp(step.columns, COLUMN_GRANULE);
    int most = Math.max(ROW_GRANULE, CACHED / width & -ROW_GRANULE);
    byte[] copy = worker.wBlock.bytes(most * width);
    for (int k = from; k < step.depth; k += most) {
      int rows = Math.min(most, step.depth - k);
      int depth = Axes.roundUp(rows, ROW_GRANULE);
      Arrays.fill(copy, 0, depth * width, (byte) -layout.lift());
      worker
          .w()
          .readBytes(
              grid.kAxis, step.k + k, rows, grid.nAxis, step.column, step.columns, copy, width, 0);
      products.multiply(
          worker.xBlock.floats(0),
          k / 4,
          vectors,
          copy,
          0,
          width,
          depth,
          width,
          worker.sums.floats(0),
          0,
          step.pitch);
    }
  }
}
