package io.github.narrowcast.tile;

/** A service that supplies innermost loops built on instructions that the Vector API lacks. */
public interface Accelerator {
  /** {@return whether the loops may be asked for on this machine} */
  boolean isAvailable();

  /** {@return the instructions in use if available, and otherwise the reason and its remedy} */
  String describe();

  /** {@return whether there is a tile of {@link Word#BF16_PAIRS}; all others always exist} */
  boolean multipliesBf16();

  /** {@return whether bytes are multiplied as they are, and not as shorts} */
  boolean multipliesBytes();

  /**
   * {@return the first index of an array that starts a cache line} Arrays move, so this is only a
   * hint at where loads are cheapest. The first word is overwritten.
   */
  int lineStart(float[] scratch);

  /**
   * {@return the largest magnitude among the signed bytes of some words}
   *
   * @param count a multiple of 8, up to 2^18
   * @param scratch its first word is overwritten
   */
  int largestByte(float[] words, int at, int count, float[] scratch);

  /** {@return the loops that lay rows out in panels} */
  PanelLoops panelLoops(PanelLoops.Source source);

  /** {@return the loop that rounds floats to Q8_0} */
  BlockRounding rounding();

  /** {@return the loop that also lays them out} */
  VectorRounding rounding(RoundedLayout layout);

  /** {@return the tile whose step is one word} */
  Tile tile(Word word);

  /** {@return a block-scaled integer tile} */
  Tile scaledTile(ScaledLayout layout);

  /** {@return the products of a few vectors with rows where they lie} */
  RowProducts rowProducts(RowLayout layout);

  /** {@return the products with rows that lie along the output} */
  ColumnProducts columnProducts(RowLayout layout);
}
