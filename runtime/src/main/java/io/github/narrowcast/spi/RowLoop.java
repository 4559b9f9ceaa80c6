package io.github.narrowcast.spi;

/** Streams rows that lie along the reduced axis against a vector. */
public interface RowLoop extends Loop {
  /**
   * Adds each row's sum to {@link RowJob#sums}.
   *
   * @param job the operands
   */
  void multiply(RowJob job);

  /**
   * {@return whether it takes block-scaled rows as they are stored, though they are {@link
   * Trait#DECODED}}
   */
  default boolean appliesScales() {
    return false;
  }

  /** {@return the elements under one entry of {@link RowJob#scales}, or 0 if it needs none} */
  default int group() {
    return 0;
  }
}
