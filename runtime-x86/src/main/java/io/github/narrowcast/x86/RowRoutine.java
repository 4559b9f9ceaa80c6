package io.github.narrowcast.x86;

import static java.lang.foreign.MemorySegment.ofAddress;
import static java.lang.foreign.MemorySegment.ofArray;

import io.github.narrowcast.tile.RowProducts;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Objects;

/**
 * Calls a routine that reads stored rows, once it has checked that they lie in their memory.
 *
 * <p>The pointers are x, the starts, the sums, the memory and the notes. The numbers are the offset
 * of x, the greatest start that leaves a row inside the memory, the rows and the bytes in a row.
 */
record RowRoutine(Routine routine) {
  /** The caller has checked {@code x}, {@code notes}, {@code bytes} and {@code sums}. */
  void call(
      byte[] x,
      int xAt,
      float[] notes,
      Object memory,
      long[] starts,
      int rows,
      int bytes,
      int[] sums) {
    Checks.count("rows", rows, 1, RowProducts.MAX_ROWS);
    Checks.span("starts", 0, RowProducts.MAX_ROWS, starts.length);
    if (memory instanceof byte[] array) {
      onArray(
          xAt,
          lastStart(starts, rows, bytes, array.length),
          rows,
          bytes,
          x,
          starts,
          sums,
          array,
          notes);
    } else if (memory instanceof MemorySegment segment) {
      onSegment(
          xAt,
          lastStart(starts, rows, bytes, segment.byteSize()),
          rows,
          bytes,
          x,
          starts,
          sums,
          segment,
          notes);
    } else {
      throw new IllegalArgumentException(
          "memory is a "
              + Objects.requireNonNull(memory, "memory").getClass().getTypeName()
              + "; it must be a byte[] or a MemorySegment");
    }
  }

  private void onArray(
      long xAt,
      long last,
      long rows,
      long bytes,
      byte[] x,
      long[] starts,
      int[] sums,
      byte[] memory,
      float[] notes) {
    long address = routine.address();
    try {
      ArrayCall.HANDLE.invokeExact(
          ofAddress(address),
          xAt,
          last,
          rows,
          bytes,
          0L,
          0L,
          ofArray(x),
          ofArray(starts),
          ofArray(sums),
          ofArray(memory),
          ofArray(notes));
    } catch (Throwable e) {
      throw NativeCode.unchecked(e);
    }
  }

  void onSegment(
      long xAt,
      long last,
      long rows,
      long bytes,
      byte[] x,
      long[] starts,
      int[] sums,
      MemorySegment memory,
      float[] notes) {
    long address = routine.address();
    try {
      long _ =
          (long)
              SegmentCall.HANDLE.invokeExact(
                  ofAddress(address),
                  xAt,
                  last,
                  rows,
                  bytes,
                  0L,
                  0L,
                  ofArray(x),
                  ofArray(starts),
                  ofArray(sums),
                  memory,
                  ofArray(notes));
    } catch (Throwable e) {
      throw NativeCode.unchecked(e);
    }
  }

  /** Checks that each row lies in the memory, and returns the greatest start that does. */
  private static long lastStart(long[] starts, int rows, int bytes, long length) {
    Checks.span("memory", 0, bytes, length);
    long last = length - bytes;
    for (int r = 0; r < rows; r++) {
      if (Long.compareUnsigned(starts[r], last) > 0) {
        Checks.span("memory", starts[r], bytes, length);
      }
    }
    return last;
  }

  /** Linked by the first call on an array. */
  private static final class ArrayCall {
    static final MethodHandle HANDLE = NativeCode.link(NativeCode.shape(5).dropReturnLayout());
  }

  /** Linked by the first call on a segment. Its unused result gives it a shape of its own. */
  private static final class SegmentCall {
    static final MethodHandle HANDLE = NativeCode.link(NativeCode.shape(5));
  }
}
