package io.github.narrowcast.engine;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.PanelLoops.Source;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.tile.Tile;
import io.github.narrowcast.tile.Word;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Panels of four bytes to a word, unsigned for x and signed for w. Shifting the operands into those
 * ranges moves their zero points, which {@link ZeroTerms} takes out of the finished sums.
 */
final class BytePanels extends WordPanels {
  private static final int WORDS = 256;
  private static final int TOP_BITS = 0x80808080;
  private static final float[] ONES = new float[WORDS];
  private static final float[] ZEROS = new float[RowProducts.PITCH];

  static {
    Arrays.fill(ONES, Float.intBitsToFloat(0x01010101));
  }

  /** The tile for {@link Word#SMALL_BYTES}, if that is faster. Operands are then looked through. */
  private final @Nullable Tile forSmall;

  private final Accelerator accelerator;
  private final RowProducts rowSums;
  private final int xShift;
  private final int wShift;
  private final boolean xHasZero;
  private final boolean wHasZero;

  BytePanels(Accelerator accelerator, Plan plan, Slot x, Slot w) {
    super(accelerator.tile(word(x, w)), 4 * WORDS);
    this.accelerator = accelerator;
    boolean widens = word(x, w) == Word.BYTES && !accelerator.multipliesBytes();
    forSmall = widens ? accelerator.tile(Word.SMALL_BYTES) : null;
    rowSums = accelerator.rowProducts(new RowLayout.Bytes(DType.U8, false, RowLayout.Moments.SUMS));
    xShift = (int) -x.dtype.min();
    wShift = w.dtype == DType.U8 ? 128 : 0;
    xHasZero = xShift != 0 || plan.slot(Slot.zeroOf(x.role)) != null;
    wHasZero = wShift != 0 || plan.slot(Slot.zeroOf(w.role)) != null;
  }

  private static Word word(Slot x, Slot w) {
    return !w.isNibbles() ? Word.BYTES : x.isNibbles() ? Word.NIBBLES : Word.SMALL_BYTES;
  }

  @Override
  int streamedDepth(long rows) {
    return 4 * depth;
  }

  @Override
  Tile tile(Block block, int r) {
    return forSmall != null && block.small ? forSmall : tile;
  }

  @Override
  int termsPerStep() {
    return 4;
  }

  @Override
  @Nullable Source source(Worker worker, Operand input) {
    if (input.slot().isNibbles()) {
      return null;
    }
    return flips(worker, input) == 0 ? Source.BYTES : Source.FLIPPED_BYTES;
  }

  /** The bits to flip in each byte: the top one, or none. Nibbles are shifted as they are read. */
  private int flips(Worker worker, Operand operand) {
    return operand.slot().isNibbles() ? 0 : operand == worker.w() ? wShift : xShift;
  }

  private int center(Worker worker, Operand operand) {
    return operand == worker.w() ? 0 : -xShift;
  }

  @Override
  void readAlong(
      Worker worker, Operand operand, int axis, long from, int rows, float[] out, int pitch) {
    Step step = worker.step;
    int flips = flips(worker, operand);
    if (operand.liesInWords()) {
      operand.readWords(axis, from, rows, out);
      RawWords.flip(out, rows * pitch, flips * 0x01010101);
      return;
    }
    byte[] bytes = worker.raw.bytes(4 * rows * pitch);
    operand.readBytes(
        axis,
        from,
        rows,
        worker.grid.kAxis,
        step.k,
        step.depth,
        bytes,
        4 * pitch,
        center(worker, operand));
    for (int r = 0; step.depth < 4 * pitch && r < rows; r++) {
      Arrays.fill(bytes, 4 * r * pitch + step.depth, 4 * (r + 1) * pitch, (byte) flips);
    }
    ByteRuns.toWords(bytes, 0, flips, out, 0, rows * pitch);
  }

  @Override
  void readAcross(
      Worker worker,
      Operand operand,
      int axis,
      long from,
      int count,
      int word,
      int words,
      float[] out,
      int pitch) {
    Step step = worker.step;
    int flips = flips(worker, operand);
    int rows = Math.min(4 * words, step.depth - 4 * word);
    byte[] bytes = worker.raw.bytes(4 * words * pitch);
    operand.readBytes(
        worker.grid.kAxis,
        step.k + 4L * word,
        rows,
        axis,
        from,
        count,
        bytes,
        pitch,
        center(worker, operand));
    Arrays.fill(bytes, rows * pitch, 4 * words * pitch, (byte) flips);
    for (int s = 0; s < words; s++) {
      ByteRuns.zipBytes(bytes, 4 * s * pitch, pitch, flips, out, s * pitch);
    }
  }

  @Override
  void noteX(Worker worker, Block block) {
    if (forSmall != null && !block.small) {
      block.small = isSmall(block, worker.step.rows);
    }
    if (wHasZero) {
      addSumsOfX(worker, block);
    }
  }

  /** Has a loop for stored rows add up the bytes of each row of x. */
  private void addSumsOfX(Worker worker, Block block) {
    int rows = worker.step.rows;
    worker.starts[0] = (long) block.xAt * Float.BYTES;
    long stride = (long) block.xPitch * Float.BYTES;
    int bytes = block.xWords * Float.BYTES;
    rowSums.multiply(
        ZEROS, 0, 1, block.x, worker.starts, stride, rows, bytes, ZEROS, worker.results);
    float[] sums = worker.rowNotes.floats(0);
    for (int r = 0; r < rows; r++) {
      int before = worker.step.first ? 0 : Float.floatToRawIntBits(sums[block.firstRow + r]);
      int sum = Float.floatToRawIntBits(worker.results[RowProducts.SUMS + r]);
      sums[block.firstRow + r] = Float.intBitsToFloat(before + sum);
    }
  }

  @Override
  void noteW(Worker worker, float[] panels, int at, int count, float[] notes, int notesAt) {
    int steps = wWords(worker.step.depth);
    int words = steps * tile.columns();
    // Most weights that are too large show it in the first panel.
    worker.step.smallWeights =
        forSmall != null
            && accelerator.largestByte(panels, at, words, worker.results) <= 64
            && (count == 1
                || accelerator.largestByte(panels, at + words, (count - 1) * words, worker.results)
                    <= 64);
    if (xHasZero) {
      // Products with ones cannot saturate.
      Tile adder = forSmall != null ? forSmall : tile;
      boolean add = !worker.step.first;
      adder.multiplyPanels(ONES, 0, 0, panels, at, words, count, notes, notesAt, 0, 1, steps, add);
    }
  }

  /** Whether all bytes of some rows of x are under 128. */
  private static boolean isSmall(Block block, int rows) {
    float[] words = block.x;
    int seen = 0;
    for (int r = 0; r < rows && (seen & TOP_BITS) == 0; r++) {
      for (int i = block.xAt + r * block.xPitch, end = i + block.xWords; i < end; i++) {
        seen |= Float.floatToRawIntBits(words[i]);
      }
    }
    return (seen & TOP_BITS) == 0;
  }

  @Override
  void settle(Worker worker, Block block) {
    if (!xHasZero && !wHasZero) {
      return;
    }
    Grid grid = worker.grid;
    Step step = worker.step;
    int terms = (int) Axes.volume(grid.sizes, worker.frame.plan.reducedAxes);
    ZeroTerms zeros = worker.zeroTerms;
    float[] xSums = worker.rowNotes.floats(0);
    for (int r = 0; r < step.rows; r++) {
      int xZero = worker.x().sides.zeroOf(grid.mAxis, step.row + r) + xShift;
      int sum = wHasZero ? Float.floatToRawIntBits(xSums[block.firstRow + r]) : 0;
      zeros.noteRow(r, xZero, sum - terms * xZero);
    }
    for (int from = 0, to; from < step.columns; from = to) {
      to = from < block.directColumns ? block.directColumns : step.columns;
      if (xHasZero) {
        zeros.removeOfX(block.sums(from), from, to, block.columnNotes(), block.notesAt);
      }
      if (wHasZero) {
        zeros.removeOfW(block.sums(from), from, to, wShift);
      }
    }
  }
}
