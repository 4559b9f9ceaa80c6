package io.github.narrowcast.engine;

import io.github.narrowcast.spi.Role;

/**
 * Reduces a call's axes to three inner ones, m, n and k, and cuts the work into tasks.
 *
 * <p>Axes of one group that lie back to back in every operand merge. The rest become outer loops:
 * over batches if the output has them, and otherwise inside the sum. A conversion uses n for its
 * runs and m for its rows. No sum is split between tasks, so their size never changes a result.
 */
final class Grid {
  /** The multiply-adds, at about one per streamed weight, that are worth waking a thread for. */
  private static final long WORK_PER_THREAD = 1 << 20;

  /** Task edges fall on multiples of these, which every tile's shape divides. */
  static final int ROW_GRANULE = 48;

  static final int COLUMN_GRANULE = 64;

  /** The extents after merging: an absorbed axis has 1. */
  final long[] sizes = new long[Axes.MAX + 1];

  int mAxis;
  int nAxis;
  int kAxis;
  long m;
  long n;
  long k;
  int batchAxes;

  /** Whether both inputs have n. */
  boolean isPaired;

  /** Outer axes that one task loops over. */
  int loopAxes;

  long taskRows;
  long taskColumns;
  long tasks;
  int threads;

  @SuppressWarnings("NullAway.Init") // Set by lay.
  Slot w;

  @SuppressWarnings("NullAway.Init")
  Schedule schedule;

  private final Frame frame;
  private long rowTasks;
  private long columnTasks;

  Grid(Frame frame) {
    this.frame = frame;
    sizes[Axes.UNIT] = 1;
  }

  void lay(int allowedThreads) {
    for (int axis = 0; axis < frame.rank; axis++) {
      sizes[axis] = frame.extents[axis];
    }
    if (frame.plan.isProduct()) {
      layProduct();
    } else {
      layConversion();
    }
    m = sizes[mAxis];
    n = sizes[nAxis];
    k = sizes[kAxis];
    schedule =
        frame.plan.isProduct() ? frame.plan.schedules(w).choose(frame) : Elementwise.of(frame);
    cut(allowedThreads);
  }

  private void layProduct() {
    Plan plan = frame.plan;
    kAxis = merge(reducedAxis(), plan.reducedAxes, plan.sequential);
    int aFree = plan.freeAxes(plan.a);
    int bFree = plan.isPaired() ? plan.batchAxes : plan.freeAxes(plan.b);
    int aAxis = merge(freeAxis(aFree), aFree, false);
    int bAxis = merge(freeAxis(bFree), bFree, false);
    boolean swap = OperandChoice.firstIsW(frame, aAxis, bAxis);
    w = swap ? plan.a : plan.b;
    mAxis = swap ? bAxis : aAxis;
    nAxis = swap ? aAxis : bAxis;
    isPaired = plan.isPaired();
    if (!isPaired && frame.packedPanels() == null) {
      considerPairing(merge(freeAxis(plan.batchAxes), plan.batchAxes, false));
    }
    batchAxes = longAxes(plan.y.axisMask) & ~(1 << mAxis | 1 << nAxis);
    loopAxes = longAxes(plan.reducedAxes) & ~(1 << kAxis);
  }

  /**
   * Makes a batch axis n if the inputs lie along it, as channels do in a depthwise convolution.
   * Large products are better off gathering their operands.
   */
  private void considerPairing(int batchAxis) {
    double rows = (double) sizes[mAxis];
    double columns = (double) sizes[nAxis];
    double depth = (double) sizes[kAxis];
    double gathered = rows * columns + (rows + columns) * depth;
    if (sizes[batchAxis] >= Schedules.SHORT
        && rows * columns * depth < 1024 + 4 * gathered
        && PairedColumnStream.takes(frame, batchAxis)) {
      isPaired = true;
      mAxis = Axes.UNIT;
      nAxis = batchAxis;
    }
  }

  /** The axis of the blocks if there is one; a sequential sum must end with the last one named. */
  private int reducedAxis() {
    Plan plan = frame.plan;
    if (Integer.bitCount(plan.reducedAxes) <= 1) {
      return Axes.last(plan.reducedAxes);
    }
    int candidates = longAxes(plan.reducedAxes);
    if (plan.sequential) {
      return Axes.last(candidates);
    }
    int blocked = blockAxis();
    return blocked != Axes.ABSENT && Axes.has(candidates, blocked) ? blocked : longest(candidates);
  }

  /** The axis along which blocks run: of the output's format, an input's, or else some scales. */
  private int blockAxis() {
    int found = Axes.ABSENT;
    boolean ofFormat = false;
    for (Binding binding : frame.bound) {
      Slot slot = binding.slot;
      if (slot.format != null && (slot.written || !ofFormat)) {
        found = Checks.blockedAxis(frame, binding);
        ofFormat = true;
      } else if (!ofFormat && slot.blockAxis != Axes.ABSENT) {
        found = slot.blockAxis;
      }
    }
    return found;
  }

  /** Prefers an axis along which an input is contiguous, then a long one. */
  private int longest(int candidates) {
    int best = Axes.UNIT;
    long bestScore = 0;
    for (int rest = candidates; rest != 0; rest &= rest - 1) {
      int axis = Axes.first(rest);
      long score = Math.min(sizes[axis], 1 << 20);
      score *= frame.binding(Role.A).strides[axis] == 1 ? 1 << 10 : 1;
      score *= frame.binding(Role.B).strides[axis] == 1 ? 1 << 10 : 1;
      if (score >= bestScore) {
        best = axis;
        bestScore = score;
      }
    }
    return best;
  }

  /** Of a group of output axes, the one along which the output's steps are shortest. */
  private int freeAxis(int group) {
    if (Integer.bitCount(group) <= 1) {
      return Axes.last(group);
    }
    long[] strides = frame.binding(Role.Y).strides;
    int best = Axes.UNIT;
    for (int rest = longAxes(group); rest != 0; rest &= rest - 1) {
      int axis = Axes.first(rest);
      best = best == Axes.UNIT || strides[axis] <= strides[best] ? axis : best;
    }
    return best;
  }

  private void layConversion() {
    int all = (1 << frame.rank) - 1;
    int blocked = blockAxis();
    kAxis = Axes.UNIT;
    nAxis = merge(blocked == Axes.ABSENT ? freeAxis(all) : blocked, all, false);
    Slot scale = frame.plan.slot(Role.Y_SCALE);
    int outer = longAxes(all) & ~(1 << nAxis);
    loopAxes = scale != null && scale.computed ? outer & ~scale.axisMask : 0;
    mAxis = freeAxis(outer & ~loopAxes);
    batchAxes = outer & ~loopAxes & ~(1 << mAxis);
  }

  /**
   * The axes of a group that move a cursor: those whose extent is not 1, and one that is listed.
   */
  private int longAxes(int group) {
    int listed = Math.max(frame.plan.a.listedAxis, frame.plan.b.listedAxis);
    int mask = listed == Axes.ABSENT ? 0 : group & 1 << listed;
    for (; group != 0; group &= group - 1) {
      mask |= sizes[Axes.first(group)] == 1 ? 0 : Integer.lowestOneBit(group);
    }
    return mask;
  }

  /** Lets an axis absorb others of its group; if {@code inOrder}, only those named just before. */
  private int merge(int inner, int group, boolean inOrder) {
    int rest = longAxes(group & ~(1 << inner));
    while (rest != 0) {
      int outer = Axes.last(rest);
      if (adjoins(outer, inner)) {
        sizes[inner] *= sizes[outer];
        sizes[outer] = 1;
        rest = longAxes(group & ~(1 << inner));
      } else {
        rest = inOrder ? 0 : rest ^ (1 << outer);
      }
    }
    return inner;
  }

  private boolean adjoins(int outer, int inner) {
    for (Slot slot : frame.plan.slots) {
      Binding binding = frame.binding(slot.role);
      // A conversion goes on from row to row, if each has whole blocks.
      int block = inner == slot.blockAxis && !frame.plan.isProduct() ? slot.block : 1;
      if (!binding.isLinear(outer)
          || (block == 1 ? !binding.isLinear(inner) : sizes[inner] % block != 0)
          || binding.strides[outer] != binding.strides[inner] * (sizes[inner] / block)
          || (slot.computed && Axes.has(slot.axisMask, outer) != Axes.has(slot.axisMask, inner))) {
        return false;
      }
    }
    return inner != Axes.UNIT;
  }

  private void cut(int allowedThreads) {
    long batches = Axes.volume(sizes, batchAxes);
    threads = 1;
    if (allowedThreads > 1) {
      long depth = Math.max(1, Axes.times(k, Axes.volume(sizes, loopAxes)));
      long work = Axes.times(Axes.times(batches, schedule.cost(m)), Axes.times(n, depth));
      threads = Math.clamp(work / WORK_PER_THREAD, 1, allowedThreads);
    }
    taskRows = share(m, schedule.maxRows(this), schedule.rowGranule());
    taskColumns = share(n, schedule.maxColumns(frame), schedule.columnGranule(frame));
    count(batches);
    // Several tasks per thread even out their speeds. Columns go first: w is then packed only once.
    while (threads > 1 && tasks < 4L * threads) {
      long columns = share(n, taskColumns / 2, schedule.columnGranule(frame));
      long rows = share(m, taskRows / 2, schedule.rowGranule());
      boolean canHalveRows = rows < taskRows && rows < m;
      if (columns < taskColumns && (columns >= 2 * COLUMN_GRANULE || !canHalveRows)) {
        taskColumns = columns;
      } else if (canHalveRows) {
        taskRows = rows;
      } else {
        break;
      }
      count(batches);
    }
    threads = Math.clamp(tasks, 1, threads);
  }

  /** The length of even pieces of an extent: about {@code most}, and whole granules. */
  private static long share(long extent, long most, long granule) {
    if (extent <= most) {
      return Math.max(extent, 1);
    }
    long pieces = Math.ceilDiv(extent, Math.max(most, 1));
    return Math.ceilDiv(Math.ceilDiv(extent, pieces), granule) * granule;
  }

  private void count(long batches) {
    rowTasks = m == taskRows ? 1 : Math.ceilDiv(m, taskRows);
    columnTasks = n <= taskColumns ? 1 : Math.ceilDiv(n, taskColumns);
    tasks = batches * rowTasks * columnTasks;
  }

  /** Runs one task. */
  void run(Worker worker, long task) {
    long row = 0;
    long column = 0;
    if (tasks > 1 || batchAxes != 0) {
      column = task % columnTasks * taskColumns;
      row = task / columnTasks % rowTasks * taskRows;
      Axes.unravel(task / columnTasks / rowTasks, sizes, batchAxes, worker.coordinates);
    }
    worker.seek(batchAxes);
    schedule.run(
        worker, row, (int) Math.min(taskRows, m - row), column, Math.min(taskColumns, n - column));
  }
}
