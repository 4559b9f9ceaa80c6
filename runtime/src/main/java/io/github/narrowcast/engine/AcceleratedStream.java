package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;
import static io.github.narrowcast.tile.RowProducts.MAX_ROWS;
import static io.github.narrowcast.tile.RowProducts.PITCH;
import static java.util.Objects.requireNonNull;

import io.github.narrowcast.spi.RowJob;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Kept;
import io.github.narrowcast.tile.RowProducts;
import org.jspecify.annotations.Nullable;

/**
 * Streams rows of w through an accelerator. A subclass lays x out as its {@link RowLayout} says.
 */
abstract class AcceleratedStream extends Streaming {
  /** The bytes of w that are read again for each pass over x, from the second-level cache. */
  private static final int REREAD = 1 << 17;

  /** The bytes of x that one pass keeps in the first-level cache. */
  private static final int X_CACHED = 24576;

  /** Weights of so many elements are taken to come from memory. */
  private static final int UNCACHED = 1 << 22;

  /** Every stretch of k starts on a multiple of this. */
  static final int LONGEST_BLOCK = 256;

  private final RowProducts products;
  private final RowLayout layout;

  /** The loops for the passes after the first. */
  private final RowProducts later;

  /** If rows are dear to decode: the loops for a first pass that keeps them, and for the others. */
  private final @Nullable RowProducts keeping;

  private final RowProducts kept;

  AcceleratedStream(Accelerator accelerator, RowLayout layout) {
    this(accelerator, layout, layout);
  }

  /** Later passes may have a layout that leaves out results which the first one has given. */
  AcceleratedStream(Accelerator accelerator, RowLayout layout, RowLayout laterLayout) {
    this.products = accelerator.rowProducts(layout);
    this.layout = layout;
    later = accelerator.rowProducts(laterLayout);
    keeping = products.keeping();
    kept = keeping == null ? products : accelerator.rowProducts(new Kept(layout.splits()));
  }

  @Override
  final int rest(Grid grid) {
    return (int) grid.k & (products.granule() - 1);
  }

  /** The rows of x that one pass over w takes. */
  final int vectors() {
    return products.vectors();
  }

  @Override
  public final int maxRows(Grid grid) {
    return Grid.ROW_GRANULE;
  }

  @Override
  public final long maxColumns(Frame frame) {
    return frame.grid.m <= RowJob.FEW_ROWS ? super.maxColumns(frame) : 1024;
  }

  @Override
  public final long cost(long rows) {
    return Math.ceilDiv(rows, 2);
  }

  @Override
  final int depth(Grid grid) {
    int bytes = xBytes() * (int) Math.min(grid.m, products.vectors());
    boolean repeated = layout instanceof RowLayout.Blocks;
    int cached = Integer.highestOneBit(X_CACHED / (repeated ? 4 * bytes : bytes));
    boolean waitsForW = grid.m <= 12 && !keeps(grid.m) && grid.k >= UNCACHED / Math.max(1, grid.n);
    int most = Math.min(layout.maxCount(), Math.max(cached, waitsForW ? LONG_RUN : 0));
    if (grid.k <= most) {
      return most;
    }
    // Stretches of about one length, since a very short last one costs far more than its share.
    return Axes.roundUp((int) Math.ceilDiv(grid.k, Math.ceilDiv(grid.k, most)), LONGEST_BLOCK);
  }

  /** The bytes of the first-level cache that an element of x is allowed. */
  int xBytes() {
    return 1;
  }

  /** Lays out row {@code r} of the step's x, from word {@code at}. */
  abstract void prepare(Worker worker, int r, float[] x, int at);

  /** Reads the side operands that all rows of w share in a step. */
  void prepareSides(Worker worker) {}

  /** Reads the side operands of some rows of w, and returns those that the loops need. */
  float[] sides(Worker worker, long row, int rows) {
    float[] sides = worker.columnNotes.floats(layout.sideWords(worker.step.depth));
    if (layout.group() > 0) {
      readScales(worker, row, rows, sides);
      if (layout.zeros()) {
        worker.w().zero.sampleGroups(row, rows, layout.group(), sides, RowLayout.ZEROS);
      }
    }
    return sides;
  }

  /** Reads the scale of each group of those rows. */
  void readScales(Worker worker, long row, int rows, float[] sides) {
    worker.w().sides.groupScales(row, rows, layout.group(), sides);
  }

  /** Readies the results of vector {@code v} of a call, whose sums so far lie from {@code at}. */
  void resume(Worker worker, int v, int at, int rows) {}

  /** Adds the results of row {@code r} of x, which was vector {@code v} of a call, to the sums. */
  void combine(Worker worker, int r, int v, int at, int rows) {
    FloatRuns.add(worker.results, v * MAX_ROWS, worker.sums.floats(0), at, rows);
  }

  /** Whether the results of a first pass show rows that the loops cannot take. */
  boolean refuses(float[] results) {
    return false;
  }

  @Override
  void accumulate(Worker worker, Step step) {
    accumulateFrom(worker, step, 0);
  }

  /** Takes the step's columns from one on, and returns the first that is refused, or their end. */
  final int accumulateFrom(Worker worker, Step step, int first) {
    boolean keeps = keeps(step.rows);
    int room = keeps ? Kept.WORDS : 0;
    float[] x = worker.xBlock.floats(room + step.rows * PITCH);
    int xAt = room + worker.lineStart(x);
    for (int r = 0; r < step.rows; r++) {
      prepare(worker, r, x, xAt + r * PITCH);
    }
    prepareSides(worker);
    Form form = stored(worker, worker.w(), worker.grid.nAxis, true);
    int most = Math.min(rowsPerCall(step, form), keeps ? Kept.MAX_ROWS : MAX_ROWS);
    for (int j = first; j < step.columns; j += most) {
      if (!multiply(worker, xAt, form, j, Math.min(most, step.columns - j))) {
        return j;
      }
    }
    return step.columns;
  }

  /** Whether decoded rows are kept. At 512 bits that takes a third pass to pay. */
  private boolean keeps(long rows) {
    return keeping != null && rows > (Platform.MANY_REGISTERS ? 2L : 1L) * vectors();
  }

  private int rowsPerCall(Step step, Form form) {
    int budget =
        form != Form.IN_PLACE ? 2 * CACHED : step.rows > vectors() ? REREAD : RowProducts.MAX_BYTES;
    int fitting =
        layout.group() == 0
            ? MAX_ROWS
            : RowLayout.MAX_GROUPS / Math.ceilDiv(step.depth, layout.group());
    return Math.clamp(budget / layout.storage().byteSize(step.depth), 4, fitting) & -4;
  }

  /**
   * Takes the step's rows of x, in even passes, over some rows of w from the step's {@code j} on.
   * Returns false, with no sum changed, if it {@link #refuses} them.
   */
  private boolean multiply(Worker worker, int xAt, Form form, int j, int rows) {
    Step step = worker.step;
    Operand w = worker.w();
    int nAxis = worker.grid.nAxis;
    long[] starts = worker.starts;
    // Two starts tell those of all rows that are evenly spaced.
    boolean even = form == Form.IN_PLACE && w.data.binding.isLinear(nAxis);
    int located = even ? 2 : rows;
    Object memory = stage(worker, w, nAxis, step.column + j, located, form, worker.wBlock, starts);
    toBytes(w.slot(), starts, located);
    long stride = even && rows > 1 ? starts[1] - starts[0] : RowProducts.LISTED;
    float[] sides = sides(worker, step.column + j, rows);
    float[] x = worker.xBlock.floats(0);

    boolean keeps = keeps(step.rows);
    RowProducts loops = keeps ? requireNonNull(keeping) : products;
    RowProducts next = keeps ? kept : later;
    int passes = 1 + Math.ceilDiv(Math.max(0, step.rows - vectors()), next.vectors());
    for (int r = 0; passes > 0; passes--, loops = next) {
      int vectors = Math.min(loops.vectors(), (step.rows - r) / passes);
      for (int v = 0; v < vectors; v++) {
        resume(worker, v, (r + v) * step.pitch + j, rows);
      }
      int count = Axes.roundUp(step.depth, loops.granule());
      loops.multiply(
          x, xAt + r * PITCH, vectors, memory, starts, stride, rows, count, sides, worker.results);
      if (r == 0 && refuses(worker.results)) {
        return false;
      }
      for (int v = 0; v < vectors; v++, r++) {
        combine(worker, r, v, r * step.pitch + j, rows);
      }
      if (keeps) {
        memory = x;
        starts[0] = (long) (xAt - Kept.WORDS) * Float.BYTES;
        stride = Kept.PITCH * Float.BYTES;
      }
    }
    return true;
  }

  private static void toBytes(Slot w, long[] starts, int rows) {
    int shift = Integer.numberOfTrailingZeros(w.dtype.bits()) - 2;
    for (int r = 0; shift != 1 && r < rows; r++) {
      starts[r] = starts[r] << shift >> 1;
    }
  }

  /** Returns sides that hold the zero points of some rows of w, if those are needed. */
  static float[] zeroPoints(Worker worker, long row, int rows, boolean needed) {
    float[] zeros = worker.columnNotes.floats(rows);
    return needed ? worker.w().sides.zeros(worker.grid.nAxis, row, rows, zeros) : zeros;
  }

  /** Reads row {@code r} of the step's x as a run, padded with zeros. */
  static void readX(Worker worker, int r, float[] run, int at) {
    Step step = worker.step;
    Grid grid = worker.grid;
    worker.x().read(grid.mAxis, step.row + r, 1, grid.kAxis, step.k, step.depth, run, at, 0);
    RUNS.fill(run, at + step.depth, -step.depth & (RowProducts.PADDING - 1), 0);
  }
}
