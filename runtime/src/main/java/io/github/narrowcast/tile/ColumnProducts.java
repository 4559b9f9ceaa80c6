package io.github.narrowcast.tile;

/**
 * Adds multiples of stored rows of bytes to sums, where the rows lie along the output:
 *
 * <pre>
 * sums[at + v * pitch + j] += sum over k of x[v][k] * (memory[start + k * stride + j] + lift)
 * </pre>
 *
 * <p>A {@link RowLayout.Bytes} says how both sides are signed. Sums are ints, and wrap. Nothing
 * outside the rows is read.
 */
public interface ColumnProducts {
  /** A call's rows are a multiple of this many. */
  int ROW_GRANULE = 16;

  /** A call's columns are a multiple of this many. */
  int COLUMN_GRANULE = 64;

  /** The most vectors in a call. */
  int MAX_VECTORS = 64;

  /** The most terms in a vector. */
  int MAX_DEPTH = 4096;

  /** The words between two vectors. */
  int PITCH = MAX_DEPTH / 4 + 16;

  /** {@return up to how many vectors this is faster than laying the rows out in panels} */
  int fewVectors();

  /**
   * Runs the products, on at most {@link RowProducts#MAX_BYTES} of rows.
   *
   * @param x the vectors, four bytes to a word
   * @param xAt the word at which the first one starts
   * @param memory the rows: a {@code byte[]} or a native segment
   * @param depth how many rows
   */
  void multiply(
      float[] x,
      int xAt,
      int vectors,
      Object memory,
      long start,
      long stride,
      int depth,
      int columns,
      float[] sums,
      int at,
      int pitch);
}
