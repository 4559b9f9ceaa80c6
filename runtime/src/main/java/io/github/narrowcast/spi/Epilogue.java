package io.github.narrowcast.spi;

/** Turns finished sums into the values that are narrowed and stored. */
public interface Epilogue extends Loop {
  /**
   * Works in place. Side operands are runs from index 0, and all runs have room for whole vectors.
   *
   * @param sums a run
   * @param at its start
   * @param count how many sums
   * @param aScale the first input's scale
   * @param bScale the second input's scale
   * @param bias the bias
   * @param existing what the output holds
   * @param yScale the output's scale
   * @param yZero the output's zero point
   */
  void finish(
      float[] sums,
      int at,
      int count,
      float[] aScale,
      float[] bScale,
      float[] bias,
      float[] existing,
      float[] yScale,
      float[] yZero);
}
