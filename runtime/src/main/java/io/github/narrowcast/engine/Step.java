package io.github.narrowcast.engine;

/** The part of a product that a worker is on: a rectangle of the output and a stretch of k. */
final class Step {
  long row;
  int rows;
  long column;
  int columns;

  /** The words between rows of sums. */
  int pitch;

  long k;
  int depth;

  /** Whether the sums start from zero in this stretch. */
  boolean first;

  /** Whether no panel of w that was laid out for it has a byte outside -64..64. */
  boolean smallWeights;

  void locate(long row, int rows, long column, int columns, int pitch) {
    this.row = row;
    this.rows = rows;
    this.column = column;
    this.columns = columns;
    this.pitch = pitch;
  }
}
