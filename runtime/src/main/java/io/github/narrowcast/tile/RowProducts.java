package io.github.narrowcast.tile;

import org.jspecify.annotations.Nullable;

/**
 * Multiplies a few vectors by stored rows, where they lie. A {@link RowLayout} says what the words
 * of a vector and of a result hold.
 *
 * <p>Nothing outside a row is read. The steps of a float sum depend on nothing but the count.
 */
public interface RowProducts {
  /** The most rows that one call takes, and the words between two of its results. */
  int MAX_ROWS = 256;

  /** The most bytes of rows that one call takes, since the collector waits while it runs. */
  int MAX_BYTES = 1 << 20;

  /** No implementation takes more vectors than this in one call. */
  int MAX_VECTORS = 6;

  /** The words between two vectors, which keeps them in different cache sets. */
  int PITCH = 4096 + 192;

  /** Where the second plane of a vector starts. */
  int PLANE = PITCH / 2;

  /** A vector is padded with zeros to a multiple of this many elements. */
  int PADDING = 128;

  /** Where the sums of the rows' codes go, if the layout asks for them. */
  int SUMS = MAX_VECTORS * MAX_ROWS;

  /** Likewise for the sums of their squares. */
  int SQUARES = SUMS + MAX_ROWS;

  /** Where a loop that checks its codes leaves 0, or other bits if one is outside its span. */
  int OUTSIDE = SQUARES;

  /** The words that all results take. */
  int RESULTS = SQUARES + MAX_ROWS;

  /** In place of a stride: each row has a start of its own. */
  long LISTED = -1;

  /** {@return the most vectors that one call takes} */
  int vectors();

  /** {@return the elements that a row's count must be a multiple of} */
  int granule();

  /**
   * {@return the same products, which also store the values of their rows in x, before the vectors,
   * as a {@link RowLayout.Kept} has them; or null if decoding them again is as fast}
   */
  @Nullable RowProducts keeping();

  /**
   * Runs the products.
   *
   * @param x the vectors, {@link #PITCH} words each
   * @param xAt where the first vector starts
   * @param vectors from 1 to {@link #vectors()}
   * @param memory the rows: a dtype's array, or a native segment
   * @param starts the byte offset of each row in {@code memory}; at least {@code MAX_ROWS} long
   * @param stride {@link #LISTED}, or the bytes from each row to the next, and then only the first
   *     start counts
   * @param rows from 1 to {@link #MAX_ROWS}
   * @param count the elements in a row, at most {@link RowLayout#maxCount}
   * @param sides {@link RowLayout#sideWords} long
   * @param results {@link #RESULTS} long; receives the sum of vector {@code v} and row {@code r} at
   *     {@code v * MAX_ROWS + r}, and anything in between
   */
  void multiply(
      float[] x,
      int xAt,
      int vectors,
      Object memory,
      long[] starts,
      long stride,
      int rows,
      int count,
      float[] sides,
      float[] results);
}
