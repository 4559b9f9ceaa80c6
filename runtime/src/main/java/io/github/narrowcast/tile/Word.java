package io.github.narrowcast.tile;

/** What a word of a {@link Tile} holds, and how two are multiplied and added to a sum. */
public enum Word {
  /** Four unsigned bytes of A by four signed bytes of B, into wrapping ints. */
  BYTES,
  /**
   * Likewise, where those of B are in -64..64 or those of A under 128: two products fit a short.
   */
  SMALL_BYTES,
  /** Likewise, where those of B are in -8..15 and those of A under 16. */
  NIBBLES,
  /**
   * Two bf16 values by two, into floats. Subnormal inputs, products and sums may be flushed to
   * zero, the sums that are read from C included.
   */
  BF16_PAIRS,
  /** Floats, by fused multiply-adds. */
  FLOATS,
  /** Floats, each product rounded and then added in order. */
  SEQUENTIAL_FLOATS,
  /** Wrapping ints. */
  INTS;

  /** {@return whether a word is four integers} */
  public boolean holdsBytes() {
    return this == BYTES || this == SMALL_BYTES || this == NIBBLES;
  }
}
