package io.github.narrowcast.engine;

import io.github.narrowcast.tile.Tile;

/** Panels whose step is a single word, and which can therefore be read along either axis. */
abstract class WordPanels extends Panels {
  WordPanels(Tile tile, int depth) {
    super(tile, depth);
  }

  /**
   * Reads the words of {@link #readAlong} transposed: {@code words} rows from {@code word}, each
   * {@code count} long.
   */
  abstract void readAcross(
      Worker worker,
      Operand operand,
      int axis,
      long from,
      int count,
      int word,
      int words,
      float[] out,
      int pitch);
}
