package io.github.narrowcast.spi;

/** Splits the blocks of a format into signed codes and a scale and minimum for each group. */
public interface Unpack extends Loop {
  /** {@return the elements under one scale: 16 or 32} */
  int group();

  /** {@return whether groups have a minimum} */
  boolean hasMinimums();

  /**
   * Unpacks, so that element {@code i} is {@code codes[i] * scales[i / group] + minimums[i /
   * group]}.
   *
   * @param memory the blocks
   * @param offset the byte at which the first one starts
   * @param blocks how many
   * @param codes receives one byte per element
   * @param scales receives one float per group
   * @param minimums likewise, if there are any
   */
  void unpack(
      Object memory, long offset, int blocks, byte[] codes, float[] scales, float[] minimums);
}
