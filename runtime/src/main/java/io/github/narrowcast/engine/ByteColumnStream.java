package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;
import static io.github.narrowcast.tile.ColumnProducts.PADDING;
import static io.github.narrowcast.tile.ColumnProducts.PITCH;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Moments;

/**
 * Streams bytes through an accelerator. A last vector of ones gives the sums of w for {@link
 * ZeroTerms}.
 */
final class ByteColumnStream extends AcceleratedColumnStream {
  private static final float ONES = Float.intBitsToFloat(0x01010101);

  private final RowLayout.Bytes layout;

  ByteColumnStream(Accelerator accelerator, Slot x, Slot w) {
    this(accelerator, new RowLayout.Bytes(w.dtype, x.dtype == DType.U8, Moments.PRODUCTS));
  }

  private ByteColumnStream(Accelerator accelerator, RowLayout.Bytes layout) {
    super(
        accelerator.columnProducts(layout),
        layout.storage(),
        Integer.BYTES,
        /* xAt= */ 0,
        /* sideRows= */ 0);
    this.layout = layout;
  }

  @Override
  void accumulate(Worker worker, Step step) {
    boolean xHasZero = worker.x().zero.present;
    int vectors = step.rows + (xHasZero ? 1 : 0);
    float[] x = worker.xBlock.floats(vectors * PITCH);
    for (int r = 0; r < step.rows; r++) {
      prepare(worker, r, x);
    }
    float[] sums = worker.sums.floats(0);
    int wSums = worker.kept.index(step.rows, 0);
    if (xHasZero) {
      RUNS.fill(x, step.rows * PITCH, words(step), ONES);
      ByteRuns.clearBytes(x, step.rows * PITCH, step.depth, words(step));
      RUNS.fill(sums, wSums, step.pitch, 0);
    }

    multiply(worker, vectors);
    if (xHasZero) {
      worker.zeroTerms.removeOfX(worker.kept, 0, step.columns, sums, wSums);
    }
    if (worker.w().zero.present || layout.lift() != 0) {
      worker.zeroTerms.removeOfW(worker.kept, 0, step.columns, -layout.lift());
    }
  }

  private static int words(Step step) {
    return Axes.roundUp(step.depth, PADDING) / Integer.BYTES;
  }

  /** Lays out a row of x, and notes its zero point and its sum without that. */
  private void prepare(Worker worker, int r, float[] x) {
    Step step = worker.step;
    Grid grid = worker.grid;
    byte[] codes = bytesOfX(worker, r, 0);
    ByteRuns.toWords(codes, 0, 0, x, r * PITCH, words(step));
    ByteRuns.clearBytes(x, r * PITCH, step.depth, words(step));
    int sum = ByteRuns.sum(codes, step.depth, layout.unsignedX());
    int zero = worker.x().sides.zeroOf(grid.mAxis, step.row + r);
    worker.zeroTerms.noteRow(r, zero, sum - step.depth * zero);
  }
}
