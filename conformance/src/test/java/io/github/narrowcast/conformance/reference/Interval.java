package io.github.narrowcast.conformance.reference;

import java.util.function.DoubleUnaryOperator;

/**
 * The results that count as right. An end that is NaN admits NaN, which lies past the largest value
 * of a type that overflows to it.
 */
public record Interval(double low, double high) {
  public static Interval exactly(double value) {
    return new Interval(value, value);
  }

  /** The values within {@code error} of one that is finite; otherwise that value alone. */
  public static Interval around(double value, double error) {
    return Double.isFinite(value) ? new Interval(value - error, value + error) : exactly(value);
  }

  /** How far an f32 sum may be off in any order, given the sum of its terms' magnitudes. */
  public static double sumError(int terms, double magnitude) {
    return (terms + 4) * 0x1p-24 * magnitude + (magnitude > 0 ? terms * 0x1p-150 : 0);
  }

  /** The image under a rising or falling function. */
  public Interval map(DoubleUnaryOperator function) {
    double a = function.applyAsDouble(low);
    double b = function.applyAsDouble(high);
    return a > b ? new Interval(b, a) : new Interval(a, b);
  }

  public boolean contains(double value) {
    if (Double.isNaN(value)) {
      return Double.isNaN(low) || Double.isNaN(high);
    }
    return (low <= value || value <= high) && !(value < low) && !(value > high);
  }

  @Override
  public String toString() {
    return Double.compare(low, high) == 0 ? String.valueOf(low) : "[" + low + ", " + high + "]";
  }
}
