package io.github.narrowcast.tile;

/** Turns rows of words into columns of a panel. */
public interface Transposes {
  /** The rows that one call takes. */
  int ROWS = 16;

  /** The fewest bytes in each. */
  int LEAST_BYTES = 64;

  /** The most. */
  int MAX_BYTES = 1 << 16;

  /**
   * Copies word {@code s} of row {@code r} to {@code toAt + s * toPitch + r}.
   *
   * @param memory the rows: a dtype's array, or a native segment
   * @param start the byte offset of the first row
   * @param stride the bytes from each row to the next
   * @param bytes the length of a row; a last word that is not whole is filled up with zeros
   * @param flips whether the top bit of each of the row's bytes is flipped
   * @param to the panel
   * @param toAt where the first word goes
   * @param toPitch the words across the panel
   */
  void transpose(
      Object memory,
      long start,
      long stride,
      int bytes,
      boolean flips,
      float[] to,
      int toAt,
      int toPitch);
}
