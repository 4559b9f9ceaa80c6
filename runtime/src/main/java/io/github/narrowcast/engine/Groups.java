package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.scalar.Codes;
import io.github.narrowcast.spi.Lanes;
import io.github.narrowcast.spi.Unpack;
import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.tile.ScaledLayout;
import java.util.Arrays;
import java.util.Objects;

/**
 * A stretch of a block-scaled row in one common form: a signed byte per element, and a scale and
 * perhaps a minimum per group. It comes from a block format, from codes with separate scales, or
 * from floats rounded to Q8_0.
 */
final class Groups {
  private final Scratch codes = new Scratch();
  private final Scratch scales = new Scratch();
  private final Scratch minimums = new Scratch();
  private final Scratch work = new Scratch();

  /** The elements under one scale of an operand that may meet a quantized one. */
  static int group(Plan plan, Slot w) {
    if (w.unpack != null) {
      return w.unpack.group();
    }
    return Objects.requireNonNull(plan.slot(Slot.scaleOf(w.role))).block % 32 == 0 ? 32 : 16;
  }

  /** The panel layout for such an operand. */
  static ScaledLayout layout(Plan plan, Slot w, boolean minimums) {
    int group = group(plan, w);
    if (w.format != null) {
      BlockLayout blocks = BlockLayout.of(w.format);
      return new ScaledLayout(blocks.largest(), blocks.unsignedZero(), group, minimums);
    }
    return w.dtype == DType.F4E2M1
        ? new ScaledLayout(2 * BlockLayout.F4_ZERO, BlockLayout.F4_ZERO, group, minimums)
        : new ScaledLayout((1 << w.dtype.bits()) - 1, 1 << (w.dtype.bits() - 1), group, minimums);
  }

  /** Whether the groups of such an operand have minimums, or zero points that amount to them. */
  static boolean hasMinimums(Frame frame, Slot w) {
    return w.unpack != null
        ? w.unpack.hasMinimums()
        : w.isNibbles() && w.dtype.isInteger() && !isCentered(frame, w);
  }

  /** Whether the zero point of every 4-bit code is the middle of its range. */
  private static boolean isCentered(Frame frame, Slot w) {
    Slot zero = frame.plan.slot(Slot.zeroOf(w.role));
    if (zero == null) {
      return w.dtype.isSigned();
    }
    Binding point = frame.binding(zero.role);
    if (zero.axisMask != 0) {
      return false;
    }
    return Codes.get(zero.dtype, point.memory, point.start()) == center(w);
  }

  private static int center(Slot w) {
    return w.dtype == DType.U4 ? 8 : 0;
  }

  byte[] codes() {
    return codes.bytes(0);
  }

  float[] scales() {
    return scales.floats(0);
  }

  float[] minimums() {
    return minimums.floats(0);
  }

  void reserve(int count) {
    codes.bytes(count);
    scales.floats(count / 4);
    minimums.floats(count / 4);
  }

  /** Takes whole blocks of a format. */
  void unpack(Binding from, long index, int count) {
    reserve(count);
    Unpack loop = Objects.requireNonNull(from.slot.unpack);
    Format format = Objects.requireNonNull(from.slot.format);
    int blocks = count / format.blockLength();
    long offset = from.blockOffset(format, index);
    if (from.suits(loop.takesSegments())) {
      loop.unpack(from.memory, offset, blocks, codes(), scales(), minimums());
    } else {
      loop.unpack(copy(from, format, offset, blocks), 0, blocks, codes(), scales(), minimums());
    }
  }

  /** Takes whole blocks of a format and gives their values. */
  void dequantize(Binding from, long index, int count, float[] run, int at) {
    unpack(from, index, count);
    Unpack loop = Objects.requireNonNull(from.slot.unpack);
    float[] addends = loop.hasMinimums() ? minimums() : null;
    RUNS.widen(codes(), scales(), addends, loop.group(), count, run, at);
  }

  /**
   * Takes the worker's stretch of up to {@code most} rows of w, back to back, and returns of how
   * many. A row that ends within a block is padded with zeros, and taken alone.
   */
  int read(Worker worker, Operand w, long row, int most, ScaledLayout layout) {
    Grid grid = worker.grid;
    long k = worker.step.k;
    int count = worker.step.depth;
    int padded = Axes.roundUp(count, Ggml.BLOCK);
    int rows = count == padded ? Math.clamp(Elementwise.PIECE / count, 1, most) : 1;
    if (w.slot().format != null) {
      rows = w.isDense(grid.nAxis, grid.kAxis, count, count) ? rows : 1;
      unpack(w.data.binding, w.data.index(grid.nAxis, row, grid.kAxis, k), rows * count);
      return rows;
    }
    reserve(rows * padded);
    w.readBytes(grid.nAxis, row, rows, grid.kAxis, k, count, codes(), count, center(w.slot()));
    int groups = rows * Math.ceilDiv(count, layout.group());
    readSides(w, row, rows, groups, layout.group(), layout.minimums());
    if (count < padded) {
      Arrays.fill(codes(), count, padded, (byte) 0);
    }
    return rows;
  }

  /**
   * Likewise for Q4_0, or other 4-bit integers in groups of 32, whose codes stay as they are
   * stored. A vector of zeros follows the scales and the minimums.
   */
  int readNibbles(Worker worker, long row, int most, boolean hasMinimums) {
    Grid grid = worker.grid;
    Operand w = worker.w();
    Binding from = w.data.binding;
    int count = worker.step.depth;
    int rows = Math.clamp(2 * Elementwise.PIECE / count, 1, most);
    int groups = Math.ceilDiv(count, Ggml.BLOCK);
    reserve(rows * groups * Ggml.BLOCK);
    int together = w.isDense(grid.nAxis, grid.kAxis, count, count) ? rows : 1;
    for (int r = 0; r < rows; r += together) {
      long index = w.data.index(grid.nAxis, row + r, grid.kAxis, worker.step.k);
      if (from.slot.format == null) {
        Elements.gather(from, index, w.stride(grid.kAxis), together * count, codes(), r * count);
      } else {
        split(from, index, together * groups, r * groups);
      }
    }
    if (from.slot.format == null) {
      readSides(w, row, rows, rows * groups, Ggml.BLOCK, hasMinimums);
    }
    RUNS.fill(scales(), rows * groups, Lanes.LANES, 0);
    RUNS.fill(minimums(), rows * groups, Lanes.LANES, 0);
    return rows;
  }

  private void split(Binding from, long index, int blocks, int first) {
    long offset = from.blockOffset(Format.Q4_0, index);
    if (from.memory instanceof byte[] bytes) {
      ByteRuns.splitBlocks(bytes, (int) offset, blocks, codes(), scales(), first);
    } else {
      ByteRuns.splitBlocks(
          copy(from, Format.Q4_0, offset, blocks), 0, blocks, codes(), scales(), first);
    }
  }

  private byte[] copy(Binding from, Format format, long offset, int blocks) {
    byte[] copy = work.bytes(blocks * format.blockBytes());
    Elements.readUnits(from, offset, blocks * format.blockBytes(), copy, 0);
    return copy;
  }

  private void readSides(
      Operand w, long row, int rows, int groups, int group, boolean hasMinimums) {
    float[] factors = scales();
    w.sides.groupScales(row, rows, group, factors);
    if (hasMinimums) {
      float[] zeros = minimums();
      RUNS.fill(zeros, 0, groups, 0);
      if (w.zero.present) {
        w.zero.sampleGroups(row, rows, group, zeros, 0);
      }
      float center = (float) center(w.slot());
      for (int g = 0; g < groups; g++) {
        zeros[g] = (center - zeros[g]) * factors[g];
      }
    }
    if (w.slot().dtype == DType.F4E2M1) {
      // The codes were doubled to make them integers.
      RUNS.rescale(factors, 0, groups, 0.5f, false);
    }
  }

  /** Takes whole blocks of floats, as Q8_0 or Q4_0 would store them. */
  void quantize(Format format, float[] run, int at, int count) {
    reserve(count);
    Ggml.quantize(format, run, at, count / Ggml.BLOCK, codes(), scales(), minimums());
  }

  /**
   * Replaces floats by their values in Q8_0. Words up to the end of the last block are overwritten.
   */
  void roundToQ8(float[] run, int at, int count) {
    int padded = Axes.roundUp(count, Ggml.BLOCK);
    Arrays.fill(run, at + count, at + padded, 0);
    roundToQ8(run, at, padded, run, at);
  }

  /** Gives the values in Q8_0 of whole blocks of floats. */
  void roundToQ8(float[] from, int fromAt, int count, float[] run, int at) {
    quantize(Format.Q8_0, from, fromAt, count);
    RUNS.widen(codes(), scales(), null, Ggml.BLOCK, count, run, at);
  }
}
