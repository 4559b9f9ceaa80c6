package io.github.narrowcast.engine;

import io.github.narrowcast.Format;
import io.github.narrowcast.spi.Convert;
import io.github.narrowcast.spi.Rescale;
import io.github.narrowcast.spi.Role;
import java.util.Objects;

/** The schedule of conversions: casts go straight through one loop, and the rest through a run. */
class Elementwise implements Schedule {
  /** The elements in a run, which stays in the first-level cache; whole blocks of every format. */
  static final int PIECE = 2048;

  /** The most elements in a task, unless they share a scale. */
  static final int TASK = 1 << 18;

  private static final Elementwise INSTANCE = new Elementwise();

  static Schedule of(Frame frame) {
    Slot scale = frame.plan.slot(Role.Y_SCALE);
    return scale != null && scale.computed ? Quantizer.INSTANCE : INSTANCE;
  }

  @Override
  public int maxRows(Grid grid) {
    return Math.clamp(TASK / Math.max(grid.n, 1), 1, TASK);
  }

  @Override
  public long maxColumns(Frame frame) {
    return TASK;
  }

  @Override
  public long columnGranule(Frame frame) {
    return PIECE;
  }

  @Override
  public long cost(long rows) {
    return Axes.times(rows, 2);
  }

  @Override
  public void run(Worker worker, long row, int rows, long column, long columns) {
    if (!TurnedInput.pays(worker, rows)) {
      convert(worker, row, rows, column, columns);
      return;
    }
    try (TurnedInput input = worker.turnedInput.open()) {
      for (int r = 0; r < rows; r += TurnedInput.ROWS) {
        int height = Math.min(TurnedInput.ROWS, rows - r);
        for (long j = 0; j < columns; j += TurnedInput.COLUMNS) {
          int width = (int) Math.min(TurnedInput.COLUMNS, columns - j);
          input.load(row + r, height, column + j, width);
          convert(worker, row + r, height, column + j, width);
        }
      }
    }
  }

  private static void convert(Worker worker, long row, int rows, long column, long columns) {
    Operand from = worker.a;
    Operand to = worker.y;
    boolean hasScales = from.scale.present || to.scale.present;
    if (!hasScales && from.slot().format == null && to.slot().format == null) {
      for (long r = row; r < row + rows; r++) {
        cast(worker, r, column, (int) columns);
      }
    } else if (!inOnePass(worker, row, rows, column, (int) columns)) {
      // Rows that are taken together share the reading of their scales.
      int most = hasScales ? Math.clamp(2L * PIECE / columns, 2, 128) : 1;
      for (int r = 0; r < rows; r += most) {
        for (long i = column; i < column + columns; i += PIECE) {
          int count = (int) Math.min(PIECE, column + columns - i);
          if (hasScales || !skipsRun(worker, row + r, i, count)) {
            throughRun(worker, row + r, Math.min(most, rows - r), i, count);
          }
        }
      }
    }
  }

  /** Converts a block format without a run, if the other operand is one. */
  private static boolean skipsRun(Worker worker, long row, long column, int count) {
    Grid grid = worker.grid;
    Operand from = worker.a;
    Operand to = worker.y;
    if (to.slot().format != null && from.isRun(grid.nAxis)) {
      int at = (int) from.data.index(grid.mAxis, row, grid.nAxis, column);
      writeBlocks(worker, to.slot().format, from.data.run(), at, row, column, count);
    } else if (from.slot().format != null && to.slot().writer == null && to.isRun(grid.nAxis)) {
      int at = (int) to.data.index(grid.mAxis, row, grid.nAxis, column);
      from.read(grid.mAxis, row, 1, grid.nAxis, column, count, to.data.run(), at, count);
    } else {
      return false;
    }
    return true;
  }

  private static void throughRun(Worker worker, long row, int rows, long column, int count) {
    Grid grid = worker.grid;
    Operand to = worker.y;
    int pitch = Axes.roundUp(count, 16);
    float[] run = worker.sums.floats(rows * pitch);
    worker.a.read(grid.mAxis, row, rows, grid.nAxis, column, count, run, 0, pitch);
    if (to.scale.present) {
      to.select(grid.mAxis, row, rows, grid.nAxis, column, count);
      for (int r = 0; r < rows; r++) {
        to.scaling.quantize(r, run, r * pitch);
      }
    }
    int together = to.isDense(grid.mAxis, grid.nAxis, count, pitch) ? rows : 1;
    for (int r = 0; r < rows; r += together) {
      write(worker, run, r * pitch, row + r, column, together * count);
    }
  }

  /** Converts in one pass if long stretches share a scale, and a loop can reach them in place. */
  static boolean inOnePass(Worker worker, long row, int rows, long column, int count) {
    Grid grid = worker.grid;
    Rescale loop = worker.y.slot().rescale;
    Operand scaled = worker.y.scale.present ? worker.y : worker.a;
    if (loop == null || scaled.sides.granule(grid.nAxis) % Rescale.BLOCK != 0) {
      return false;
    }
    Cursor from = worker.a.data;
    Cursor to = worker.y.data;
    long source = from.index(grid.mAxis, row, grid.nAxis, column);
    long target = to.index(grid.mAxis, row, grid.nAxis, column);
    long sourceStride = rows == 1 ? 0 : worker.a.stride(grid.mAxis);
    long targetStride = rows == 1 ? 0 : worker.y.stride(grid.mAxis);
    // Another task may own the other half of a last byte.
    if (!from.isDirect(loop.takesSegments(), source | sourceStride, worker.a.stride(grid.nAxis))
        || !to.isDirect(
            loop.takesSegments(), target | targetStride | count, worker.y.stride(grid.nAxis))) {
      return false;
    }
    Scaling scaling = scaled.select(grid.mAxis, row, rows, grid.nAxis, column, count).scaling;
    for (int r = 0; r < rows; r++, source += sourceStride, target += targetStride) {
      int done = scaling.convert(loop, r, from.binding.memory, source, to.binding.memory, target);
      to.requireAll(done, count, target, 1);
    }
    return true;
  }

  private static void cast(Worker worker, long row, long column, int columns) {
    Grid grid = worker.grid;
    Cursor from = worker.a.data;
    Cursor to = worker.y.data;
    Convert loop = Objects.requireNonNull(from.binding.slot.reader);
    long fromStride = from.binding.strides[grid.nAxis];
    long toStride = to.binding.strides[grid.nAxis];
    long source = from.index(grid.mAxis, row, grid.nAxis, column);
    long target = to.index(grid.mAxis, row, grid.nAxis, column);
    boolean direct = from.isDirect(loop.takesSegments(), source, fromStride);
    int piece = direct && to.isDirect(loop.takesSegments(), target, toStride) ? columns : PIECE;
    for (int i = 0; i < columns; i += piece) {
      int count = Math.min(piece, columns - i);
      if (direct) {
        to.write(loop, from.binding.memory, source + i, target + i * toStride, toStride, count);
      } else {
        Object staged = worker.raw.array(from.binding.slot.dtype, count);
        Elements.gather(from.binding, source + i * fromStride, fromStride, count, staged, 0);
        to.write(loop, staged, 0, target + i * toStride, toStride, count);
      }
    }
  }

  static float[] read(Worker worker, long row, long column, int count) {
    float[] run = worker.sums.floats(count);
    worker.a.read(worker.grid.mAxis, row, 1, worker.grid.nAxis, column, count, run, 0, count);
    return run;
  }

  static void write(Worker worker, float[] run, int at, long row, long column, int count) {
    Grid grid = worker.grid;
    Operand to = worker.y;
    Format format = to.slot().format;
    if (format == null) {
      to.data.write(
          run,
          at,
          to.data.index(grid.mAxis, row, grid.nAxis, column),
          to.stride(grid.nAxis),
          count);
    } else {
      writeBlocks(worker, format, run, at, row, column, count);
    }
  }

  private static void writeBlocks(
      Worker worker, Format format, float[] run, int at, long row, long column, int count) {
    Cursor to = worker.y.data;
    long index = to.index(worker.grid.mAxis, row, worker.grid.nAxis, column);
    Groups groups = worker.groups;
    groups.quantize(format, run, at, count);
    int bytes = (int) format.byteSize(count);
    byte[] blocks = worker.staging.bytes(bytes);
    Ggml.store(format, groups.codes(), groups.scales(), count / Ggml.BLOCK, blocks);
    Elements.writeUnits(blocks, 0, to.binding, to.binding.blockOffset(format, index), bytes);
  }
}
