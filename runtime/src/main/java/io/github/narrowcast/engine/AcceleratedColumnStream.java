package io.github.narrowcast.engine;

import static io.github.narrowcast.tile.ColumnProducts.COLUMN_GRANULE;
import static io.github.narrowcast.tile.ColumnProducts.PADDING;
import static io.github.narrowcast.tile.ColumnProducts.ROW_GRANULE;
import static java.util.Objects.requireNonNull;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.ColumnProducts;
import io.github.narrowcast.tile.RowProducts;

/**
 * Streams w through an accelerator's loops in which a lane is a column: rows that lie along n, or
 * short ones along k. A subclass lays x out.
 */
abstract class AcceleratedColumnStream extends Streaming {
  private final ColumnProducts products;
  private final int termsPerWord;

  private final int bits;

  /** The rows before the sums, in which each column has a side. */
  private final int sideRows;

  /** Where the first vector starts in the worker's block of x. */
  final int xAt;

  AcceleratedColumnStream(
      ColumnProducts products, DType dtype, int termsPerWord, int xAt, int sideRows) {
    this.products = products;
    this.termsPerWord = termsPerWord;
    this.xAt = xAt;
    this.sideRows = sideRows;
    bits = dtype.bits();
  }

  @Override
  public final int maxRows(Grid grid) {
    return products.fewVectors();
  }

  @Override
  public final long cost(long rows) {
    return Math.ceilDiv(rows, 2);
  }

  @Override
  int depth(Grid grid) {
    return ColumnProducts.MAX_WORDS * termsPerWord;
  }

  /** A cache line to spare keeps the rows of sums in different sets. */
  @Override
  final int pitch(int columns) {
    return Axes.roundUp(columns, COLUMN_GRANULE) + 16;
  }

  /** The loops load and store the sums again and again, which is fastest on whole cache lines. */
  @Override
  final int sumsStart(Worker worker, float[] sums) {
    worker.kept.locate(
        sums, worker.lineStart(sums) + sideRows * worker.step.pitch, worker.step.pitch);
    return worker.kept.at;
  }

  /** Whether rows along k are read where they lie. A vector is kept spare for sums of w. */
  final boolean transposes(Grid grid) {
    ColumnProducts loops = products.transposed();
    return loops != null
        && grid.k >= loops.minDepth()
        && grid.k <= loops.maxDepth()
        && grid.m < loops.fewVectors();
  }

  private long bytes(long elements) {
    return elements * bits / Byte.SIZE;
  }

  private static boolean liesAlongN(Worker worker) {
    return worker.w().stride(worker.grid.nAxis) == 1;
  }

  private ColumnProducts loops(Worker worker) {
    return liesAlongN(worker) ? products : requireNonNull(products.transposed());
  }

  /** Adds the terms of the step to a row of sums for each vector in the worker's block of x. */
  final void multiply(Worker worker, int vectors) {
    Grid grid = worker.grid;
    Step step = worker.step;
    Cursor w = worker.w().data;
    long first = w.index(grid.kAxis, step.k, grid.nAxis, step.column);
    long parity = first | worker.w().stride(grid.kAxis) | step.columns;
    int depth = w.isDirect(true, parity, 1) ? depthInPlace(worker) : 0;
    if (depth > 0) {
      multiplyInPlace(worker, vectors, first, depth);
    }
    multiplyCopy(worker, vectors, first, depth);
  }

  /** The terms that the loops read where they lie. */
  private int depthInPlace(Worker worker) {
    if (!liesAlongN(worker)) {
      return worker.step.depth;
    }
    int granule = products.granule();
    return worker.w().depthThatReaches(worker.grid.n < granule ? granule : 0) & -ROW_GRANULE;
  }

  private void multiplyInPlace(Worker worker, int vectors, long first, int depth) {
    Step step = worker.step;
    float[] sums = worker.sums.floats(0);
    long across = worker.w().stride(worker.grid.nAxis);
    int granule = loops(worker).granule();
    int whole = worker.grid.n < granule ? granule : step.columns & -granule;
    // The sums of a strip stay in the first-level cache.
    int strip = Math.max(128, 4096 / step.rows & -COLUMN_GRANULE);
    for (int j = 0; j < whole; j += strip) {
      multiplyStrip(
          worker,
          vectors,
          first + j * across,
          depth,
          Math.min(strip, whole - j),
          sums,
          worker.kept.index(0, j),
          step.pitch);
    }
    int rest = step.columns - whole;
    if (rest > 0) {
      // The last strip overlaps the one before, so its sums are made apart.
      long from = first + (step.columns - granule) * across;
      float[] last = worker.slab.floats((sideRows + vectors) * granule);
      int at = sideRows * granule;
      for (int v = -sideRows; v < vectors; v++) {
        int to = at + (v + 1) * granule - rest;
        System.arraycopy(sums, worker.kept.index(v, whole), last, to, rest);
      }
      multiplyStrip(worker, vectors, from, depth, granule, last, at, granule);
      for (int v = 0; v < vectors; v++) {
        int to = worker.kept.index(v, whole);
        System.arraycopy(last, at + (v + 1) * granule - rest, sums, to, rest);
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
    long along = bytes(w.strides[worker.grid.kAxis]);
    boolean alongN = liesAlongN(worker);
    ColumnProducts loops = loops(worker);
    int most = RowProducts.MAX_BYTES / (int) bytes(columns) & -PADDING;
    for (int k = 0; k < depth; k += most) {
      loops.multiply(
          worker.xBlock.floats(0),
          xAt + k / termsPerWord,
          vectors,
          w.memory,
          bytes(first) + k * along,
          alongN ? along : bytes(w.strides[worker.grid.nAxis]),
          Math.min(most, depth - k),
          columns,
          sums,
          at,
          pitch);
    }
  }

  /** Takes the step's other rows through a copy, which is padded to whole granules. */
  private void multiplyCopy(Worker worker, int vectors, long first, int from) {
    Step step = worker.step;
    Binding w = worker.w().data.binding;
    int width = Axes.roundUp(step.columns, products.granule());
    int most = Math.max(ROW_GRANULE, CACHED / width & -ROW_GRANULE);
    for (int k = from; k < step.depth; k += most) {
      int rows = Math.min(most, step.depth - k);
      int depth = Axes.roundUp(rows, ROW_GRANULE);
      Object copy = worker.wBlock.array(w.slot.dtype, depth * width);
      Elements.clear(copy, 0, depth * width);
      for (int r = 0; r < rows; r++) {
        long index = first + (k + r) * w.strides[worker.grid.kAxis];
        Elements.gather(w, index, w.strides[worker.grid.nAxis], step.columns, copy, r * width);
      }
      products.multiply(
          worker.xBlock.floats(0),
          xAt + k / termsPerWord,
          vectors,
          copy,
          0,
          bytes(width),
          depth,
          width,
          worker.sums.floats(0),
          worker.kept.at,
          step.pitch);
    }
  }
}
