package io.github.narrowcast.x86;

import io.github.narrowcast.tile.ColumnProducts;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.x86.FloatColumnsLoop.Scales;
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

  /** The bits in an element of a row, and the terms in a word of x. */
  private final int bits;

  private final int terms;

  private final boolean isTransposed;
  private final Scales scales;
  private final @Nullable NativeColumnProducts transposed;
  private final @Nullable NativeColumnProducts scaledRows;
  private final @Nullable NativeColumnProducts scaledColumns;

  /** The transposed products. */
  private NativeColumnProducts(Routine routine, int maxVectors, int minDepth, int maxDepth) {
    single = routine;
    several = routine;
    fewVectors = maxVectors;
    granule = COLUMN_GRANULE;
    this.minDepth = minDepth;
    this.maxDepth = maxDepth;
    bits = Byte.SIZE;
    terms = Integer.BYTES;
    isTransposed = true;
    scales = Scales.NONE;
    transposed = null;
    scaledRows = null;
    scaledColumns = null;
  }

  NativeColumnProducts(Target target, RowLayout layout) {
    this(target, layout, Scales.NONE);
  }

  private NativeColumnProducts(Target target, RowLayout layout, Scales scales) {
    this.scales = scales;
    isTransposed = false;
    bits = (int) layout.storage().byteSize((long) Byte.SIZE * layout.storage().blockLength());
    if (layout instanceof RowLayout.Bytes bytes
        && bytes.storage().bits() == Byte.SIZE
        && bytes.span() == RowLayout.Span.FULL) {
      terms = Integer.BYTES;
      fewVectors = target.isWide() ? 40 : target.hasVnni() ? 16 : 7;
      single =
          new Routine(target, simd -> new ByteColumnsLoop(simd, bytes, /* single= */ true).write());
      several =
          new Routine(
              target, simd -> new ByteColumnsLoop(simd, bytes, /* single= */ false).write());
      granule = target.vectorBytes();
      transposed = shortRows(target, bytes);
    } else if (layout instanceof RowLayout.Ints ints && bits <= Short.SIZE) {
      terms = 2;
      // The tiles for bytes are faster than that for ints.
      fewVectors = bits <= Byte.SIZE ? 8 : target.isWide() ? 16 : 48;
      single = new Routine(target.narrowed(), simd -> new IntColumnsLoop(simd, ints).write());
      several = single;
      granule = IntColumnsLoop.STEP;
      transposed = null;
    } else if (layout instanceof RowLayout.Floats floats
        && FloatTerms.squares(floats.metric()) == 0
        && !floats.hasScales()) {
      terms = 1;
      // Panels take longer to fill from bytes.
      fewVectors = target.isWide() || bits <= Byte.SIZE || scales != Scales.NONE ? 48 : 16;
      single = new Routine(target, simd -> new FloatColumnsLoop(simd, floats, scales).write());
      several = single;
      granule = FloatColumnsLoop.PARTS * target.vectorWords();
      transposed = null;
    } else {
      throw new IllegalArgumentException("layout is " + layout + ", which has no column loop");
    }
    boolean hasScaled = layout instanceof RowLayout.Floats && scales == Scales.NONE;
    scaledRows = hasScaled ? new NativeColumnProducts(target, layout, Scales.BY_ROW) : null;
    scaledColumns = hasScaled ? new NativeColumnProducts(target, layout, Scales.BY_COLUMN) : null;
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
  public @Nullable NativeColumnProducts scaledRows() {
    return scaledRows;
  }

  @Override
  public @Nullable NativeColumnProducts scaledColumns() {
    return scaledColumns;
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
    Checks.multiple(
        "columns", columns, granule, RowProducts.MAX_BYTES * Byte.SIZE / (depth * bits));
    Checks.count("pitch", pitch, vectors == 1 ? 0 : columns, Integer.MAX_VALUE);
    long bytes = (long) (isTransposed ? depth : columns) * bits / Byte.SIZE;
    Checks.rows(memory, start, stride, isTransposed ? columns : depth, bytes);
    int padded = isTransposed ? depth + (-depth & (PADDING - 1)) : depth;
    Checks.span("x", xAt, (vectors - 1L) * PITCH + padded / terms, x.length);
    if (scales == Scales.BY_ROW) {
      Checks.span("x", xAt - ZEROS_BEFORE, 0, x.length);
    } else if (scales == Scales.BY_COLUMN) {
      Checks.span("sums", at - 2L * pitch, 0, sums.length);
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
