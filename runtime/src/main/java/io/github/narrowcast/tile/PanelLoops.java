package io.github.narrowcast.tile;

/**
 * Lays stored rows out in panels. A call reads at most {@link RowProducts#MAX_BYTES}, from a
 * dtype's array or a native segment.
 */
public interface PanelLoops {
  /** The rows of a call, and the width of a panel, are multiples of this many. */
  int GRANULE = 16;

  /** The fewest bytes that are read of a row that is transposed. */
  int LEAST_BYTES = 64;

  /** How stored elements become words. */
  enum Source {
    /** Floats or ints, as they are. */
    WORDS(4, 1),
    /** Two 16-bit elements to a word. */
    PAIRS(2, 2),
    /** Four bytes to a word. */
    BYTES(1, 4),
    /** Likewise, with the top bit of each flipped. */
    FLIPPED_BYTES(1, 4),
    /** BF16, widened to f32. */
    BF16(2, 1),
    /** F16, widened to f32. */
    F16(2, 1);

    private final int unit;
    private final int terms;

    Source(int unit, int terms) {
      this.unit = unit;
      this.terms = terms;
    }

    /** {@return the bytes in an element} */
    public int unit() {
      return unit;
    }

    /** {@return the elements in a word} */
    public int terms() {
      return terms;
    }
  }

  /**
   * Makes each row a column, in panels that lie back to back. Word {@code s} of row {@code r} goes
   * to {@code s * width + r % width} in panel {@code r / width}, and a last word that is not whole
   * is filled up with zeros. Only {@link Source#WORDS} may be shorter than {@link #LEAST_BYTES}.
   *
   * @param memory the rows
   * @param start the byte at which the first one starts
   * @param stride the bytes from each to the next
   * @param rows how many there are
   * @param depth the elements in each
   * @param to the panels
   * @param toAt where the first word goes
   * @param width the words across a panel
   */
  void transpose(
      Object memory, long start, long stride, int rows, int depth, float[] to, int toAt, int width);

  /**
   * Makes rows of words that lie back to back, as a tile takes its vectors.
   *
   * @param memory the rows
   * @param start the byte at which the first one starts
   * @param stride the bytes from each to the next
   * @param rows how many there are; any number
   * @param depth the elements in each: whole words, and at least {@link #LEAST_BYTES}
   * @param to receives the words from its start
   */
  void copy(Object memory, long start, long stride, int rows, int depth, float[] to);

  /** {@return the count of which the columns in {@link #spread} are a multiple: whole panels} */
  int columnGranule();

  /**
   * Spreads rows over the panels of the accelerator's tiles. Each word holds the elements of one
   * column in neighbouring rows.
   *
   * @param memory the rows
   * @param start the byte at which the first one starts
   * @param stride the bytes from each to the next
   * @param rows how many there are
   * @param columns the elements in each
   * @param to the panels
   * @param toAt where the first word goes
   * @param panelWords the words from each panel to the next
   */
  void spread(
      Object memory,
      long start,
      long stride,
      int rows,
      int columns,
      float[] to,
      int toAt,
      int panelWords);
}
