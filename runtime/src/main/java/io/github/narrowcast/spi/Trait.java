package io.github.narrowcast.spi;

/** A fact about one operand. */
public enum Trait {
  /** A scale that divides. */
  DIVIDES,
  /** A scale or zero point that the kernel computes and writes. */
  COMPUTED,
  /** It comes inside a packed operand. */
  PACKED,
  /** An input whose rows are listed by index. */
  LISTED,
  /** An input that is rounded to Q8_0. */
  QUANTIZED,
  /** An input whose scales apply before the sum. */
  SCALED_FIRST,
  /** An input whose values take more than widening and one zero point per row. */
  DECODED,
  /** An I32 operand whose runs hold ints instead of floats. */
  INT_RUNS,
  /** An output that the result is added to. */
  ACCUMULATES
}
