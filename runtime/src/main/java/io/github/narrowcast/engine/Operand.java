package io.github.narrowcast.engine;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.spi.Role;

/** Reads an input or output as real values, with its zero point and scales. */
final class Operand {
  final Cursor data;
  final SideCursor zero;
  final SideCursor scale;
  final SideCursor factor;
  final Sides sides;
  final Scaling scaling;
  private final Worker worker;
  private final Rectangle area = new Rectangle();

  Operand(Worker worker, Role role) {
    this.worker = worker;
    data = worker.register(role, new Cursor(worker));
    zero = worker.register(Slot.zeroOf(role), new SideCursor(worker));
    scale = worker.register(Slot.scaleOf(role), new SideCursor(worker));
    factor = worker.register(Slot.factorOf(role), new SideCursor(worker));
    sides = new Sides(worker, this);
    scaling = new Scaling(sides, area);
  }

  Slot slot() {
    return data.binding.slot;
  }

  long stride(int axis) {
    return data.binding.strides[axis];
  }

  /** Whether runs along the free axis are cheaper to read than runs along k. */
  boolean liesAcross(int freeAxis, int kAxis) {
    return stride(freeAxis) == 1
        && data.binding.isLinear(freeAxis)
        && (stride(kAxis) != 1 || worker.grid.sizes[kAxis] == 1)
        && !slot().quantized;
  }

  /**
   * Whether the rows of a rectangle lie back to back, in memory and {@code pitch} apart in a run.
   */
  boolean isDense(int rowAxis, int axis, int count, int pitch) {
    return pitch == count
        && stride(rowAxis) == count * stride(axis)
        && data.binding.isLinear(rowAxis);
  }

  /**
   * For how many of the step's terms a loop may read {@code width} elements along n, from the
   * step's first column on. Past the step's columns, that needs rows that end there and lie back to
   * back: the loop then runs on into later ones, in lanes that are not used.
   */
  int depthThatReaches(int width) {
    Step step = worker.step;
    int kAxis = worker.grid.kAxis;
    long end = step.column + step.columns;
    if (width <= step.columns) {
      return step.depth;
    }
    long rows = worker.grid.sizes[kAxis] - Math.ceilDiv(width - step.columns, end);
    return stride(kAxis) == end ? Math.clamp(rows - step.k, 0, step.depth) : 0;
  }

  /** Whether the stored elements are the operand's very values. */
  boolean isPlain() {
    return !slot().decoded && !scale.present;
  }

  /** Whether those are of a dtype. */
  boolean holds(DType dtype) {
    return isPlain() && slot().dtype == dtype;
  }

  /** Whether they lie as a run would hold them, along an axis. */
  boolean isRun(int axis) {
    return isPlain() && data.isRun(axis);
  }

  /** Reads rows of values, {@code pitch} apart, as they enter a sum or leave a conversion. */
  void read(
      int rowAxis,
      long row,
      int rows,
      int axis,
      long from,
      int count,
      float[] run,
      int at,
      int pitch) {
    select(rowAxis, row, rows, axis, from, count).read(0, rows, run, at, pitch);
  }

  /** Moves to a rectangle, whose rows are then taken in order. */
  Operand select(int rowAxis, long row, int rows, int axis, long from, int count) {
    area.locate(rowAxis, row, rows, axis, from, count);
    if (count > 0 && hasSides()) {
      scaling.start();
    }
    return this;
  }

  /** Reads some of the selected rows, from {@code first} on. */
  void read(int first, int rows, float[] run, int at, int pitch) {
    Slot slot = slot();
    int axis = area.axis;
    int count = area.count;
    boolean hasSides = hasSides();
    boolean dense = isDense(area.rowAxis, axis, count, pitch);
    if (count == 0 || (dense && !hasSides && slot.format == null && !slot.quantized)) {
      data.read(startOf(first), stride(axis), rows * count, run, at);
      return;
    }
    int block = slot.quantized ? Ggml.BLOCK : slot.storage.blockLength();
    boolean joins = rows > 1 && dense && count % block == 0 && (!hasSides || scaling.joins());
    int most = joins ? Math.max(1, Elementwise.PIECE / count) : 1;
    for (int r = 0; r < rows; r += most) {
      int together = Math.min(most, rows - r);
      readRun(startOf(first + r), axis, together * count, run, at + r * pitch);
      if (hasSides) {
        scaling.dequantize(first + r, together, run, at + r * pitch);
      }
    }
  }

  private boolean hasSides() {
    return zero.present || sides.scalesElements();
  }

  private long startOf(int r) {
    return data.index(area.rowAxis, area.row + r, area.axis, area.from);
  }

  private void readRun(long index, int axis, int count, float[] run, int at) {
    Slot slot = slot();
    if (slot.format != null) {
      dequantize(slot.format, index, stride(axis), count, run, at);
    } else if (slot.quantized && count % Ggml.BLOCK == 0 && data.isRun(axis)) {
      worker.groups.roundToQ8(data.run(), (int) index, count, run, at);
    } else {
      data.read(index, stride(axis), count, run, at);
      if (slot.quantized) {
        worker.groups.roundToQ8(run, at, count);
      }
    }
  }

  private void dequantize(Format format, long index, long stride, int count, float[] run, int at) {
    Groups groups = worker.groups;
    int length = format.blockLength();
    if (stride == 1 && index % length == 0 && count % length == 0) {
      groups.dequantize(data.binding, index, count, run, at);
      return;
    }
    // The sum runs across the blocks, so each element is picked out of its own.
    float[] block = worker.staging.floats(length);
    for (int i = 0; i < count; i++, index += stride) {
      groups.dequantize(data.binding, index - index % length, length, block, 0);
      run[at + i] = block[(int) (index % length)];
    }
  }

  /**
   * Whether rows of the step's stretch of k are whole words of 8-bit or 16-bit codes, side by side.
   */
  boolean liesInWords() {
    int bits = slot().dtype.bits();
    return stride(worker.grid.kAxis) == 1
        && bits >= 8
        && worker.step.depth * bits % Integer.SIZE == 0;
  }

  /** Copies rows that {@link #liesInWords}, unchanged and back to back. */
  void readWords(int rowAxis, long row, int rows, float[] out) {
    Step step = worker.step;
    int kAxis = worker.grid.kAxis;
    int words = step.depth * slot().dtype.bits() / Integer.SIZE;
    int together = isDense(rowAxis, kAxis, step.depth, step.depth) ? rows : 1;
    for (int r = 0; r < rows; r += together) {
      long index = data.index(rowAxis, row + r, kAxis, step.k);
      RawWords.copy(data.binding, index, out, r * words, together * words);
    }
  }

  /**
   * Copies rows of codes to one byte each, {@code pitch} apart; see {@link ByteRuns#expandNibbles}.
   */
  void readBytes(
      int rowAxis,
      long row,
      int rows,
      int axis,
      long from,
      int count,
      byte[] bytes,
      int pitch,
      int center) {
    if (isDense(rowAxis, axis, count, pitch)) {
      count *= rows;
      rows = 1;
    }
    Slot slot = slot();
    for (int r = 0; r < rows; r++) {
      long index = data.index(rowAxis, row + r, axis, from);
      if (slot.isNibbles()) {
        byte[] nibbles = worker.staging.bytes(count);
        Elements.gather(data.binding, index, stride(axis), count, nibbles, 0);
        ByteRuns.expandNibbles(nibbles, count, slot.dtype, center, bytes, r * pitch);
      } else {
        Elements.gather(data.binding, index, stride(axis), count, bytes, r * pitch);
      }
    }
  }
}
