package io.github.narrowcast.engine;

import io.github.narrowcast.spi.Role;
import io.github.narrowcast.spi.RowJob;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.RowProducts;
import org.jspecify.annotations.Nullable;

/**
 * One thread's place in the operands of a call, and its scratch memory, which outlives the call.
 */
final class Worker implements AutoCloseable {
  private static final Pool<Worker> POOL =
      new Pool<>() {
        @Override
        protected Worker initialValue() {
          return new Worker();
        }
      };

  /** The products that repay asking where an array lies. */
  private static final int WORK_TO_ALIGN = 1 << 15;

  /** The position on each outer axis. */
  final long[] coordinates = new long[Axes.MAX + 1];

  final Scratch sums = new Scratch();
  final Scratch xBlock = new Scratch();
  final Scratch wBlock = new Scratch();

  /** Words on their way into a block, and partial sums on their way into {@link #sums}. */
  final Scratch slab = new Scratch();

  /** What a slab is made from. */
  final Scratch raw = new Scratch();

  /** Stored elements on their way to or from a loop that cannot reach them where they lie. */
  final Scratch staging = new Scratch();

  /** The values of a side operand on their way to being repeated. */
  final Scratch samples = new Scratch();

  /** What a schedule keeps for each row of a task, and for each column. */
  final Scratch rowNotes = new Scratch();

  final Scratch columnNotes = new Scratch();

  /** Where the current ones lie in {@link #sums}. */
  final Sums kept = new Sums();

  final Step step = new Step();
  final Block block = new Block(this);
  final long[] starts = new long[RowJob.MAX_ROWS];
  final RowJob job = new RowJob();
  final float[] results = new float[RowProducts.RESULTS];
  final ZeroTerms zeroTerms = new ZeroTerms(this);
  final ActivationRows activations = new ActivationRows(this);
  final Groups groups = new Groups();
  final Finisher finisher = new Finisher(this);
  final TurnedInput turnedInput = new TurnedInput(this);

  private final Cursor[] cursors = new Cursor[Plan.ROLES];
  final Operand a = new Operand(this, Role.A);
  final Operand b = new Operand(this, Role.B);
  final Operand y = new Operand(this, Role.Y);
  final SideCursor bias = register(Role.BIAS, new SideCursor(this));

  @SuppressWarnings("NullAway.Init") // Set by open.
  Frame frame;

  @SuppressWarnings("NullAway.Init")
  Grid grid;

  private @Nullable RoundedRows rounded;

  /** Whether the first input is w. */
  private boolean swapped;

  static Worker open(Frame frame) {
    Worker worker = POOL.take();
    if (worker.frame != frame) {
      worker.frame = frame;
      worker.grid = frame.grid;
      for (Cursor cursor : worker.cursors) {
        cursor.present = false;
      }
      for (Binding binding : frame.bound) {
        Cursor cursor = worker.cursor(binding.slot.role);
        cursor.binding = binding;
        cursor.present = true;
      }
    }
    worker.swapped = frame.grid.w == frame.plan.a;
    return worker;
  }

  /** Makes a cursor the one for a role. */
  <C extends Cursor> C register(Role role, C cursor) {
    cursors[Plan.index(role)] = cursor;
    return cursor;
  }

  Cursor cursor(Role role) {
    return cursors[Plan.index(role)];
  }

  /** Made on first use, since it needs the Vector API. */
  RoundedRows rounded() {
    if (rounded == null) {
      rounded = new RoundedRows(this);
    }
    return rounded;
  }

  /**
   * Where in scratch memory the step's words load fastest, which is within its slack. It overwrites
   * the first word.
   */
  int lineStart(float[] scratch) {
    Accelerator accelerator = Acceleration.active();
    boolean pays = (long) step.rows * step.columns * step.depth >= WORK_TO_ALIGN;
    return pays && accelerator != null ? accelerator.lineStart(scratch) : 0;
  }

  Operand x() {
    return swapped ? b : a;
  }

  Operand w() {
    return swapped ? a : b;
  }

  /** Moves every cursor to the {@link #coordinates} of some outer axes. */
  void seek(int axes) {
    for (Slot slot : frame.plan.slots) {
      cursor(slot.role).seek(coordinates, axes);
    }
  }

  /** Moves to one step of the outer axes that a task loops over. */
  void seekLoop(long step) {
    if (grid.loopAxes != 0) {
      Axes.unravel(step, grid.sizes, grid.loopAxes, coordinates);
      seek(grid.batchAxes | grid.loopAxes);
    }
  }

  @Override
  public void close() {
    POOL.give(this);
  }
}
