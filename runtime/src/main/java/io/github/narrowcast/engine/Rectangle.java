package io.github.narrowcast.engine;

/** Some rows of an operand, and the same stretch of each. */
final class Rectangle {
  int rowAxis;
  long row;
  int rows;

  /** The axis along which the rows run. */
  int axis;

  long from;
  int count;

  void locate(int rowAxis, long row, int rows, int axis, long from, int count) {
    this.rowAxis = rowAxis;
    this.row = row;
    this.rows = rows;
    this.axis = axis;
    this.from = from;
    this.count = count;
  }
}
