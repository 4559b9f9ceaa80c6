package io.github.narrowcast.spi;

/** Streams rows that lie along the output, adding a multiple of each to the sums. */
public interface ColumnLoop extends Loop {
  /**
   * Computes {@code sums[at + j] += x[xAt + k] * (w[index + k * stride + j] - zeros[j])}, in
   * floats. For a squared distance, the term is the square of the difference between the two.
   *
   * @param x a run
   * @param xAt its start
   * @param w memory
   * @param index its first element
   * @param stride the elements between rows
   * @param depth how many rows: a multiple of 4
   * @param count how many columns
   * @param zeros the zero point of each column, if the operand has any
   * @param sums a run
   * @param at its start
   */
  void multiply(
      float[] x,
      int xAt,
      Object w,
      long index,
      long stride,
      int depth,
      int count,
      float[] zeros,
      float[] sums,
      int at);
}
