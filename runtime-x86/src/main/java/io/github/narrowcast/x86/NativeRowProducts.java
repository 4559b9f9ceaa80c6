package io.github.narrowcast.x86;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Kept;
import io.github.narrowcast.tile.RowLayout.Scaled;
import io.github.narrowcast.tile.RowProducts;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of row products and calls the routine for their number of vectors. */
final class NativeRowProducts implements RowProducts {
  /** At 512 bits, longer rows do better with hints than as streams. */
  private static final int STREAMED_BYTES = 4096;

  /**
   * Shorter rows make one stream even if a batch takes neighbours, whose sums are stored at once.
   */
  private static final int SHORT_BYTES = 256;

  /** By the number of vectors, from 1. */
  final RowRoutine[] routines;

  /** For one vector, and rows that lie back to back. */
  final RowRoutine streaming;

  private final RowLayout layout;
  private final boolean keeps;
  private final @Nullable NativeRowProducts keeping;
  private final int granule;
  private final int longestStream;

  private interface Writer {
    void write(Simd simd, int vectors, boolean streams);
  }

  private NativeRowProducts(
      Target target, RowLayout layout, boolean keeps, int granule, int maxVectors, Writer writer) {
    this.keeps = keeps;
    keeping = !keeps && isWorthKeeping(layout) ? of(target, layout, /* keeps= */ true) : null;
    this.layout = layout;
    this.granule = granule;
    longestStream = target.isWide() ? STREAMED_BYTES : MAX_BYTES;
    routines = new RowRoutine[maxVectors];
    for (int i = 0; i < maxVectors; i++) {
      int vectors = i + 1;
      routines[i] = new RowRoutine(new Routine(target, simd -> writer.write(simd, vectors, false)));
    }
    boolean streams =
        layout.storage() instanceof DType
            && layout.group() == 0
            && !(keeps || layout instanceof RowLayout.Sequential || layout instanceof Kept);
    streaming =
        streams
            ? new RowRoutine(new Routine(target, simd -> writer.write(simd, 1, true)))
            : routines[0];
  }

  private static boolean isWorthKeeping(RowLayout layout) {
    boolean narrow =
        layout instanceof RowLayout.Floats floats
            && floats.metric() == null
            && floats.storage().bits() <= Byte.SIZE;
    return narrow || (layout instanceof RowLayout.FloatBlocks blocks && blocks.metric() == null);
  }

  static NativeRowProducts of(Target target, RowLayout layout) {
    return of(target, layout, /* keeps= */ false);
  }

  private static NativeRowProducts of(Target target, RowLayout layout, boolean keeps) {
    return switch (layout) {
      case RowLayout.Bytes bytes ->
          new NativeRowProducts(
              bytes.span() == RowLayout.Span.FULL ? target : target.narrowed(),
              layout,
              keeps,
              (int) bytes.storage().length(1L),
              ByteRowsLoop.maxVectors(target, bytes),
              (simd, vectors, streams) -> new ByteRowsLoop(simd, bytes, vectors).write(streams));
      case RowLayout.Ints ints when ints.distances() || ints.splits() ->
          throw new IllegalArgumentException("layout is " + layout + ", which has no row loop");
      case RowLayout.Ints ints ->
          new NativeRowProducts(
              target,
              layout,
              keeps,
              1,
              IntRowsLoop.MAX_VECTORS,
              (simd, vectors, streams) -> new IntRowsLoop(simd, ints, vectors).write(streams));
      case RowLayout.Floats floats ->
          new NativeRowProducts(
              target,
              layout,
              keeps,
              floats.storage().bits() == 4 ? 2 : 1,
              FloatRowsLoop.maxVectors(target, floats),
              (simd, vectors, streams) ->
                  new FloatRowsLoop(simd, floats, vectors, keeps).write(streams));
      case Kept kept ->
          new NativeRowProducts(
              target,
              layout,
              keeps,
              KeptRowsLoop.granule(target),
              MAX_VECTORS,
              (simd, vectors, _) -> new KeptRowsLoop(simd, kept, vectors).write());
      case RowLayout.Sequential sequential ->
          new NativeRowProducts(
              target.narrowed(),
              layout,
              keeps,
              (int) sequential.storage().length((long) SequentialRowsLoop.STEP),
              MAX_VECTORS,
              (simd, vectors, _) -> new SequentialRowsLoop(simd, sequential, vectors).write());
      case Scaled scaled ->
          new NativeRowProducts(
              target,
              layout,
              keeps,
              scaled.xGroup(),
              ScaledRowsLoop.maxVectors(target, scaled),
              (simd, vectors, _) -> new ScaledRowsLoop(simd, scaled, vectors).write());
      case RowLayout.FloatBlocks blocks ->
          new NativeRowProducts(
              target,
              layout,
              keeps,
              blocks.storage().blockLength(),
              FloatBlocksLoop.maxVectors(target, blocks),
              (simd, vectors, _) -> new FloatBlocksLoop(simd, blocks, vectors, keeps).write());
      case RowLayout.Blocks(Format format) ->
          new NativeRowProducts(
              target,
              layout,
              keeps,
              format.blockLength(),
              MAX_VECTORS,
              (simd, vectors, _) ->
                  new QuantizedBlocksLoop(simd, BlockLayout.of(format), vectors).write());
    };
  }

  @Override
  public int vectors() {
    return routines.length;
  }

  @Override
  public int granule() {
    return granule;
  }

  @Override
  public @Nullable NativeRowProducts keeping() {
    return keeping;
  }

  @Override
  public void multiply(
      float[] x,
      int xAt,
      int vectors,
      Object memory,
      long[] starts,
      long stride,
      int rows,
      int count,
      float[] sides,
      float[] results) {
    Checks.count("vectors", vectors, 1, routines.length);
    Checks.multiple("count", count, granule, layout.maxCount());
    int bytes = (int) layout.storage().byteSize(count);
    Checks.count("rows", rows, 1, Math.min(MAX_ROWS, MAX_BYTES / bytes));
    Checks.span("x", xAt, (long) vectors * PITCH, x.length);
    if (keeps) {
      Checks.count("rows", rows, 1, Kept.MAX_ROWS);
      Checks.count("count", count, 1, Kept.MAX_COUNT);
      Checks.span("x", (long) xAt - Kept.WORDS, Kept.WORDS, x.length);
    }
    Checks.span("starts", 0, MAX_ROWS, starts.length);
    Checks.span("results", 0, RESULTS, results.length);
    if (layout.group() > 0) {
      Checks.count(
          "groups",
          Math.ceilDiv(rows, 4) * 4 * Math.ceilDiv(count, layout.group()),
          1,
          RowLayout.MAX_GROUPS);
    }
    Checks.span("sides", 0, layout.sideWords(count), sides.length);

    boolean streams =
        vectors == 1 && stride == bytes && bytes >= SHORT_BYTES && bytes <= longestStream;
    (streams ? streaming : routines[vectors - 1])
        .call(x, (long) xAt * Float.BYTES, memory, starts, stride, rows, bytes, sides, results);
  }
}
