package io.github.narrowcast.conformance.differential;

import static org.junit.jupiter.api.Assertions.fail;

import io.github.narrowcast.conformance.reference.Interval;
import java.util.function.IntFunction;

/** What a trial must give, worked out from its inputs with none of the product's code. */
interface Reference {
  /** A size that most results stay under. */
  double typicalResult();

  /** Notes what the output holds before the call. */
  default void beforeCall() {}

  /** Whether a NaN is bound for a type that has none, so that the call must throw. */
  boolean meetsNaN();

  /** Checks what the call wrote. */
  void verify();

  static void assertWithin(Buffer buffer, IntFunction<Interval> expected) {
    double[] actual = buffer.values();
    int wrong = 0;
    StringBuilder first = new StringBuilder();
    for (int i = 0; i < actual.length; i++) {
      Interval right = expected.apply(i);
      if (!right.contains(actual[i]) && wrong++ < 3) {
        first.append("; element %d is %s, not %s".formatted(i, actual[i], right));
      }
    }
    if (wrong > 0) {
      fail(
          "%d of %d elements of %s are wrong%s"
              .formatted(wrong, actual.length, buffer.slot().name(), first));
    }
  }
}
