package io.github.narrowcast.engine;

import org.jspecify.annotations.Nullable;

/** Where the blocked schedule's current rows of x, panels of w, sums and notes lie. */
final class Block {
  private static final float[] NONE = {};

  /** The number of the first row within its task. */
  int firstRow;

  /** The rows of x, as the tile takes them. */
  float[] x = NONE;

  int xAt;
  int xPitch;

  /** The words in a row of x. */
  int xWords;

  /** Where the panels start, if they are laid out for each stretch. */
  int wAt;

  /** The tile's steps in this stretch of k. */
  int steps;

  /** Where the notes of the first column are. */
  int notesAt;

  /** The panels across the task, and the words from one to the next in an array. */
  int panelCount;

  int panelWords;

  /** The sums that are made in the output itself, and so need no finishing. */
  final Sums direct = new Sums();

  /** How many of the first columns those are: whole panels. */
  int directColumns;

  /** For bytes: whether x or w keeps so far within its range that two products fit a short. */
  boolean small;

  private final Worker worker;

  @SuppressWarnings("NullAway.Init") // Set by start.
  private Panels panels;

  private @Nullable PackedPanels packed;
  private int firstPanel;
  private int wholePanels;

  /** The words before this stretch of k in a packed panel. */
  private int stretchAt;

  Block(Worker worker) {
    this.worker = worker;
  }

  void start(Panels kind, @Nullable PackedPanels laidOut, long column, int pitch, int rows) {
    panels = kind;
    packed = laidOut;
    notesAt = laidOut == null ? 0 : (int) column;
    firstPanel = notesAt / kind.tile.columns();
    worker.columnNotes.floats(pitch);
    worker.rowNotes.floats(rows);
  }

  void next(Step step, int row, int sumsAt) {
    firstRow = row;
    xWords = panels.xWords(step.depth);
    steps = Math.ceilDiv(step.depth, panels.termsPerStep());
    int width = panels.tile.columns();
    panelCount = Math.ceilDiv(step.columns, width);
    wholePanels = step.columns / width;
    panelWords = packed == null ? panels.wWords(step.depth) * width : packed.words();
    stretchAt = packed == null ? 0 : panels.wWords((int) step.k) * width;
    worker.kept.locate(worker.sums.floats(0), sumsAt, step.pitch);
    small = packed == null ? step.smallWeights : packed.smallWeights;
    directColumns = 0;
    if (outputTakesSums(step)) {
      Grid grid = worker.grid;
      Operand y = worker.y;
      long index = y.data.index(grid.mAxis, step.row, grid.nAxis, step.column);
      direct.locate(
          y.data.binding.memory, (int) index, step.rows == 1 ? 0 : (int) y.stride(grid.mAxis));
      directColumns = wholePanels * width;
    }
  }

  private boolean outputTakesSums(Step step) {
    Plan plan = worker.frame.plan;
    Object memory = worker.y.data.binding.memory;
    boolean asTheyAre =
        plan.integerSum
            ? memory instanceof int[] && panels.tile.takesInts()
            : memory instanceof float[] && plan.y.writer == null;
    return asTheyAre
        && plan.epilogue == null
        && worker.y.stride(worker.grid.nAxis) == 1
        && step.rows % panels.rowGranule() == 0;
  }

  /** Lets go of the caller's memory. */
  void release() {
    packed = null;
    x = NONE;
    direct.release();
  }

  /** The sums of a column. */
  Sums sums(int column) {
    return column < directColumns ? direct : worker.kept;
  }

  /** The end of the panels from {@code p} on that one call takes: whole ones in one array. */
  int endOfRun(int p) {
    if (p == wholePanels) {
      return p + 1;
    }
    return packed == null ? wholePanels : Math.min(wholePanels, p + packed.sharing(firstPanel + p));
  }

  float[] panel(int p) {
    return packed == null ? worker.wBlock.floats(0) : packed.array(firstPanel + p);
  }

  int panelAt(int p) {
    return packed == null ? wAt + p * panelWords : packed.at(firstPanel + p) + stretchAt;
  }

  /** What {@link Panels#noteW} keeps for each column. */
  float[] columnNotes() {
    return packed == null ? worker.columnNotes.floats(0) : packed.notes();
  }
}
