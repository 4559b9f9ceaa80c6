package io.github.narrowcast.engine;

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
    column = from;
    count = columns;
    if (epilogue == null && y.isDense(grid.mAxis, grid.nAxis, columns, pitch)) {
      long index = y.data.index(grid.mAxis, firstRow, grid.nAxis, from);
      y.data.write(sums, at, index, y.stride(grid.nAxis), rows * columns);
      return;
    }
    for (row = firstRow; row < firstRow + rows; row++, at += pitch) {
      long index = y.data.index(grid.mAxis, row, grid.nAxis, from);
      if (epilogue != null) {
        epilogue.finish(
            sums,
            at,
            columns,
            worker.a.slot().scaledFirst ? UNUSED : scales(A_SCALE, worker.a),
            worker.b.slot().scaledFirst ? UNUSED : scales(B_SCALE, worker.b),
            side(BIAS, worker.bias),
            y.slot().accumulates ? existing(index, stride) : UNUSED,
            scales(Y_SCALE, y),
            side(Y_ZERO, y.zero));
      }
      y.data.write(sums, at, index, stride, columns);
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
      operand.scales(worker.grid.mAxis, row, worker.grid.nAxis, column, 1, count, run, 0);
    }
    return run;
  }

  private float[] side(int which, Cursor cursor) {
    if (!cursor.present) {
      return UNUSED;
    }
    float[] run = runs[which].floats(count);
    if (moved(which, cursor)) {
      cursor.sample(worker.grid.mAxis, row, worker.grid.nAxis, column, 1, count, run, 0);
    }
    return run;
  }

  private boolean moved(int which, Cursor cursor) {
    long source = cursor.index(worker.grid.mAxis, row, Axes.UNIT, 0);
    boolean moved = source != sources[which];
    sources[which] = source;
    return moved;
  }
}
