package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.MAX_BYTES;

import io.github.narrowcast.tile.PanelLoops;

/** Checks the arguments of the loops that fill panels, and calls their routines. */
final class NativePanelLoops implements PanelLoops {
  private static final long WORD = Float.BYTES;

  /** By the elements past a row's last whole word. */
  final Routine[] transposing;

  final Routine spreading;
  final Routine copying;

  private final Source source;
  private final int tileWidth;
  private final int columnGranule;

  NativePanelLoops(Target target, Source source) {
    this.source = source;
    tileWidth = TileLoop.columns(target);
    columnGranule = SpreadLoop.step(target, source);
    spreading = new Routine(target, simd -> new SpreadLoop(simd, source).write());
    copying = new Routine(target, simd -> CopyLoop.write(simd, source));
    transposing = new Routine[source.terms()];
    for (int i = 0; i < transposing.length; i++) {
      int rest = i;
      transposing[i] = new Routine(target, simd -> new TransposeLoop(simd, source, rest).write());
    }
  }

  @Override
  public void transpose(
      Object memory,
      long start,
      long stride,
      int rows,
      int depth,
      float[] to,
      int toAt,
      int width) {
    int unit = source.unit();
    Checks.count("depth", depth, source == Source.WORDS ? 1 : LEAST_BYTES / unit, MAX_BYTES);
    Checks.multiple("width", width, GRANULE, Integer.MAX_VALUE);
    Checks.multiple("rows", rows, GRANULE, MAX_BYTES / (depth * unit));
    Checks.rows(memory, start, stride, rows, Math.max(depth * unit, LEAST_BYTES));
    long words = Math.ceilDiv(depth, source.terms());
    int last = rows - 1;
    Checks.span("to", toAt, ((last / width + 1) * words - 1) * width + last % width + 1, to.length);
    NativeCall.three(
        transposing[depth % source.terms()].address(),
        start,
        stride,
        toAt * WORD,
        width * WORD,
        depth / source.terms(),
        rows,
        to,
        to,
        memory);
  }

  @Override
  public void copy(Object memory, long start, long stride, int rows, int depth, float[] to) {
    int unit = source.unit();
    Checks.count("depth", depth, LEAST_BYTES / unit, MAX_BYTES);
    Checks.multiple("depth", depth, source.terms(), MAX_BYTES);
    Checks.count("rows", rows, 1, MAX_BYTES / (depth * unit));
    Checks.rows(memory, start, stride, rows, (long) depth * unit);
    long words = depth / source.terms();
    Checks.span("to", 0, rows * words, to.length);
    NativeCall.three(copying.address(), start, stride, rows, words, 0, 0, to, to, memory);
  }

  @Override
  public int columnGranule() {
    return columnGranule;
  }

  @Override
  public void spread(
      Object memory,
      long start,
      long stride,
      int rows,
      int columns,
      float[] to,
      int toAt,
      int panelWords) {
    Checks.multiple("columns", columns, columnGranule, MAX_BYTES);
    int bytes = columns * source.unit();
    Checks.multiple("rows", rows, GRANULE, MAX_BYTES / bytes);
    Checks.rows(memory, start, stride, rows, bytes);
    int filled = rows / source.terms() * tileWidth;
    Checks.count("panelWords", panelWords, filled, Integer.MAX_VALUE);
    Checks.span("to", toAt, (columns / tileWidth - 1L) * panelWords + filled, to.length);
    long counts = ColumnsLoop.counts(columns, rows, 0);
    NativeCall.three(
        spreading.address(),
        toAt * WORD,
        start,
        stride,
        0,
        panelWords * WORD,
        counts,
        to,
        to,
        memory);
  }
}
