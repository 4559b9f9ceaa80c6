package io.github.narrowcast.spi;

/** Streams rows that lie along the reduced axis against a vector. */
public interface RowLoop extends Loop {
  /**
   * Adds each row's sum to {@link RowJob#sums}.
   *
   * @param job the operands
   */
  void multiply(RowJob job);
}
