package io.github.narrowcast.spi;

/** The part that a parameter plays in a kernel. */
public enum Role {
  /** The first input. */
  A,
  /** Its zero point. */
  A_ZERO,
  /** Its scale. */
  A_SCALE,
  /** Its second, per-tensor scale. */
  A_FACTOR,
  /** The second input. */
  B,
  /** Its zero point. */
  B_ZERO,
  /** Its scale. */
  B_SCALE,
  /** Its second, per-tensor scale. */
  B_FACTOR,
  /** The output. */
  Y,
  /** Its zero point. */
  Y_ZERO,
  /** Its scale. */
  Y_SCALE,
  /** Its second, per-tensor scale. */
  Y_FACTOR,
  /** The bias. */
  BIAS
}
