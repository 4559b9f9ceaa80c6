package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.spi.Role;

/** Reads an input or output as real values, with its zero point and scales. */
final class Operand {
  final Cursor data;
  final Cursor zero;
  final Cursor scale;
  final Cursor factor;
  private final Worker worker;
  private final Scratch zeros = new Scratch();
  private final Scratch scales = new Scratch();

  Operand(Worker worker, Role role) {
    this.worker = worker;
    data = worker.newCursor(role);
    zero = worker.newCursor(Slot.zeroOf(role));
    scale = worker.newCursor(Slot.scaleOf(role));
    factor = worker.newCursor(Slot.factorOf(role));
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
    Slot slot = slot();
    boolean scaled = slot.scaledFirst && scale.present;
    boolean hasSides = zero.present || scaled;
    if (slot.format == null
        && (!hasSides || isGroup(axis, count, scaled))
        && !slot.quantized
        && isDense(rowAxis, axis, count, pitch)) {
      data.read(data.index(rowAxis, row, axis, from), stride(axis), rows * count, run, at);
      if (hasSides) {
        sampleSides(Axes.UNIT, 0, rowAxis, row, 1, rows, scaled);
        RUNS.dequantize(run, at, rows * count, zeros.floats(0), scales.floats(0), count, 0);
      }
      return;
    }
    int together =
        rows > 1 && joins(rowAxis, axis, from, count, pitch)
            ? Math.max(1, Elementwise.PIECE / count)
            : 1;
    for (int r = 0; r < rows; r += together) {
      readRun(
          rowAxis, row + r, axis, from, Math.min(together, rows - r) * count, run, at + r * pitch);
    }
  }

  /** A row of whole vectors that shares its sides is a group like any other. */
  private boolean isGroup(int axis, int count, boolean scaled) {
    return count % 16 == 0 && zero.granule(axis) == 0 && (!scaled || scale.granule(axis) == 0);
  }

  /** Whether reading past the end of a row, with its blocks and side operands, reads the next. */
  private boolean joins(int rowAxis, int axis, long from, int count, int pitch) {
    Slot slot = slot();
    int block = slot.quantized ? Ggml.BLOCK : slot.storage.blockLength();
    return count > 0
        && isDense(rowAxis, axis, count, pitch)
        && from == 0
        && count % block == 0
        && zero.continues(rowAxis, axis, count)
        && (!slot.scaledFirst || scale.continues(rowAxis, axis, count));
  }

  private void readRun(int rowAxis, long row, int axis, long from, int count, float[] run, int at) {
    Slot slot = slot();
    boolean scaled = slot.scaledFirst && scale.present;
    long index = data.index(rowAxis, row, axis, from);
    if (slot.quantized && count % Ggml.BLOCK == 0 && data.isRun(axis)) {
      worker.groups.roundToQ8(data.run(), (int) index, count, run, at);
      return;
    }
    if (slot.format == null) {
      data.read(index, stride(axis), count, run, at);
    } else {
      dequantize(slot.format, index, stride(axis), count, run, at);
    }
    if (zero.present || scaled) {
      applySides(rowAxis, row, axis, from, count, run, at, scaled, false);
    }
    if (slot.quantized) {
      worker.groups.roundToQ8(run, at, count);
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

  /** Turns stored values into real ones, or with {@code inverse} real ones into those to store. */
  void applySides(
      int rowAxis,
      long row,
      int axis,
      long from,
      int count,
      float[] run,
      int at,
      boolean scaled,
      boolean inverse) {
    int zeroStep = zero.granule(axis);
    int scaleStep = scaled ? scale.granule(axis) : 0;
    int step =
        zeroStep == 0 || scaleStep == 0 ? zeroStep + scaleStep : Math.min(zeroStep, scaleStep);
    int skipped = step <= 1 ? 0 : (int) (from % step);
    step = step == 0 ? count : step;
    int values = (int) Math.ceilDiv((long) skipped + count, step);
    sampleSides(rowAxis, row, axis, from - skipped, step, values, scaled);
    float[] zeroRun = zeros.floats(0);
    float[] scaleRun = scales.floats(0);
    if (inverse) {
      boolean rounds = zero.present;
      RUNS.quantize(run, at, count, zeroRun, scaleRun, step, skipped, rounds);
    } else {
      RUNS.dequantize(run, at, count, zeroRun, scaleRun, step, skipped);
    }
  }

  private void sampleSides(
      int rowAxis, long row, int axis, long from, int step, int count, boolean scaled) {
    zeros(rowAxis, row, axis, from, step, count, zeros.floats(count));
    if (scaled) {
      scales(rowAxis, row, axis, from, step, count, scales.floats(count), 0);
    } else {
      RUNS.fill(scales.floats(count), 0, count, 1);
    }
  }

  /** Samples the zero point, which is 0 if there is none. */
  float[] zeros(int rowAxis, long row, int axis, long from, int step, int count, float[] out) {
    if (zero.present) {
      zero.sample(rowAxis, row, axis, from, step, count, out, 0);
    } else {
      RUNS.fill(out, 0, count, 0);
    }
    return out;
  }

  /** The zero point of one row, where it does not vary along the row. */
  int zeroOf(int rowAxis, long row) {
    return zero.present ? (int) zero.value(zero.index(rowAxis, row, Axes.UNIT, 0)) : 0;
  }

  /** Samples the product of the scales that multiply over those that divide. */
  float[] scales(
      int rowAxis, long row, int axis, long from, int step, int count, float[] out, int at) {
    scale.sample(rowAxis, row, axis, from, step, count, out, at);
    return withFactor(out, at, count);
  }

  /** Likewise for w, as {@link Cursor#sampleGroups} does. */
  void groupScales(long row, int rows, int group, float[] out) {
    scale.sampleGroups(row, rows, group, out, 0);
    withFactor(out, 0, rows * Math.ceilDiv(worker.step.depth, group));
  }

  private float[] withFactor(float[] out, int at, int count) {
    boolean divides = scale.binding.slot.divides;
    if (factor.present || divides) {
      float second = factor.present ? factor.value(factor.base) : 1;
      boolean secondDivides = factor.present && factor.binding.slot.divides;
      if (divides) {
        for (int i = at; i < at + count; i++) {
          out[i] = secondDivides ? 1 / (out[i] * second) : second / out[i];
        }
      } else {
        RUNS.rescale(out, at, count, second, secondDivides);
      }
    }
    return out;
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
