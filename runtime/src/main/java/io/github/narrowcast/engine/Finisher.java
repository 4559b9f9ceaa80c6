package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.spi.Epilogue;
import java.util.Arrays;

/** Feeds finished sums and the side operands of each row to the epilogue, and stores the result. */
final class Finisher {
  private static final int A_SCALE = 0;
  private static final int B_SCALE = 1;
  private static final int BIAS = 2;
  private static final int Y_SCALE = 3;
  private static final int Y_ZERO = 4;
  private static final float[] UNUSED = {};

  /** Writing fewer elements than this costs more to start than to do. */
  private static final int SHORT = 128;

  private final Worker worker;
  private final Scratch existing = new Scratch();
  private final Scratch[] runs = {
    new Scratch(), new Scratch(), new Scratch(), new Scratch(), new Scratch()
  };

  /** The index that each run was read from, so that a run which rows share is read once. */
  private final long[] sources = new long[runs.length];

  private long row;
  private long column;
  private int count;

  Finisher(Worker worker) {
    this.worker = worker;
  }

  /** Forgets the runs of the previous task. */
  void start() {
    if (worker.frame.plan.epilogue != null) {
      Arrays.fill(sources, -1);
    }
  }

  /** Finishes rows of sums that are {@code pitch} apart. */
  void finish(float[] sums, int at, int pitch, long firstRow, int rows, long from, int columns) {
    Grid grid = worker.grid;
    Operand y = worker.y;
    Epilogue epilogue = worker.frame.plan.epilogue;
    long stride = columns == 1 ? 1 : y.stride(grid.nAxis);
    boolean transposed =
        stride != 1 && y.stride(grid.mAxis) == 1 && rows >= (stride == rows ? 4 : 16);
    boolean joined =
        y.isDense(grid.mAxis, grid.nAxis, columns, columns)
            && (columns < SHORT || (pitch == columns && epilogue == null));
    column = from;
    count = columns;
    for (int r = 0; r < rows && (epilogue != null || !(transposed || joined)); r++) {
      row = firstRow + r;
      long index = y.data.index(grid.mAxis, row, grid.nAxis, from);
      if (epilogue != null) {
        apply(epilogue, sums, at + r * pitch, index, stride);
      }
      if (!transposed && !joined) {
        y.data.write(sums, at + r * pitch, index, stride, columns);
      }
    }
    long first = y.data.index(grid.mAxis, firstRow, grid.nAxis, from);
    if (transposed) {
      writeTransposed(sums, at, pitch, rows, first);
    } else if (joined) {
      writeJoined(sums, at, pitch, rows, first);
    }
  }

  private void apply(Epilogue epilogue, float[] sums, int at, long index, long stride) {
    Operand y = worker.y;
    epilogue.finish(
        sums,
        at,
        count,
        worker.a.slot().scaledFirst ? UNUSED : scales(A_SCALE, worker.a),
        worker.b.slot().scaledFirst ? UNUSED : scales(B_SCALE, worker.b),
        side(BIAS, worker.bias),
        y.slot().accumulates ? existing(index, stride) : UNUSED,
        scales(Y_SCALE, y),
        side(Y_ZERO, y.zero));
  }

  /** Writes rows that follow each other in the output as one run. */
  private void writeJoined(float[] sums, int at, int pitch, int rows, long index) {
    if (pitch != count && rows > 1) {
      float[] run = worker.slab.floats(rows * count);
      RUNS.copy(sums, at, pitch, rows, count, run, 0);
      sums = run;
      at = 0;
    }
    worker.y.data.write(sums, at, index, worker.y.stride(worker.grid.nAxis), rows * count);
  }

  /** Writes the sums of each column as a run, or those of several if they lie back to back. */
  private void writeTransposed(float[] sums, int at, int pitch, int rows, long index) {
    long stride = worker.y.stride(worker.grid.nAxis);
    float[] run = worker.slab.floats(rows * SHORT);
    for (int j = 0; j < count; j += SHORT) {
      int columns = Math.min(SHORT, count - j);
      RUNS.transpose(sums, at + j, pitch, rows, columns, run, 0, rows, worker.staging);
      int together = stride == rows ? columns : 1;
      for (int c = 0; c < columns; c += together) {
        worker.y.data.write(run, c * rows, index + (j + c) * stride, 1, together * rows);
      }
    }
  }

  private float[] existing(long index, long stride) {
    float[] run = existing.floats(count);
    worker.y.data.read(index, stride, count, run, 0);
    return run;
  }

  private float[] scales(int which, Operand operand) {
    if (!operand.scale.present) {
      return UNUSED;
    }
    float[] run = runs[which].floats(count);
    if (moved(which, operand.scale)) {
      operand.sides.scales(worker.grid.mAxis, row, worker.grid.nAxis, column, count, run);
    }
    return run;
  }

  private float[] side(int which, SideCursor cursor) {
    if (!cursor.present) {
      return UNUSED;
    }
    float[] run = runs[which].floats(count);
    if (moved(which, cursor)) {
      cursor.sample(worker.grid.mAxis, row, worker.grid.nAxis, column, 1, count, run, 0);
    }
    return run;
  }

  private boolean moved(int which, SideCursor cursor) {
    long source = cursor.index(worker.grid.mAxis, row, Axes.UNIT, 0);
    boolean moved = source != sources[which];
    sources[which] = source;
    return moved;
  }
}
