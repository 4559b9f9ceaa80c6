package io.github.narrowcast.engine;

import io.github.narrowcast.spi.ColumnLoop;
import java.util.Objects;

/** Streams rows of w that lie along n. Small integers are summed in floats, which is exact. */
final class ColumnStream extends Streaming {
  static final ColumnStream INSTANCE = new ColumnStream();

  private ColumnStream() {}

  /** Whole rows of w make longer streams, if only one row of sums has to stay cached. */
  @Override
  public long maxColumns(Frame frame) {
    return frame.grid.m == 1 ? 16384 : super.maxColumns(frame);
  }

  @Override
  int depth(Grid grid) {
    return ExactPanels.EXACT_DEPTH;
  }

  @Override
  void accumulate(Worker worker, Step step) {
    Grid grid = worker.grid;
    Operand w = worker.w();
    ColumnLoop loop = Objects.requireNonNull(w.slot().columns);
    int xPitch = Axes.roundUp(step.depth, 4);
    float[] x = paddedX(worker, step, xPitch);
    float[] zeros = worker.columnNotes.floats(step.columns);
    if (w.zero.present) {
      w.zero.sample(Axes.UNIT, 0, grid.nAxis, step.column, 1, step.columns, zeros, 0);
    }
    float[] sums = floatSums(worker, step);

    long stride = w.stride(grid.kAxis);
    long first = w.data.index(grid.kAxis, step.k, grid.nAxis, step.column);
    boolean direct = w.data.isDirect(loop.takesSegments(), first | stride, 1);
    // The order of a sum depends on the depth of a call, so that may not depend on the task.
    int cached = Math.max(4, (int) (CACHED / grid.n) & ~3);
    int most = direct && grid.m == 1 ? step.depth : cached;
    for (int k = 0, depth; k < step.depth; k += depth) {
      int left = step.depth - k;
      depth = left < 4 ? 4 : Math.min(most, left) & ~3;
      boolean copies = !direct || left < 4;
      Object rows =
          copies
              ? copy(worker, step, first + k * stride, stride, left, depth)
              : w.data.binding.memory;
      for (int r = 0; r < step.rows; r++) {
        loop.multiply(
            x,
            r * xPitch + k,
            rows,
            copies ? 0 : first + k * stride,
            copies ? step.pitch : stride,
            depth,
            step.columns,
            zeros,
            sums,
            r * step.pitch);
      }
    }
    addFloatSums(worker, step);
  }

  /**
   * Copies {@code depth} rows, with rows of zeros in place of those past the {@code left} there
   * are.
   */
  private static Object copy(
      Worker worker, Step step, long index, long stride, int left, int depth) {
    Binding w = worker.w().data.binding;
    Object rows = worker.wBlock.array(w.slot.dtype, depth * step.pitch);
    for (int k = 0; k < Math.min(left, depth); k++) {
      Elements.gather(w, index + k * stride, 1, step.columns, rows, k * step.pitch);
    }
    if (left < depth) {
      int units = w.slot.isNibbles() ? step.pitch / 2 : step.pitch;
      Elements.clear(rows, left * units, depth * units);
    }
    return rows;
  }
}
