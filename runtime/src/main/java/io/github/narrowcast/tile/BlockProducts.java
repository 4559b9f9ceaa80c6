package io.github.narrowcast.tile;

/**
 * Multiplies a few vectors of Q8_0 codes by stored rows of blocks, where they lie.
 *
 * <p>Vector {@code v} has its codes, in -127..127, from {@code x[v * PITCH]}. From {@code notes[v *
 * NOTES]} it has three planes of {@link #PLANE} words, with one word for each group of the rows:
 * the float {@code xScale}, the int {@code -zero() * sum(x)}, and the float {@code xScale *
 * sum(x)}.
 *
 * <p>A group adds {@code float(sum(x * code)) * xScale * scale + minimum * xScale * sum(x)}. The
 * integer sum is exact, and the float steps depend on nothing but the count. Nothing outside a
 * row's blocks is read.
 */
public interface BlockProducts {
  /** The most rows that one call takes, and the distance between the results of two vectors. */
  int MAX_ROWS = RowProducts.MAX_ROWS;

  /** No implementation takes more vectors than this in one call. */
  int MAX_VECTORS = 4;

  /** The most elements in a row. */
  int MAX_COUNT = 8192;

  /** The bytes between the codes of two vectors, which keeps them in different cache sets. */
  int PITCH = MAX_COUNT + 256;

  /** The words between the notes of two vectors. */
  int NOTES = PITCH / Float.BYTES;

  /** The words between two planes of notes. */
  int PLANE = MAX_COUNT / 16;

  /** {@return the most vectors that one call takes} */
  int vectors();

  /** {@return what is added to the rows' codes to make them unsigned} */
  int zero();

  /**
   * Runs the products.
   *
   * @param first the first vector
   * @param vectors from 1 to {@link #vectors()}
   * @param memory the rows: a {@code byte[]} or a native {@code MemorySegment}
   * @param starts the byte offset of each row in {@code memory}; at least {@code MAX_ROWS} long
   * @param rows from 1 to {@link #MAX_ROWS}
   * @param count the elements in a row: whole blocks, and at most {@link #MAX_COUNT}
   * @param sums {@code vectors * MAX_ROWS} long; receives the bits of the float sum of vector
   *     {@code first + v} and row {@code r} at {@code v * MAX_ROWS + r}, and anything in between
   */
  void multiply(
      byte[] x,
      float[] notes,
      int first,
      int vectors,
      Object memory,
      long[] starts,
      int rows,
      int count,
      int[] sums);
}
