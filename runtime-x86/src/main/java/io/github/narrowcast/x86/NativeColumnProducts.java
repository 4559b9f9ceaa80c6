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

  /** The bytes in an element of a row, and the terms in a word of x. */
  private final int unit;

  private final int terms;

  NativeColumnProducts(Target target, RowLayout layout) {
    unit = (int) layout.storage().byteSize(layout.storage().blockLength());
    if (layout instanceof RowLayout.Bytes bytes && bytes.storage().bits() == Byte.SIZE) {
      terms = Integer.BYTES;
      fewVectors = target.isWide() ? 40 : target.hasVnni() ? 16 : 8;
      single = new Routine(target, simd -> new ByteColumnsLoop(simd, bytes, 8).write());
      several = new Routine(target, simd -> new ByteColumnsLoop(simd, bytes, ROW_GRANULE).write());
    } else if (layout instanceof RowLayout.Floats floats && unit > 1 && floats.metric() == null) {
      terms = 1;
      fewVectors = target.isWide() ? 48 : 16;
      single = new Routine(target, simd -> new FloatColumnsLoop(simd, floats.storage()).write());
      several = single;
    } else {
      throw new IllegalArgumentException("layout is " + layout + ", which has no column loop");
    }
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
    Checks.multiple("depth", depth, ROW_GRANULE, MAX_WORDS * terms);
    Checks.multiple("columns", columns, COLUMN_GRANULE, RowProducts.MAX_BYTES / (depth * unit));
    Checks.count("pitch", pitch, 0, Integer.MAX_VALUE);
    long length = NativeCall.byteSize(memory);
    Checks.span("stride", stride, 0, length / (depth - 1));
    Checks.span("memory", start, (depth - 1) * stride + (long) columns * unit, length);
    Checks.span("x", xAt, (vectors - 1L) * PITCH + depth / terms, x.length);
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
