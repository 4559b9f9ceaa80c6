package io.github.narrowcast.tile;

/** The dot product of two runs of signed bytes that have a scale for each group of elements. */
public interface ScaledDot {
  /**
   * Runs hold a multiple of this many elements; the caller pads them with zero codes and scales.
   */
  int GRANULE = 256;

  /**
   * {@return the sum over groups of {@code sum(x * code) * xScale * scale}} Sums of integers are
   * exact, and the float steps are the same on every call. Scales may be read, but are not used, up
   * to 16 entries past the last group.
   *
   * @param x codes in -127..127
   * @param count the elements in each run, from {@link #GRANULE} to 16384
   */
  float dot(
      byte[] x, int xAt, float[] xScales, int xScalesAt, byte[] codes, float[] scales, int count);
}
