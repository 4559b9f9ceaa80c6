package io.github.narrowcast.processor.model;

/**
 * The closed interval that an integer is known to lie in. Ends of up to 33 bits multiply safely.
 */
public record Range(double min, double max) {
  public Range minus(Range other) {
    return new Range(min - other.max, max - other.min);
  }

  public Range times(Range other) {
    return new Range(
        Math.min(
            Math.min(min * other.min, min * other.max), Math.min(max * other.min, max * other.max)),
        Math.max(
            Math.max(min * other.min, min * other.max),
            Math.max(max * other.min, max * other.max)));
  }

  public Range squared() {
    return new Range(0, magnitude() * magnitude());
  }

  public double magnitude() {
    return Math.max(-min, max);
  }

  /** How many such terms an i32 sum holds for certain. */
  public long safeDepth() {
    return (long)
        Math.min(Integer.MAX_VALUE / Math.max(max, 1), Integer.MIN_VALUE / Math.min(min, -1));
  }
}
