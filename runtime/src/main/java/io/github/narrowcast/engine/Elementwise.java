package io.github.narrowcast.engine;

import io.github.narrowcast.Format;
import io.github.narrowcast.spi.Convert;
import io.github.narrowcast.spi.Role;
import java.util.Objects;

/** The schedule of conversions: casts go straight through one loop, and the rest through a run. */
class Elementwise implements Schedule {
  /** The elements in a run, which stays in the first-level cache; whole blocks of every format. */
  static final int PIECE = 2048;

  private static final int TASK = 1 << 18;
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
    Operand from = worker.a;
    Operand to = worker.y;
    boolean isCast =
        from.slot().format == null
            && to.slot().format == null
            && !from.scale.present
            && !to.scale.present;
    for (long r = row; r < row + rows; r++) {
      if (isCast) {
        cast(worker, r, column, (int) columns);
      }
      for (long i = column; !isCast && i < column + columns; i += PIECE) {
        int count = (int) Math.min(PIECE, column + columns - i);
        float[] run = read(worker, r, i, count);
        if (to.scale.present) {
          to.applySides(worker.grid.mAxis, r, worker.grid.nAxis, i, count, run, 0, true, true);
        }
        write(worker, run, r, i, count);
      }
    }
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

  static void write(Worker worker, float[] run, long row, long column, int count) {
    Cursor to = worker.y.data;
    Binding binding = to.binding;
    long index = to.index(worker.grid.mAxis, row, worker.grid.nAxis, column);
    Format format = binding.slot.format;
    if (format == null) {
      to.write(run, 0, index, binding.strides[worker.grid.nAxis], count);
      return;
    }
    Groups groups = worker.groups;
    groups.quantize(format, run, 0, count);
    int bytes = (int) format.byteSize(count);
    byte[] blocks = worker.staging.bytes(bytes);
    Ggml.store(format, groups.codes(), groups.scales(), count / Ggml.BLOCK, blocks);
    Elements.writeUnits(blocks, 0, binding, binding.blockOffset(format, index), bytes);
  }
}
