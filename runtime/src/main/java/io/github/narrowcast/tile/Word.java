package io.github.narrowcast.tile;

/** What a word of a {@link Tile} holds, and how two are multiplied and added to a sum. */
public enum Word {
  /** Four unsigned bytes of A by four signed bytes of B, into wrapping ints. */
  BYTES,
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
  INTS
}
