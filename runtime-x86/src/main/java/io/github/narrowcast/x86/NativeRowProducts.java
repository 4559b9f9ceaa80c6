package io.github.narrowcast.x86;

import static java.lang.foreign.MemorySegment.ofAddress;
import static java.lang.foreign.MemorySegment.ofArray;

import io.github.narrowcast.tile.RowProducts;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Objects;

/** Checks the arguments of row products and calls their routine. */
final class NativeRowProducts implements RowProducts {
  private static final int MAX_BYTES = 16384;

  final Routine routine;
  private final int planes;

  NativeRowProducts(Target target, int bits, boolean signed, Moments moments) {
    routine = new Routine(target, simd -> new RowProductsLoop(simd, bits, signed, moments).write());
    planes = Byte.SIZE / bits;
  }

  @Override
  public void multiply(
      byte[] x, int xAt, Object memory, long[] starts, int rows, int bytes, int[] sums) {
    Checks.count("rows", rows, 1, MAX_ROWS);
    Checks.count("bytes", bytes, 1, MAX_BYTES);
    Checks.span("x", xAt, (long) planes * (bytes + PADDING), x.length);
    Checks.span("starts", 0, MAX_ROWS, starts.length);
    Checks.span("sums", 0, 3L * MAX_ROWS, sums.length);
    if (memory instanceof byte[] array) {
      onArray(
          xAt, lastStart(starts, rows, bytes, array.length), rows, bytes, x, starts, sums, array);
    } else if (memory instanceof MemorySegment segment) {
      onSegment(
          xAt,
          lastStart(starts, rows, bytes, segment.byteSize()),
          rows,
          bytes,
          x,
          starts,
          sums,
          segment);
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
      byte[] memory) {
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
          ofArray(memory));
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
      MemorySegment memory) {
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
                  memory);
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
    static final MethodHandle HANDLE = NativeCode.link(NativeCode.shape(4).dropReturnLayout());
  }

  /** Linked by the first call on a segment. Its unused result gives it a shape of its own. */
  private static final class SegmentCall {
    static final MethodHandle HANDLE = NativeCode.link(NativeCode.shape(4));
  }
}
