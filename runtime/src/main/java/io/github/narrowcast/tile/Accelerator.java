package io.github.narrowcast.tile;

import io.github.narrowcast.Format;
import org.jspecify.annotations.Nullable;

/** A service that supplies innermost loops built on instructions that the Vector API lacks. */
public interface Accelerator {
  /** {@return whether the loops may be asked for on this machine} */
  boolean isAvailable();

  /** {@return the instructions in use if available, and otherwise the reason and its remedy} */
  String describe();

  /** {@return a tile of four unsigned bytes of A by four signed bytes of B, into wrapping ints} */
  Tile byteTile();

  /**
   * {@return a tile of two bf16 values of A by two of B, into floats, or null if there is none} It
   * may flush subnormal inputs, products and sums to zero, the sums that it reads from C included.
   */
  @Nullable Tile bf16Tile();

  /** {@return a block-scaled integer tile} */
  Tile scaledTile(ScaledLayout layout);

  /** {@return the products with rows of a block format} */
  BlockProducts blockProducts(Format format);

  /** {@return the row products for codes of 4 or 8 bits} */
  RowProducts rowProducts(int bits, boolean signed, RowProducts.Moments moments);
}
