package io.github.narrowcast.tile;

/**
 * Multiplies one vector of signed bytes by stored rows of 8-bit or 4-bit codes, where they lie.
 *
 * <p>A code counts as an unsigned number {@code u}: a signed code has its top bit flipped first.
 * All sums wrap at 32 bits. Nothing outside a row's {@code bytes} is read.
 */
public interface RowProducts {
  /** The most rows that one call takes, and the distance between the planes of the result. */
  int MAX_ROWS = 64;

  /** The zero bytes that follow each plane of {@code x}. */
  int PADDING = 64;

  /** What a call sums for each row {@code r}; each constant includes those before it. */
  enum Moments {
    /** {@code sums[r]} is the sum of {@code x * u}. */
    PRODUCTS,
    /** {@code sums[MAX_ROWS + r]} is the sum of {@code u}. */
    SUMS,
    /** {@code sums[2 * MAX_ROWS + r]} is the sum of {@code u * u}. */
    SQUARES
  }

  /**
   * Runs the products.
   *
   * @param x the vector, as planes of {@code bytes + PADDING} bytes from {@code xAt}: one for 8-bit
   *     codes; for 4-bit codes one that meets the low nibbles, then one that meets the high nibbles
   * @param memory the rows: a {@code byte[]} or a native {@code MemorySegment}
   * @param starts the byte offset of each row in {@code memory}; at least {@code MAX_ROWS} long
   * @param rows from 1 to {@link #MAX_ROWS}
   * @param bytes the length of a row, from 1 to 16384
   * @param sums {@code 3 * MAX_ROWS} long; entries that were not asked for may be overwritten
   */
  void multiply(byte[] x, int xAt, Object memory, long[] starts, int rows, int bytes, int[] sums);
}
