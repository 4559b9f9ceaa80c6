package io.github.narrowcast.x86;

import static java.lang.foreign.MemorySegment.ofArray;

import io.github.narrowcast.tile.RowProducts;
import java.lang.foreign.MemorySegment;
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
    // Two calls, because a segment that may be either of two objects has to be allocated.
    if (memory instanceof byte[] array) {
      long last = lastStart(starts, rows, bytes, array.length);
      NativeCode.call(
          routine.address(),
          xAt,
          last,
          rows,
          bytes,
          0,
          0,
          ofArray(x),
          ofArray(array),
          ofArray(starts),
          ofArray(sums));
    } else if (memory instanceof MemorySegment segment) {
      long last = lastStart(starts, rows, bytes, segment.byteSize());
      NativeCode.call(
          routine.address(),
          xAt,
          last,
          rows,
          bytes,
          0,
          0,
          ofArray(x),
          segment,
          ofArray(starts),
          ofArray(sums));
    } else {
      throw new IllegalArgumentException(
          "memory is a "
              + Objects.requireNonNull(memory, "memory").getClass().getTypeName()
              + "; it must be a byte[] or a MemorySegment");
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
}
