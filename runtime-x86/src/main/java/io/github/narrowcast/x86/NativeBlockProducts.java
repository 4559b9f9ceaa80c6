package io.github.narrowcast.x86;

import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.tile.BlockProducts;

/** Checks the arguments of block products and calls the routine for their number of vectors. */
final class NativeBlockProducts implements BlockProducts {
  final RowRoutine[] routines;
  private final int blockLength;
  private final int blockBytes;
  private final int zero;

  NativeBlockProducts(Target target, BlockLayout layout) {
    blockLength = layout.format().blockLength();
    blockBytes = layout.format().blockBytes();
    zero = BlockDecoder.zero(layout);
    routines = new RowRoutine[target.isWide() ? MAX_VECTORS : 1];
    for (int i = 0; i < routines.length; i++) {
      int vectors = i + 1;
      routines[i] =
          new RowRoutine(
              new Routine(target, simd -> new BlockProductsLoop(simd, layout, vectors).write()));
    }
  }

  @Override
  public int vectors() {
    return routines.length;
  }

  @Override
  public int zero() {
    return zero;
  }

  @Override
  public void multiply(
      byte[] x,
      float[] notes,
      int first,
      int vectors,
      Object memory,
      long[] starts,
      int rows,
      int count,
      int[] sums) {
    Checks.count("vectors", vectors, 1, routines.length);
    Checks.count("count", count, blockLength, MAX_COUNT);
    if (count % blockLength != 0) {
      throw new IllegalArgumentException(
          "count is " + count + "; it must be a multiple of " + blockLength);
    }
    Checks.span("x", (long) first * PITCH, (long) vectors * PITCH, x.length);
    Checks.span("notes", (long) first * NOTES, (long) vectors * NOTES, notes.length);
    Checks.span("sums", 0, (long) vectors * MAX_ROWS, sums.length);
    int bytes = count / blockLength * blockBytes;
    routines[vectors - 1].call(x, first * PITCH, notes, memory, starts, rows, bytes, sums);
  }
}
