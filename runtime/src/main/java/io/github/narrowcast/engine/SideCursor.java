package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.spi.Convert;

/** Reads a side operand, whose values each serve many elements. */
final class SideCursor extends Cursor {
  SideCursor(Worker worker) {
    super(worker);
  }

  /** How many neighbours along an axis share a value; 0 if they all do, or there is no operand. */
  int granule(int axis) {
    return present ? binding.granule(axis) : 0;
  }

  /**
   * Reads the values at {@code count} positions along an axis, {@code step} apart from {@code
   * from}, which is a multiple of the step. The output has a vector to spare.
   */
  void sample(
      int rowAxis, long row, int axis, long from, int step, int count, float[] out, int at) {
    sample(rowAxis, row, 1, axis, from, step, count, out, at);
  }

  /** Likewise for several rows, back to back. */
  void sample(
      int rowAxis,
      long row,
      int rows,
      int axis,
      long from,
      int step,
      int count,
      float[] out,
      int at) {
    int granule = binding.granule(axis);
    boolean constant = granule == 0 || count == 1;
    long first = index(rowAxis, row, axis, from);
    long rowStride = rows == 1 ? 0 : binding.strides[rowAxis];
    if (constant && rowStride == 0) {
      RUNS.fill(out, at, rows * count, value(first));
    } else if (rows > 1 && !binding.isLinear(rowAxis)) {
      for (int r = 0; r < rows; r++) {
        sample(rowAxis, row + r, axis, from, step, count, out, at + r * count);
      }
    } else if (constant) {
      spread(first, rowStride, rows, 0, count, 0, count, out, at);
    } else if (axis == binding.slot.listedAxis || granule % step != 0) {
      for (int r = 0; r < rows; r++) {
        for (int i = 0; i < count; i++) {
          out[at + r * count + i] = value(index(rowAxis, row + r, axis, from + (long) i * step));
        }
      }
    } else {
      int skipped = granule == step ? 0 : (int) (from % granule) / step;
      spread(
          first, rowStride, rows, binding.strides[axis], granule / step, skipped, count, out, at);
    }
  }

  /** Reads rows of values that are {@code stride} apart, and gives each as {@link Runs#repeat}. */
  private void spread(
      long first,
      long rowStride,
      int rows,
      long stride,
      int repeats,
      int skipped,
      int count,
      float[] out,
      int at) {
    int values = (int) Math.ceilDiv((long) skipped + count, repeats);
    boolean oneRun = rows == 1 || values == 1 || rowStride == values * stride;
    int pitch = oneRun || !binding.slot.isNibbles() ? values : Axes.roundUp(values, 2);
    boolean done = values == count && pitch == count;
    float[] run = done ? out : worker.samples.floats(rows * pitch);
    int to = done ? at : 0;
    if (oneRun) {
      read(first, values == 1 ? rowStride : stride, rows * values, run, to);
    } else {
      readRows(first, rowStride, rows, stride, values, pitch, run, to);
    }
    if (done) {
      return;
    }
    int together = skipped == 0 && (long) pitch * repeats == count ? rows : 1;
    for (int r = 0; r < rows; r += together) {
      RUNS.repeat(run, r * pitch, repeats, skipped, together * count, out, at + r * count);
    }
  }

  /** Gathers short rows before they are widened, which then takes one loop. */
  private void readRows(
      long first,
      long rowStride,
      int rows,
      long stride,
      int count,
      int pitch,
      float[] run,
      int at) {
    Convert reader = binding.slot.reader;
    Object stored = reader == null ? run : worker.staging.array(binding.slot.dtype, rows * pitch);
    int start = reader == null ? at : 0;
    for (int r = 0; r < rows; r++) {
      Elements.gather(binding, first + r * rowStride, stride, count, stored, start + r * pitch);
    }
    if (reader != null) {
      reader.convert(stored, 0, run, at, rows * pitch);
    }
  }

  /** Reads the value of each group in the worker's stretch of some rows of w, back to back. */
  void sampleGroups(long row, int rows, int group, float[] out, int at) {
    Grid grid = worker.grid;
    Step step = worker.step;
    int groups = Math.ceilDiv(step.depth, group);
    sample(grid.nAxis, row, rows, grid.kAxis, step.k, group, groups, out, at);
  }
}
