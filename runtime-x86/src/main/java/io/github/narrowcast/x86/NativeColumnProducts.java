package io.github.narrowcast.x86;

import io.github.narrowcast.tile.ColumnProducts;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowProducts;

/** Checks the arguments of column products and calls their routine. */
final class NativeColumnProducts implements ColumnProducts {
  private static final long WORD = Float.BYTES;

  /** For one vector, memory binds, and the cache follows fewer rows at a time better. */
  final Routine single;

  final Routine several;
  private final int fewVectors;

  NativeColumnProducts(Target target, RowLayout.Bytes layout) {
    fewVectors = target.isWide() ? 40 : target.hasVnni() ? 16 : 8;
    single = new Routine(target, simd -> new ColumnsLoop(simd, layout, 8).write());
    several = new Routine(target, simd -> new ColumnsLoop(simd, layout, ROW_GRANULE).write());
  }

  @Override
  public int fewVectors() {
    return fewVectors;
  }

  @Override
  public void multiply(
      float[] x,
      int xAt,
      int vectors,
      Object memory,
      long start,
      long stride,
      int depth,
      int columns,
      float[] sums,
      int at,
      int pitch) {
    Checks.count("vectors", vectors, 1, MAX_VECTORS);
    Checks.multiple("depth", depth, ROW_GRANULE, MAX_DEPTH);
    Checks.multiple("columns", columns, COLUMN_GRANULE, RowProducts.MAX_BYTES / depth);
    Checks.count("pitch", pitch, 0, Integer.MAX_VALUE);
    long length = NativeCall.byteSize(memory);
    Checks.span("stride", stride, 0, length / (depth - 1));
    Checks.span("memory", start, (depth - 1) * stride + columns, length);
    Checks.span("x", xAt, (vectors - 1L) * PITCH + depth / WORD, x.length);
    Checks.span("sums", at, (vectors - 1L) * pitch + columns, sums.length);
    long counts = ColumnsLoop.counts(columns, depth, vectors);
    NativeCall.three(
        (vectors == 1 ? single : several).address(),
        xAt * WORD,
        start,
        stride,
        at * WORD,
        pitch * WORD,
        counts,
        x,
        sums,
        memory);
  }
}
