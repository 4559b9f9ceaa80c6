package io.github.narrowcast.engine;

/** A way to compute a rectangle of the output. Schedules have no state of their own. */
interface Schedule {
  /** The most rows in a task. */
  int maxRows(Grid grid);

  /** The most columns in a task. */
  long maxColumns(Frame frame);

  /** Tasks start on multiples of this many rows. */
  default int rowGranule() {
    return 1;
  }

  /** Tasks start on multiples of this many columns. */
  default long columnGranule(Frame frame) {
    return Grid.COLUMN_GRANULE;
  }

  /** The time that {@code rows} rows take for each element of w, in streamed elements. */
  default long cost(long rows) {
    return rows;
  }

  /** Runs on the calling thread, before any task. */
  default void prepare(Frame frame) {}

  void run(Worker worker, long row, int rows, long column, long columns);
}
