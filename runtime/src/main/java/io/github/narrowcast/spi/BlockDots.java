package io.github.narrowcast.spi;

/**
 * Also multiplies blocks of several groups by one vector, where they lie. These methods exist only
 * on the vector path.
 */
public interface BlockDots extends Unpack {
  /**
   * Does the part of {@link #unpack} that gives scales and minimums.
   *
   * @param memory the blocks
   * @param offset the byte at which the first one starts
   * @param blocks how many
   * @param scales receives one float per group
   * @param minimums likewise, if there are any
   */
  void factors(Object memory, long offset, int blocks, float[] scales, float[] minimums);

  /**
   * Adds up {@code x * code * scale}, with exact sums of four products.
   *
   * @param memory the blocks
   * @param offset the byte at which the first one starts
   * @param blocks how many
   * @param x 48 shorts for each 32 bytes of the vector: for each pair {@code a, b} first {@code a},
   *     then {@code b - 256 a}, then {@code -(a + b)} times the stored code of zero
   * @param xAt where they start
   * @param scales one float per group
   * @param lanes partial sums, added to: one vector of {@link Lanes#GROUP_FLOATS}
   */
  void dotBytes(
      Object memory, long offset, int blocks, short[] x, int xAt, float[] scales, float[] lanes);
}
