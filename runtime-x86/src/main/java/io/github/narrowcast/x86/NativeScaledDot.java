package io.github.narrowcast.x86;

import static java.lang.foreign.MemorySegment.ofArray;

import io.github.narrowcast.tile.ScaledDot;

/** Checks the arguments of a block-scaled dot product and calls its routine. */
final class NativeScaledDot implements ScaledDot {
  private static final int MAX_COUNT = 16384;

  final Routine routine;
  private final int groupShift;

  /** The scales past the last group that the last load of them covers. */
  private final int slack;

  NativeScaledDot(Target target, int group) {
    routine = new Routine(target, simd -> new ScaledDotLoop(simd, group).write());
    groupShift = Integer.numberOfTrailingZeros(group);
    slack = group == 16 ? 0 : target.vectorWords() / 2;
  }

  @Override
  public float dot(
      byte[] x, int xAt, float[] xScales, int xScalesAt, byte[] codes, float[] scales, int count) {
    Checks.count("count", count, GRANULE, MAX_COUNT);
    if (count % GRANULE != 0) {
      throw new IllegalArgumentException(
          "count is " + count + "; it must be a multiple of " + GRANULE);
    }
    int scalesRead = (count >> groupShift) + slack;
    Checks.span("x", xAt, count, x.length);
    Checks.span("xScales", xScalesAt, scalesRead, xScales.length);
    Checks.span("codes", 0, count, codes.length);
    Checks.span("scales", 0, scalesRead, scales.length);
    long bits =
        NativeCode.call(
            routine.address(),
            xAt,
            (long) xScalesAt * Float.BYTES,
            count,
            0,
            0,
            0,
            ofArray(x),
            ofArray(xScales),
            ofArray(codes),
            ofArray(scales));
    return Float.intBitsToFloat((int) bits);
  }
}
