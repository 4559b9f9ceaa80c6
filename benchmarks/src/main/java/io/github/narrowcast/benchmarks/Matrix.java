package io.github.narrowcast.benchmarks;

/**
 * The real values of an operand, which every contender stores in its own way. Rows repeat, so that
 * an operand of hundreds of megabytes is made by copying a few of them.
 *
 * @param rowPeriod the distance at which rows repeat
 * @param columnPeriod the distance at which columns repeat
 */
record Matrix(int rows, int columns, int rowPeriod, int columnPeriod, Cells cells) {
  /** Even, so that a period of 4-bit values fills whole bytes, and no multiple of a tile's size. */
  static final int PERIOD = 62;

  /** A value for each position. */
  interface Cells {
    float at(int row, int column);
  }

  /** Asks {@code source} once for each value of the first period. */
  static Matrix draw(int rows, int columns, Cells source) {
    float[][] distinct = new float[Math.min(rows, PERIOD)][columns];
    for (int row = 0; row < distinct.length; row++) {
      for (int column = 0; column < columns; column++) {
        distinct[row][column] = source.at(row, column);
      }
    }
    return new Matrix(rows, columns, PERIOD, columns, (r, c) -> distinct[r % PERIOD][c]);
  }

  long length() {
    return (long) rows * columns;
  }

  float at(int row, int column) {
    return cells.at(row, column);
  }

  /** Reads in row-major order. */
  float at(long index) {
    return at((int) (index / columns), (int) (index % columns));
  }

  /** Transposes each of the {@code batch} matrices that are stacked in this one. */
  Matrix transposed(int batch) {
    int height = rows / batch;
    int stacked = batch * columns;
    Cells swapped = (r, c) -> at(r / columns * height + c, r % columns);
    return new Matrix(stacked, height, stacked, rowPeriod, swapped);
  }

  /** Adds zeros to each row, up to a multiple of {@code granule} columns. */
  Matrix padded(int granule) {
    int width = Math.ceilDiv(columns, granule) * granule;
    return new Matrix(rows, width, rowPeriod, width, (r, c) -> c < columns ? at(r, c) : 0);
  }
}
