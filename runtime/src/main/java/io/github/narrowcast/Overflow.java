package io.github.narrowcast;

/**
 * What narrowing does with a value that the output type cannot hold.
 *
 * <p>Where none is named, bf16 and f16 overflow to infinity, and the 8-bit and 4-bit floats
 * saturate finite values; an infinity stays non-finite in the 8-bit floats.
 */
public enum Overflow {
  /** Keeps the low bits of an integer. */
  WRAP,
  /** Gives the nearest finite value, for infinities too. NaN stays NaN. */
  SATURATE,
  /** Gives infinity, or NaN in a float type that has no infinity. */
  NON_FINITE
}
