package io.github.narrowcast.x86;

import io.github.narrowcast.tile.Transposes;

/** Checks the arguments of a transposition and calls its routine. */
final class NativeTransposes implements Transposes {
  /** By the bytes past the last whole word, and then by whether they are flipped. */
  final Routine[] routines = new Routine[2 * Float.BYTES];

  private final int rowsPerCall;

  NativeTransposes(Target target) {
    rowsPerCall = target.vectorWords();
    for (int i = 0; i < routines.length; i++) {
      int rest = i / 2;
      boolean flips = i % 2 == 1;
      routines[i] = new Routine(target, simd -> new TransposeLoop(simd, flips).write(rest));
    }
  }

  @Override
  public void transpose(
      Object memory,
      long start,
      long stride,
      int bytes,
      boolean flips,
      float[] to,
      int toAt,
      int toPitch) {
    long length = NativeCall.byteSize(memory);
    Checks.count("bytes", bytes, LEAST_BYTES, MAX_BYTES);
    Checks.count("toPitch", toPitch, ROWS, Integer.MAX_VALUE);
    Checks.span("stride", stride, 0, length / (ROWS - 1));
    Checks.span("memory", start, (ROWS - 1) * stride + bytes, length);
    Checks.span("to", toAt, (long) ((bytes - 1) / Float.BYTES) * toPitch + ROWS, to.length);
    long routine = routines[2 * (bytes % Float.BYTES) + (flips ? 1 : 0)].address();
    long words = bytes / Float.BYTES;
    for (long r = 0; r < ROWS; r += rowsPerCall) {
      NativeCall.three(
          routine,
          start + r * stride,
          stride,
          (toAt + r) * Float.BYTES,
          (long) toPitch * Float.BYTES,
          words,
          0,
          to,
          to,
          memory);
    }
  }
}
