package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.DType;
import io.github.narrowcast.engine.Runs.Reach;
import io.github.narrowcast.spi.Rescale;
import io.github.narrowcast.spi.Role;
import java.util.Arrays;

/**
 * Quantizes with scales that it computes. A task owns every element under its scales, and passes
 * over them twice: to find their range, and to store them.
 */
final class Quantizer extends Elementwise {
  static final Quantizer INSTANCE = new Quantizer();

  private Quantizer() {}

  /** The elements along n under one scale; 0 if all are. */
  private static int group(Frame frame) {
    Slot scale = frame.binding(Role.Y_SCALE).slot;
    return !Axes.has(scale.axisMask, frame.grid.nAxis) ? 0 : scale.block;
  }

  @Override
  public long maxColumns(Frame frame) {
    return group(frame) == 0 ? Long.MAX_VALUE : columnGranule(frame);
  }

  @Override
  public long columnGranule(Frame frame) {
    int group = group(frame);
    return group == 0 ? Math.max(frame.grid.n, 1) : (long) Math.max(1, PIECE / group) * group;
  }

  /**
   * Computes a second, per-tensor scale, which maps the largest finite element to the top of both.
   */
  @Override
  public void prepare(Frame frame) {
    Slot factor = frame.plan.slot(Role.Y_FACTOR);
    if (factor == null || !factor.computed) {
      return;
    }
    Grid grid = frame.grid;
    try (Worker worker = Worker.open(frame)) {
      int outer = (grid.batchAxes | grid.loopAxes | 1 << grid.mAxis) & ~(1 << Axes.UNIT);
      float largest = 0;
      for (long row = 0; row < Axes.volume(grid.sizes, outer); row++) {
        Axes.unravel(row, grid.sizes, outer, worker.coordinates);
        worker.seek(outer);
        for (long i = 0; i < grid.n; i += PIECE) {
          int count = (int) Math.min(PIECE, grid.n - i);
          largest = Math.max(largest, largestFinite(worker, read(worker, 0, i, count), count));
        }
      }
      worker.seek(0);
      double top = frame.plan.y.dtype.max() * worker.y.scale.binding.slot.dtype.max();
      double least = Math.max(Float.MIN_NORMAL, factor.dtype.minPositive());
      float[] value = worker.rowNotes.floats(1);
      value[0] = (float) (largest == 0 ? zeroScale(factor.dtype) : Math.max(largest / top, least));
      worker.y.factor.write(value, 0, worker.y.factor.base, 1, 1);
    }
  }

  private static float largestFinite(Worker worker, float[] run, int count) {
    float[] largest = worker.rowNotes.floats(1);
    largest[0] = 0;
    RUNS.extremes(run, 0, count, PIECE, Runs.Reach.BOTH, largest, 0);
    if (Float.isFinite(largest[0])) {
      return largest[0];
    }
    float finite = 0;
    for (int i = 0; i < count; i++) {
      finite = Float.isFinite(run[i]) ? Math.max(finite, Math.abs(run[i])) : finite;
    }
    return finite;
  }

  private static double zeroScale(DType dtype) {
    return dtype == DType.E8M0 ? dtype.minPositive() : 0;
  }

  @Override
  public void run(Worker worker, long row, int rows, long column, long columns) {
    int group = group(worker.frame);
    int groups = group == 0 ? 1 : (int) Math.ceilDiv(columns, group);
    // Short rows with a scale each have those chosen together.
    int most =
        groups == 1 && loops(worker) == 1 && worker.y.scale.granule(worker.grid.mAxis) == 1
            ? Math.clamp(PIECE / Math.max(columns, 1), 1, PIECE)
            : 1;
    // Blocks of 32 are folded together, which takes more room.
    int room = most * (group == Ggml.BLOCK ? 8 * groups : groups);
    float[] highs = worker.rowNotes.floats(room);
    float[] lows = worker.columnNotes.floats(room);
    for (long r = row; r < row + rows && groups > 0; r += most) {
      int together = (int) Math.min(most, row + rows - r);
      RUNS.fill(highs, 0, together * groups, 0);
      RUNS.fill(lows, 0, together * groups, 0);
      boolean kept = false;
      for (int i = 0; i < together; i++) {
        kept = measure(worker, r + i, column, columns, group, i) && together == 1;
      }
      boolean blanks = chooseScales(worker, r, together, column, Math.max(group, 1), groups);
      for (long loop = 0; loop < loops(worker); loop++) {
        worker.seekLoop(loop);
        for (long i = 0; i < columns; i += TASK) {
          int count = (int) Math.min(TASK, columns - i);
          if (blanks || !inOnePass(worker, r, together, column + i, count)) {
            for (int j = 0; j < together; j++) {
              quantize(
                  worker, r + j, column + i, count, j, groups == 1 ? PIECE : group, kept, blanks);
            }
          }
        }
      }
    }
  }

  private static long loops(Worker worker) {
    return Axes.volume(worker.grid.sizes, worker.grid.loopAxes);
  }

  /**
   * Notes the extremes of each group, from {@code first} on, and returns whether the worker's run
   * then holds the row.
   */
  private static boolean measure(
      Worker worker, long row, long column, long columns, int group, int first) {
    Grid grid = worker.grid;
    float[] highs = worker.rowNotes.floats(0);
    float[] lows = worker.columnNotes.floats(0);
    long loops = loops(worker);
    boolean twoSided = worker.y.zero.present;
    boolean single = group == 0 || columns <= group;
    boolean inPlace = (single || group % Rescale.BLOCK == 0) && worker.a.isRun(grid.nAxis);
    int piece = inPlace ? TASK : PIECE;
    for (long loop = 0; loop < loops; loop++) {
      worker.seekLoop(loop);
      for (long i = 0; i < columns; i += piece) {
        int count = (int) Math.min(piece, columns - i);
        float[] run = inPlace ? worker.a.data.run() : read(worker, row, column + i, count);
        int at = inPlace ? (int) worker.a.data.index(grid.mAxis, row, grid.nAxis, column + i) : 0;
        Reach reach = twoSided ? Reach.UP : Reach.BOTH;
        if (single && twoSided) {
          RUNS.range(run, at, count, highs, lows, first);
        } else if (!single && group == Ggml.BLOCK && loops == 1 && count % group == 0) {
          RUNS.blockExtremes(run, at, count / group, reach, highs);
          RUNS.blockExtremes(run, at, twoSided ? count / group : 0, Reach.DOWN, lows);
        } else {
          RUNS.extremes(run, at, count, single ? piece : group, reach, highs, first);
          RUNS.extremes(
              run, at, twoSided ? count : 0, single ? piece : group, Reach.DOWN, lows, first);
        }
      }
    }
    return !inPlace && loops == 1 && columns <= PIECE;
  }

  /** Stores a stretch through runs, under the scales and zero points in the worker's notes. */
  private static void quantize(
      Worker worker,
      long row,
      long column,
      int columns,
      int first,
      int step,
      boolean kept,
      boolean blanks) {
    float[] scales = worker.rowNotes.floats(0);
    for (int i = 0; i < columns; i += PIECE) {
      int count = Math.min(PIECE, columns - i);
      float[] run = kept ? worker.sums.floats(0) : read(worker, row, column + i, count);
      RUNS.quantize(
          run,
          0,
          count,
          worker.columnNotes.floats(0),
          scales,
          first,
          step,
          0,
          worker.y.zero.present);
      for (int g = 0; blanks && g * step < count; g++) {
        if (!(scales[first + g] != 0 && Float.isFinite(scales[first + g]))) {
          Arrays.fill(run, g * step, Math.min(count, (g + 1) * step), 0);
        }
      }
      write(worker, run, 0, row, column + i, count);
    }
  }

  /**
   * Stores each group's scale and zero point, and replaces its high and low by them, as they were
   * rounded. Returns whether some scale is zero or NaN, so that its codes must be zero.
   */
  private static boolean chooseScales(
      Worker worker, long row, int rows, long column, int group, int groups) {
    Grid grid = worker.grid;
    float[] highs = worker.rowNotes.floats(0);
    float[] lows = worker.columnNotes.floats(0);
    Operand y = worker.y;
    DType target = y.slot().dtype;
    DType dtype = y.scale.binding.slot.dtype;
    float top = (float) (y.zero.present ? target.max() - target.min() : target.max());
    float least = (float) dtype.minPositive();
    float factor = y.factor.present ? y.factor.value(y.factor.base) : 1;
    boolean divides = y.factor.present && y.factor.binding.slot.divides;
    for (int g = 0; g < rows * groups; g++) {
      float range = highs[g] + lows[g];
      float scale = range / top;
      if (Float.isInfinite(range)) {
        scale = highs[g] / top + lows[g] / top;
      } else if (dtype == DType.E8M0 && range > 0) {
        scale = (float) Math.scalb(1.0, Math.getExponent((double) range) - Math.getExponent(top));
      }
      boolean finite = Float.isFinite(scale);
      scale = Math.max(divides ? scale * factor : scale / factor, least);
      highs[g] = !finite ? Float.NaN : range == 0 ? (float) zeroScale(dtype) : scale;
    }
    store(y.scale, grid, row, rows, column, highs, groups);
    y.sides.elementScales(grid.mAxis, row, rows, grid.nAxis, column, group, groups, highs, 0);
    boolean blanks = false;
    for (int g = 0; g < rows * groups; g++) {
      boolean usable = highs[g] != 0 && Float.isFinite(highs[g]);
      blanks |= !usable;
      if (y.zero.present) {
        double zero = Math.rint((float) target.min() + lows[g] / highs[g]);
        lows[g] = usable ? (float) Math.clamp(zero, target.min(), target.max()) : 0;
      }
    }
    if (y.zero.present) {
      store(y.zero, grid, row, rows, column, lows, groups);
    }
    return blanks;
  }

  /** Stores the values of one row, or one value for each of several. */
  private static void store(
      Cursor side, Grid grid, long row, int rows, long column, float[] values, int count) {
    long index = side.index(grid.mAxis, row, grid.nAxis, column);
    long stride = side.binding.strides[rows == 1 ? grid.nAxis : grid.mAxis];
    side.write(values, 0, index, rows * count == 1 ? 1 : stride, rows * count);
  }
}
