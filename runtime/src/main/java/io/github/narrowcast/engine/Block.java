package io.github.narrowcast.engine;

import org.jspecify.annotations.Nullable;

/** Where the blocked schedule's current rows of x, panels of w, sums and notes lie. */
final class Block {
  /** The number of the first row within its task. */
  int firstRow;

  /** Where its sums start. */
  int at;

  /** The words in a row of x. */
  int xWords;

  /** The tile's steps in this stretch of k. */
  int steps;

  /** Where the notes of the first column are. */
  int notesAt;

  private final Worker worker;

  @SuppressWarnings("NullAway.Init") // Set by start.
  private Panels panels;

  private @Nullable PackedPanels packed;
  private int firstPanel;
  private int panelOffset;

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
    at = sumsAt;
    xWords = panels.xWords(step.depth);
    steps = Math.ceilDiv(step.depth, panels.termsPerStep());
    int words = packed == null ? panels.wWords(step.depth) : panels.wWords((int) step.k);
    panelOffset = words * panels.tile.columns();
  }

  void release() {
    packed = null;
  }

  float[] panel(int p) {
    return packed == null ? worker.wBlock.floats(0) : packed.panels()[firstPanel + p];
  }

  int panelAt(int p) {
    return packed == null ? p * panelOffset : panelOffset;
  }

  /** What {@link Panels#noteW} keeps for each column. */
  float[] columnNotes() {
    return packed == null ? worker.columnNotes.floats(0) : packed.notes();
  }
}
