package io.github.narrowcast.engine;

import static io.github.narrowcast.tile.BlockProducts.MAX_ROWS;
import static io.github.narrowcast.tile.BlockProducts.NOTES;
import static io.github.narrowcast.tile.BlockProducts.PITCH;
import static io.github.narrowcast.tile.BlockProducts.PLANE;

import io.github.narrowcast.tile.BlockProducts;

/** Streams rows of blocks through an accelerator, against x rounded to Q8_0. */
final class BlockStream extends Streaming {
  private final BlockProducts products;
  private final int group;

  BlockStream(BlockProducts products, int group) {
    this.products = products;
    this.group = group;
  }

  @Override
  public long cost(long rows) {
    return Math.ceilDiv(rows, 2);
  }

  @Override
  int depth() {
    return BlockProducts.MAX_COUNT;
  }

  @Override
  void accumulate(Worker worker, Step step) {
    int nAxis = worker.grid.nAxis;
    Operand w = worker.w();
    byte[] x = worker.xBlock.bytes(step.rows * PITCH);
    float[] notes = worker.rowNotes.floats(step.rows * NOTES);
    for (int r = 0; r < step.rows; r++) {
      prepare(worker, step, r, x, notes);
    }
    Form form = stored(worker, w, nAxis, true);
    boolean readOnce = form == Form.IN_PLACE && step.rows <= products.vectors();
    int most = readOnce ? MAX_ROWS : jobRows(step, false);
    float[] sums = worker.sums.floats(0);
    for (int j = 0; j < step.columns; j += most) {
      int rows = Math.min(most, step.columns - j);
      Object memory =
          stage(worker, w, nAxis, step.column + j, rows, form, worker.wBlock, worker.starts);
      for (int r = 0; r < step.rows; r += products.vectors()) {
        int vectors = Math.min(products.vectors(), step.rows - r);
        products.multiply(
            x, notes, r, vectors, memory, worker.starts, rows, step.depth, worker.moments);
        for (int v = 0; v < vectors; v++) {
          add(worker.moments, v * MAX_ROWS, sums, (r + v) * step.pitch + j, rows);
        }
      }
    }
  }

  private void prepare(Worker worker, Step step, int r, byte[] x, float[] notes) {
    Groups groups = worker.groups;
    groups.quantize(worker, worker.x(), worker.grid.mAxis, step.row + r, step.depth);
    byte[] codes = groups.codes();
    float[] scales = groups.scales();
    System.arraycopy(codes, 0, x, r * PITCH, step.depth);
    for (int i = 0, at = r * NOTES; i < step.depth; i += group, at++) {
      int sum = ByteRuns.sum(codes, i, group);
      float scale = scales[i / Ggml.BLOCK];
      notes[at] = scale;
      notes[at + PLANE] = Float.intBitsToFloat(-products.zero() * sum);
      notes[at + 2 * PLANE] = scale * (float) sum;
    }
  }

  private static void add(int[] bits, int from, float[] sums, int at, int count) {
    for (int i = 0; i < count; i++) {
      sums[at + i] += Float.intBitsToFloat(bits[from + i]);
    }
  }
}
