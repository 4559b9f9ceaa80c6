package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.Format;
import io.github.narrowcast.spi.RowJob;
import java.util.Arrays;

/** The schedule for few rows of x: w is read once, where it lies, and never laid out in panels. */
abstract class Streaming implements Schedule {
  /**
   * The elements that are copied or read again at a time, so as to stay in the first-level cache.
   */
  static final int CACHED = 8192;

  /**
   * The elements of a row that memory delivers so much faster than shorter runs, that x had better
   * leave the first-level cache.
   */
  static final int LONG_RUN = 4096;

  private static final int JOB_ROWS = 64;

  @Override
  public int maxRows(Grid grid) {
    return RowJob.FEW_ROWS;
  }

  @Override
  public long maxColumns(Frame frame) {
    return 4096;
  }

  /**
   * The most terms in one {@link Step}. It orders a float sum, so it depends on the shape alone.
   */
  int depth(Grid grid) {
    return RowJob.MAX_COUNT;
  }

  /** The words between rows of sums: whole vectors. */
  int pitch(int columns) {
    return Axes.roundUp(columns, 16);
  }

  /** Where in scratch memory the sums start. Only a schedule that moves them need ask. */
  int sumsStart(Worker worker, float[] sums) {
    return 0;
  }

  /** The last terms of a sum, too few for the schedule's loops, which are decoded instead. */
  int rest(Grid grid) {
    return 0;
  }

  /** Adds one stretch of k to the sums. */
  abstract void accumulate(Worker worker, Step step);

  @Override
  public final void run(Worker worker, long row, int rows, long column, long columns) {
    Grid grid = worker.grid;
    Plan plan = worker.frame.plan;
    Step step = worker.step;
    step.locate(row, rows, column, (int) columns, pitch((int) columns));
    int words = sumWords(worker, step);
    float[] sums = worker.sums.floats(words + 2 * step.pitch); // A schedule may use two more rows.
    step.depth = (int) Math.min(depth(grid), grid.k);
    int at = sumsStart(worker, sums);
    RUNS.fill(sums, at, words, 0);
    long loops = grid.k == 0 ? 0 : Axes.volume(grid.sizes, grid.loopAxes);
    int rest = rest(grid);
    long whole = grid.k - rest;
    for (long loop = 0; loop < loops; loop++) {
      worker.seekLoop(loop);
      for (step.k = 0; step.k < whole; step.k += step.depth) {
        step.depth = (int) Math.min(depth(grid), whole - step.k);
        accumulate(worker, step);
      }
      if (rest > 0) {
        step.depth = rest;
        DecodedColumnStream.accumulate(worker, step, at);
      }
    }
    if (plan.metric != null && plan.isCosine()) {
      RUNS.cosines(plan.metric, plan.integerSum, sums, rows * step.pitch);
    }
    worker.finisher.start();
    worker.finisher.finish(sums, at, step.pitch, row, rows, column, step.columns);
  }

  /** The words of a task's sums. A cosine has planes of the two squared norms too. */
  private static int sumWords(Worker worker, Step step) {
    return step.rows * step.pitch * (worker.frame.plan.isCosine() ? 3 : 1);
  }

  /** Where a step adds floats: to the sums, or if those are ints, to zeros. */
  static float[] floatSums(Worker worker, Step step) {
    if (!worker.frame.plan.integerSum) {
      return worker.sums.floats(0);
    }
    float[] partial = worker.slab.floats(sumWords(worker, step));
    RUNS.fill(partial, 0, sumWords(worker, step), 0);
    return partial;
  }

  /** Ends a step that used {@link #floatSums}. */
  static void addFloatSums(Worker worker, Step step) {
    if (worker.frame.plan.integerSum) {
      RUNS.addAsInts(
          worker.slab.floats(0), 0, worker.sums.floats(0), 0, sumWords(worker, step), true);
    }
  }

  /** Reads the step's rows of x as floats, with zeros up to the pitch. */
  static float[] paddedX(Worker worker, Step step, int pitch) {
    float[] x = worker.xBlock.floats(step.rows * pitch);
    readPadded(worker, worker.x(), worker.grid.mAxis, step.row, step.rows, x, pitch);
    return x;
  }

  /** Likewise for the step's stretch of some rows of either input. */
  static void readPadded(
      Worker worker, Operand operand, int axis, long from, int rows, float[] run, int pitch) {
    int depth = worker.step.depth;
    operand.read(axis, from, rows, worker.grid.kAxis, worker.step.k, depth, run, 0, pitch);
    for (int r = 0; depth < pitch && r < rows; r++) {
      Arrays.fill(run, r * pitch + depth, (r + 1) * pitch, 0);
    }
  }

  /**
   * Reads row {@code r} of the step's x as bytes, flipping the bits of a mask, and pads it with
   * zeros to a multiple of 16.
   */
  static byte[] bytesOfX(Worker worker, int r, int mask) {
    Step step = worker.step;
    Grid grid = worker.grid;
    byte[] codes = worker.raw.bytes(step.depth);
    worker.x().readBytes(grid.mAxis, step.row + r, 1, grid.kAxis, step.k, step.depth, codes, 0, 0);
    ByteRuns.flip(codes, step.depth, mask);
    Arrays.fill(codes, step.depth, Axes.roundUp(step.depth, 16), (byte) 0);
    return codes;
  }

  /** How rows reach a loop. */
  enum Form {
    IN_PLACE,
    COPIED,
    DECODED
  }

  /** How an operand's rows reach a loop that takes them as they are stored. */
  static Form stored(Worker worker, Operand operand, int rowAxis, boolean takesSegments) {
    Cursor data = operand.data;
    long parity = data.base | operand.stride(rowAxis);
    long stride = worker.grid.k == 1 ? 1 : operand.stride(worker.grid.kAxis);
    return data.isDirect(takesSegments, parity, stride) ? Form.IN_PLACE : Form.COPIED;
  }

  /** How many rows of w go into one job: all that fit, unless they are read more than once. */
  static int jobRows(Step step, boolean direct) {
    return direct && step.rows == 1 ? JOB_ROWS : Math.clamp(CACHED / step.depth & ~3, 4, JOB_ROWS);
  }

  /**
   * Finds the rows of a step, or copies or decodes them, and returns the memory they are then in.
   */
  static Object stage(
      Worker worker,
      Operand operand,
      int rowAxis,
      long row,
      int rows,
      Form form,
      Scratch scratch,
      long[] starts) {
    Step step = worker.step;
    int kAxis = worker.grid.kAxis;
    Binding binding = operand.data.binding;
    Format format = binding.slot.format;
    if (form == Form.IN_PLACE) {
      binding.positions(
          operand.data.base + step.k * binding.strides[kAxis], rowAxis, row, rows, starts);
      for (int r = 0; format != null && r < rows; r++) {
        starts[r] = binding.blockOffset(format, starts[r]);
      }
      return binding.memory;
    }
    boolean blocks = format != null && form == Form.COPIED;
    int pitch =
        blocks ? (int) binding.slot.storage.byteSize(step.depth) : Axes.roundUp(step.depth, 32);
    for (int r = 0; r < rows; r++) {
      starts[r] = (long) r * pitch;
    }
    if (form == Form.DECODED) {
      float[] run = scratch.floats(rows * pitch);
      operand.read(rowAxis, row, rows, kAxis, step.k, step.depth, run, 0, pitch);
      return run;
    }
    Object copy = scratch.array(binding.slot.dtype, rows * pitch);
    for (int r = 0; r < rows; r++) {
      long index = operand.data.index(rowAxis, row + r, kAxis, step.k);
      if (format == null) {
        Elements.gather(binding, index, binding.strides[kAxis], step.depth, copy, r * pitch);
      } else {
        Elements.readUnits(binding, binding.blockOffset(format, index), pitch, copy, r * pitch);
      }
    }
    return copy;
  }
}
