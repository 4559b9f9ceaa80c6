package io.github.narrowcast.x86;

import static java.lang.foreign.MemorySegment.ofAddress;
import static java.lang.foreign.MemorySegment.ofArray;

import io.github.narrowcast.tile.ScaledDot;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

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
    long address = routine.address();
    try {
      return (float)
          Call.HANDLE.invokeExact(
              ofAddress(address),
              (long) xAt,
              (long) xScalesAt * Float.BYTES,
              (long) count,
              0L,
              0L,
              0L,
              ofArray(x),
              ofArray(xScales),
              ofArray(codes),
              ofArray(scales));
    } catch (Throwable e) {
      throw NativeCode.unchecked(e);
    }
  }

  /** Linked by the first call. */
  private static final class Call {
    static final MethodHandle HANDLE =
        NativeCode.link(NativeCode.shape(4).changeReturnLayout(ValueLayout.JAVA_FLOAT));
  }
}
