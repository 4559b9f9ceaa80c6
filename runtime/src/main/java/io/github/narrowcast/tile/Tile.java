package io.github.narrowcast.tile;

/**
 * Multiplies a few rows of A by one panel of B, keeping the sums in registers.
 *
 * <p>With {@code r < rows}, {@code j < columns()} and {@code s < steps}:
 *
 * <pre>
 * c[cAt + r * cStride + j] (+)= sum over s of a[aAt + r * aStride + s] . b[bAt + s * columns() + j]
 * </pre>
 *
 * <p>Each tile says what the product of two words is. The caller pads the panel to {@code
 * columns()} and A and C to a multiple of {@link #rowGranule()} rows; a tile may read and overwrite
 * that room.
 */
public interface Tile {
  /** {@return the most rows that one call takes: a divisor of 48} */
  int rows();

  /** {@return the width of a panel, in words: a divisor of 64} */
  int columns();

  /**
   * {@return a tile for the same panels that need compute only their first {@code columns}} It
   * gives the same bits there, and asking for it allocates nothing.
   */
  default Tile edge(int columns) {
    return this;
  }

  /** {@return a count whose multiples of rows, in A and in C, are all that a call touches} */
  default int rowGranule() {
    return rows();
  }

  /** {@return whether C may also be an {@code int[]}} */
  default boolean takesInts() {
    return false;
  }

  /**
   * Runs the tile. Positions and strides count words.
   *
   * @param c a {@code float[]}, unless {@link #takesInts}
   * @param rows from 1 to {@link #rows()}
   * @param steps at least 1
   * @param add whether the sums start from C rather than from zero
   */
  void multiply(
      float[] a,
      int aAt,
      int aStride,
      float[] b,
      int bAt,
      Object c,
      int cAt,
      int cStride,
      int rows,
      int steps,
      boolean add);

  /**
   * Runs the tile on some panels, for neighbouring columns of C.
   *
   * @param bStride the words from each panel to the next
   * @param panels at least 1
   */
  default void multiplyPanels(
      float[] a,
      int aAt,
      int aStride,
      float[] b,
      int bAt,
      int bStride,
      int panels,
      Object c,
      int cAt,
      int cStride,
      int rows,
      int steps,
      boolean add) {
    for (int p = 0; p < panels; p++) {
      multiply(
          a, aAt, aStride, b, bAt + p * bStride, c, cAt + p * columns(), cStride, rows, steps, add);
    }
  }
}
