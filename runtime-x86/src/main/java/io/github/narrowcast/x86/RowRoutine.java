package io.github.narrowcast.x86;

/**
 * Calls a routine that reads stored rows, once it has checked that they lie in their memory.
 *
 * <p>The pointers are x, the starts, the results, the memory and the sides. The numbers are the
 * offset of x, the greatest start that leaves a row inside the memory, the rows and the bytes in a
 * row.
 */
record RowRoutine(Routine routine) {
  /** The caller has checked all but {@code memory} and the values of {@code starts}. */
  void call(
      float[] x,
      long xAt,
      Object memory,
      long[] starts,
      int rows,
      int bytes,
      float[] sides,
      float[] results) {

    long length = NativeCall.byteSize(memory);
    Checks.span("memory", 0, bytes, length);
    long last = length - bytes;
    long outside = 0;
    for (int r = 0; r < rows; r++) {
      outside |= starts[r] | (last - starts[r]);
    }
    for (int r = 0; outside < 0 && r < rows; r++) {
      Checks.span("memory", starts[r], bytes, length);
    }
    NativeCall.rows(routine.address(), xAt, last, rows, bytes, x, starts, results, memory, sides);
  }
}
