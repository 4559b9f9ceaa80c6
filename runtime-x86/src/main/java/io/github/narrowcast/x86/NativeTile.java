package io.github.narrowcast.x86;

import io.github.narrowcast.tile.ScaledLayout;
import io.github.narrowcast.tile.Tile;
import io.github.narrowcast.tile.Word;
import org.jspecify.annotations.Nullable;

/** A tile with one routine for each row count, with and without adding to C. */
final class NativeTile implements Tile {
  /** The most words of B that one call reads, since the collector waits while it runs. */
  private static final int WORDS_PER_CALL = 1 << 18;

  private static final long WORD = Float.BYTES;

  private interface Writer {
    void write(Simd simd, int rows, int vectors, boolean add);
  }

  private final int maxRows;
  private final int columns;

  // The words in one step: of a row of A, and of the whole panel.
  private final int aStep;
  private final int bStep;

  // The most steps in a call: over all its panels, and in each.
  private final int stepsPerCall;
  private final int maxSteps;
  private final Routine[] routines;

  /** The tile that computes one vector less of each panel, and the columns that it reaches. */
  private final @Nullable NativeTile narrower;

  private final int narrowerColumns;

  private NativeTile(
      Target target,
      int maxRows,
      int maxSteps,
      int vectors,
      int aWords,
      int bWords,
      Writer writer) {
    narrower =
        vectors == 1
            ? null
            : new NativeTile(target, maxRows, maxSteps, vectors - 1, aWords, bWords, writer);
    narrowerColumns = (vectors - 1) * target.vectorWords();
    this.maxRows = maxRows;
    columns = TileLoop.columns(target);
    aStep = aWords;
    bStep = bWords * columns;
    stepsPerCall = WORDS_PER_CALL / bStep;
    this.maxSteps = Math.min(maxSteps, stepsPerCall);
    routines = new Routine[2 * maxRows];
    for (int i = 0; i < routines.length; i++) {
      int rows = i / 2 + 1;
      boolean add = i % 2 == 1;
      routines[i] = new Routine(target, simd -> writer.write(simd, rows, vectors, add));
    }
  }

  static NativeTile dot(Target target, Word word) {
    boolean widens = word == Word.BYTES && !target.hasVnni();
    return new NativeTile(
        target,
        DotTileLoop.MAX_ROWS,
        widens ? WideningTileLoop.MAX_STEPS : DotTileLoop.maxSteps(target, word),
        TileLoop.vectors(target),
        1,
        1,
        (simd, rows, vectors, add) ->
            (widens
                    ? new WideningTileLoop(simd, rows, vectors, add)
                    : new DotTileLoop(simd, word, rows, vectors, add))
                .write());
  }

  static NativeTile scaled(Target target, ScaledLayout layout) {
    return new NativeTile(
        target,
        ScaledTileLoop.maxRows(target, layout),
        Integer.MAX_VALUE,
        TileLoop.vectors(target),
        layout.aWords(),
        layout.bWords(),
        (simd, rows, vectors, add) -> new ScaledTileLoop(simd, layout, rows, vectors, add).write());
  }

  Routine routine(int rows, boolean add) {
    return routines[2 * (rows - 1) + (add ? 1 : 0)];
  }

  @Override
  public int rows() {
    return maxRows;
  }

  @Override
  public int columns() {
    return columns;
  }

  @Override
  public int rowGranule() {
    return 1;
  }

  @Override
  public boolean takesInts() {
    return true;
  }

  @Override
  public NativeTile edge(int columns) {
    return narrower != null && columns <= narrowerColumns ? narrower.edge(columns) : this;
  }

  @Override
  public void multiply(
      float[] a,
      int aAt,
      int aStride,
      float[] b,
      int bAt,
      Object c,
      int cAt,
      int cStride,
      int rows,
      int steps,
      boolean add) {
    multiplyPanels(a, aAt, aStride, b, bAt, 0, 1, c, cAt, cStride, rows, steps, add);
  }

  @Override
  public void multiplyPanels(
      float[] a,
      int aAt,
      int aStride,
      float[] b,
      int bAt,
      int bStride,
      int panels,
      Object c,
      int cAt,
      int cStride,
      int rows,
      int steps,
      boolean add) {
    Checks.count("rows", rows, 1, maxRows);
    Checks.count("steps", steps, 1, Integer.MAX_VALUE);
    Checks.count("panels", panels, 1, Integer.MAX_VALUE);
    Checks.count("aStride", aStride, 0, Integer.MAX_VALUE);
    Checks.count("bStride", bStride, 0, Integer.MAX_VALUE);
    Checks.count("cStride", cStride, 0, Integer.MAX_VALUE);
    Checks.span("a", aAt, (rows - 1L) * aStride + (long) steps * aStep, a.length);
    Checks.span("b", bAt, (panels - 1L) * bStride + (long) steps * bStep, b.length);
    Checks.span(
        "c", cAt, (rows - 1L) * cStride + (long) panels * columns, NativeCall.byteSize(c) / WORD);
    int together =
        (long) panels * steps <= stepsPerCall ? panels : Math.max(1, stepsPerCall / steps);
    for (long p = 0; p < panels; p += together) {
      for (long done = 0; done < steps; done += maxSteps) {
        NativeCall.three(
            routine(rows, add || done > 0).address(),
            (aAt + done * aStep) * WORD,
            aStride * WORD,
            (bAt + p * bStride + done * bStep) * WORD,
            (cAt + p * columns) * WORD,
            cStride * WORD,
            TileLoop.counts(
                Math.min(steps - done, maxSteps), Math.min(panels - p, together), bStride),
            a,
            b,
            c);
      }
    }
  }
}
