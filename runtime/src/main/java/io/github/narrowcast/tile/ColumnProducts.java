package io.github.narrowcast.tile;

import org.jspecify.annotations.Nullable;

/**
 * Adds multiples of stored rows to sums, where the rows lie along the output:
 *
 * <pre>
 * sums[at + v * pitch + j] += sum over k of x[v][k] * (element j of the row at start + k * stride)
 * </pre>
 *
 * <p>The layout is a {@link RowLayout.Bytes} of all 8 bits, a {@link RowLayout.Ints} of up to 16,
 * or a {@link RowLayout.Floats} without scales. Its metric may be a squared distance, whose terms
 * then replace the products. No vector is split. A float sum is one chain of fused multiply-adds,
 * in the order of k. Nothing outside the rows is read.
 */
public interface ColumnProducts {
  /** A call's rows are a multiple of this many. */
  int ROW_GRANULE = 16;

  /** A multiple of every {@link #granule}. */
  int COLUMN_GRANULE = 64;

  /**
   * A vector of {@link #transposed} products is padded with zeros to a multiple of so many bytes.
   */
  int PADDING = 32;

  /** The most vectors in a call. */
  int MAX_VECTORS = 64;

  /** The most words in a vector. */
  int MAX_WORDS = 1024;

  /** The words between two vectors. */
  int PITCH = MAX_WORDS + 16;

  /** How far before the first vector {@link #scaledRows} have a scale for each row. */
  int SCALES_BEFORE = PITCH;

  /** Likewise for zero points. */
  int ZEROS_BEFORE = 2 * PITCH;

  /** {@return up to how many vectors this is faster than laying the rows out in panels} */
  int fewVectors();

  /** {@return the count of which a call's columns are a multiple} */
  int granule();

  /** {@return the least depth of a call} */
  int minDepth();

  /** {@return the greatest depth of a call} */
  int maxDepth();

  /**
   * {@return the same products for memory in which the terms of a column lie side by side, or null}
   * Their stride leads from one column to the next, their depth has no granule, and they take no
   * more than their own {@link #fewVectors}. For short sums they beat {@link RowProducts}, which
   * add up lanes for each result.
   */
  @Nullable ColumnProducts transposed();

  /**
   * {@return for floats, the same products of {@code (element - zero) * scale} rounded to f32; or
   * null} Each row has one scale, and if it holds integers one zero point.
   */
  @Nullable ColumnProducts scaledRows();

  /**
   * {@return likewise with a scale and a zero point for each column} They lie as sums would, one
   * and two pitches before the first.
   */
  @Nullable ColumnProducts scaledColumns();

  /**
   * Runs the products, on at most {@link RowProducts#MAX_BYTES} of rows.
   *
   * @param x the vectors: four bytes or two shorts to a word, or one float
   * @param xAt the word at which the first one starts
   * @param memory the rows: a dtype's array, or a native segment
   * @param start the byte at which the first one starts
   * @param stride the bytes from each to the next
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
