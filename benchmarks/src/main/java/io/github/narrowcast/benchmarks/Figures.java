package io.github.narrowcast.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;

/** Prints measurements with no more digits than they deserve. */
final class Figures {
  private static final MathContext DIGITS = new MathContext(3);

  private Figures() {}

  static String of(double value) {
    return Double.isFinite(value)
        ? new BigDecimal(value, DIGITS).stripTrailingZeros().toPlainString()
        : "n/a";
  }

  static String time(double nanos) {
    return nanos < 1e3
        ? of(nanos) + " ns"
        : nanos < 1e6 ? of(nanos / 1e3) + " us" : of(nanos / 1e6) + " ms";
  }

  /** Rounds down, so that a near miss does not read as its goal. */
  static String percent(double share) {
    return (int) (100 * share) + "%";
  }
}
