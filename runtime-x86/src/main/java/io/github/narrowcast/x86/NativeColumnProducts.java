package io.github.narrowcast.x86;

import io.github.narrowcast.DType;
import io.github.narrowcast.Metric;
import io.github.narrowcast.tile.ColumnProducts;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowProducts;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of column products and calls their routine. */
final class NativeColumnProducts implements ColumnProducts {
  private static final long WORD = Float.BYTES;

  /** For one vector, memory binds, and the cache follows fewer rows at a time better. */
  final Routine single;

  final Routine several;
  private final int fewVectors;
  private final int granule;
  private final int minDepth;
  private final int maxDepth;

  /** The bytes in an element of a row, and the terms in a word of x. */
  private final int unit;

  private final int terms;

  private final boolean isTransposed;
  private final boolean isScaled;
  private final @Nullable NativeColumnProducts transposed;
  private final @Nullable NativeColumnProducts scaled;

  /** The transposed products. */
  private NativeColumnProducts(Routine routine, int maxVectors, int minDepth, int maxDepth) {
    single = routine;
    several = routine;
    fewVectors = maxVectors;
    granule = COLUMN_GRANULE;
    this.minDepth = minDepth;
    this.maxDepth = maxDepth;
    unit = Byte.BYTES;
    terms = Integer.BYTES;
    isTransposed = true;
    isScaled = false;
    transposed = null;
    scaled = null;
  }

  NativeColumnProducts(Target target, RowLayout layout) {
    this(target, layout, /* isScaled= */ false);
  }

  private NativeColumnProducts(Target target, RowLayout layout, boolean isScaled) {
    this.isScaled = isScaled;
    isTransposed = false;
    unit = (int) layout.storage().byteSize(layout.storage().blockLength());
    if (layout instanceof RowLayout.Bytes bytes && bytes.storage().bits() == Byte.SIZE) {
      terms = Integer.BYTES;
      fewVectors = target.isWide() ? 40 : target.hasVnni() ? 16 : 7;
      single =
          new Routine(target, simd -> new ByteColumnsLoop(simd, bytes, /* single= */ true).write());
      several =
          new Routine(
              target, simd -> new ByteColumnsLoop(simd, bytes, /* single= */ false).write());
      granule = target.vectorBytes();
      transposed = shortRows(target, bytes);
      scaled = null;
    } else if (layout instanceof RowLayout.Floats(DType dtype, Metric metric, int group, _)
        && dtype.bits() >= Byte.SIZE
        && metric == null
        && group == 0) {
      terms = 1;
      // Panels take longer to fill from bytes.
      fewVectors = target.isWide() ? 48 : unit == 1 || isScaled ? 32 : 16;
      single = new Routine(target, simd -> new FloatColumnsLoop(simd, dtype, isScaled).write());
      several = single;
      granule = FloatColumnsLoop.PARTS * target.vectorWords();
      transposed = null;
      scaled = isScaled ? null : new NativeColumnProducts(target, layout, /* isScaled= */ true);
    } else {
      throw new IllegalArgumentException("layout is " + layout + ", which has no column loop");
    }
    minDepth = ROW_GRANULE;
    maxDepth = MAX_WORDS * terms;
  }

  private static @Nullable NativeColumnProducts shortRows(Target target, RowLayout.Bytes bytes) {
    return switch (target.level()) {
      case AVX2 ->
          new NativeColumnProducts(
              new Routine(target, simd -> new NarrowShortRowsLoop(simd, bytes).write()),
              NarrowShortRowsLoop.MAX_VECTORS,
              NarrowShortRowsLoop.STEP,
              NarrowShortRowsLoop.MAX_DEPTH);
      case AVX_VNNI -> null;
      default ->
          new NativeColumnProducts(
              new Routine(target, simd -> new ShortRowsLoop(simd, bytes).write()),
              MAX_VECTORS,
              1,
              MAX_WORDS * Integer.BYTES);
    };
  }

  @Override
  public int fewVectors() {
    return fewVectors;
  }

  @Override
  public int granule() {
    return granule;
  }

  @Override
  public int minDepth() {
    return minDepth;
  }

  @Override
  public int maxDepth() {
    return maxDepth;
  }

  @Override
  public @Nullable NativeColumnProducts transposed() {
    return transposed;
  }

  @Override
  public @Nullable NativeColumnProducts scaled() {
    return scaled;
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
    Checks.count("vectors", vectors, 1, isTransposed ? fewVectors : MAX_VECTORS);
    Checks.multiple("depth", depth, isTransposed ? 1 : ROW_GRANULE, maxDepth);
    Checks.count("depth", depth, minDepth, maxDepth);
    Checks.multiple("columns", columns, granule, RowProducts.MAX_BYTES / (depth * unit));
    Checks.count("pitch", pitch, vectors == 1 ? 0 : columns, Integer.MAX_VALUE);
    long bytes = (long) (isTransposed ? depth : columns) * unit;
    Checks.rows(memory, start, stride, isTransposed ? columns : depth, bytes);
    int padded = isTransposed ? depth + (-depth & (PADDING - 1)) : depth;
    Checks.span("x", xAt, (vectors - 1L) * PITCH + padded / terms, x.length);
    if (isScaled) {
      Checks.span("x", xAt - ZEROS_BEFORE, 0, x.length);
    }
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
