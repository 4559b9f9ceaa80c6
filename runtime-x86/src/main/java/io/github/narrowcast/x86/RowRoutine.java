package io.github.narrowcast.x86;

import io.github.narrowcast.tile.RowProducts;

/**
 * Calls a routine that reads stored rows, once it has checked that they lie in their memory.
 *
 * <p>The pointers are x, the starts, the results, the memory and the sides. The numbers are the
 * offset of x, the greatest start that leaves its rows inside the memory, the rows, the bytes in a
 * row and the stride.
 */
record RowRoutine(Routine routine) {
  /** The caller has checked all but {@code memory} and where the rows lie. */
  void call(
      float[] x,
      long xAt,
      Object memory,
      long[] starts,
      long stride,
      int rows,
      int bytes,
      float[] sides,
      float[] results) {

    long length = NativeCall.byteSize(memory);
    Checks.span("memory", 0, bytes, length);
    long last = length - bytes;
    if (stride == RowProducts.LISTED) {
      checkEach(starts, rows, bytes, length);
    } else {
      Checks.span("stride", stride, 0, rows == 1 ? Long.MAX_VALUE : last / (rows - 1));
      Checks.span("memory", starts[0], (rows - 1) * stride + bytes, length);
      last -= (rows - 1) * stride;
    }
    NativeCall.rows(
        routine.address(), xAt, last, rows, bytes, stride, x, starts, results, memory, sides);
  }

  private static void checkEach(long[] starts, int rows, int bytes, long length) {
    long outside = 0;
    for (int r = 0; r < rows; r++) {
      outside |= starts[r] | (length - bytes - starts[r]);
    }
    for (int r = 0; outside < 0 && r < rows; r++) {
      Checks.span("memory", starts[r], bytes, length);
    }
  }
}
