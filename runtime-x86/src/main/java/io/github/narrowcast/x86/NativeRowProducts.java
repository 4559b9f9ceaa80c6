package io.github.narrowcast.x86;

import io.github.narrowcast.tile.RowProducts;

/** Checks the arguments of row products and calls their routine. */
final class NativeRowProducts implements RowProducts {
  private static final int MAX_BYTES = 16384;
  private static final float[] NO_NOTES = {};

  final RowRoutine routine;
  private final int planes;

  NativeRowProducts(Target target, int bits, boolean signed, Moments moments) {
    routine =
        new RowRoutine(
            new Routine(target, simd -> new RowProductsLoop(simd, bits, signed, moments).write()));
    planes = Byte.SIZE / bits;
  }

  @Override
  public void multiply(
      byte[] x, int xAt, Object memory, long[] starts, int rows, int bytes, int[] sums) {
    Checks.count("bytes", bytes, 1, MAX_BYTES);
    Checks.span("x", xAt, (long) planes * (bytes + PADDING), x.length);
    Checks.span("sums", 0, 3L * MAX_ROWS, sums.length);
    routine.call(x, xAt, NO_NOTES, memory, starts, rows, bytes, sums);
  }
}
