package io.github.narrowcast.benchmarks;

import java.util.SplittableRandom;
import java.util.function.LongToDoubleFunction;

/**
 * What a call must have computed. Every contender of a case is held to the same expected values,
 * which come from plain loops in double precision.
 *
 * @param tolerance the largest root-mean-square error, relative to the expected values
 */
record Check(
    long length, LongToDoubleFunction expected, LongToDoubleFunction actual, double tolerance) {
  /** Enough for a sum in f32. */
  static final double F32_SUM = 1e-4;

  /** Enough for a rounding to 8 significant bits, even one that is not to nearest. */
  static final double EIGHT_BITS = 0.02;

  /** Enough for rounding normally distributed values to an 8-bit float or a 4-bit code. */
  static final double FEW_BITS = 0.16;

  private static final int SAMPLES = 256;

  /** Compares the first value, the last and a fixed sample of the others. */
  void verify() {
    SplittableRandom random = new SplittableRandom(length);
    double error = 0;
    double norm = 0;
    for (int i = 0; i < Math.min(length, SAMPLES); i++) {
      long index = i == 0 ? length - 1 : i == 1 ? 0 : random.nextLong(length);
      double wanted = expected.applyAsDouble(index);
      double difference = actual.applyAsDouble(index) - wanted;
      error += difference * difference;
      norm += wanted * wanted;
    }
    if (Double.isNaN(error) || error > tolerance * tolerance * norm) {
      throw new IllegalStateException(
          "wrong result: relative error %.2g, where %s is allowed"
              .formatted(Math.sqrt(error / norm), tolerance));
    }
  }
}
