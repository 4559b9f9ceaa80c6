package io.github.narrowcast.tile;

/** Rounds blocks of 32 floats to Q8_0. */
public interface BlockRounding {
  /** The fewest blocks that one call takes. */
  int LEAST_BLOCKS = 4;

  /**
   * Gives each block its codes, and its scale rounded to f16. The scale is NaN, and the codes are
   * zero, if the block holds a NaN or an infinity or if its scale is too large for f16.
   *
   * @param run the floats
   * @param at where the first block starts
   * @param blocks how many there are
   * @param codes receives a byte for each float
   * @param scales receives a float for each block
   */
  void round(float[] run, int at, int blocks, byte[] codes, float[] scales);
}
