package io.github.narrowcast.tile;

/** Rounds as a {@link BlockRounding} does, straight into a {@link RoundedLayout}. */
public interface VectorRounding {
  /**
   * Writes the codes and sides of some blocks, and no other word.
   *
   * @param run the floats
   * @param at where the first block starts
   * @param blocks how many there are: from {@link BlockRounding#LEAST_BLOCKS}, and for no more than
   *     {@link RowLayout#QUANTIZED_COUNT} elements
   * @param words receives them, apart from the run
   * @param wordAt where the first step, or the vector, starts
   */
  void round(float[] run, int at, int blocks, float[] words, int wordAt);
}
