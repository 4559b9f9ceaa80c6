package io.github.narrowcast.spi;

/** Streams rows that lie along the reduced axis against a vector. */
public interface RowLoop extends Loop {
  /**
   * Adds each row's sum to {@link RowJob#sums}.
   *
   * @param job the operands
   */
  void multiply(RowJob job);

  /** {@return whether x is a run of its values, rather than as it is stored} */
  default boolean takesRunOfX() {
    return false;
  }

  /** {@return whether the rows of w are runs of their values, rather than as they are stored} */
  default boolean takesRunsOfW() {
    return false;
  }

  /** {@return the elements under one entry of {@link RowJob#scales}, or 0 if it needs none} */
  default int group() {
    return 0;
  }
}
