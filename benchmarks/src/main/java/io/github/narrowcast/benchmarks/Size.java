package io.github.narrowcast.benchmarks;

/** The length of an elementwise case. */
enum Size {
  /** 262,144 elements: in the caches, yet enough that the cost of a native call hardly shows. */
  CACHED(256),
  /** 33,554,432 elements, which are 128 MB as floats. */
  UNCACHED(32768);

  static final int COLUMNS = 1024;

  private final int rows;

  Size(int rows) {
    this.rows = rows;
  }

  int rows() {
    return rows;
  }

  int length() {
    return rows * COLUMNS;
  }

  long[] shape() {
    return new long[] {rows, COLUMNS};
  }

  Matrix draw(Encoding encoding) {
    return encoding.draw(rows, COLUMNS, 8, 3);
  }
}
