package io.github.narrowcast.engine;

import static io.github.narrowcast.spi.Lanes.LANES;

import io.github.narrowcast.tile.ScaledLayout;
import io.github.narrowcast.tile.Tile;

/**
 * Panels of block-scaled codes, and rows of x rounded to Q8_0, as a {@link ScaledLayout} has them.
 */
final class ScaledPanels extends Panels {
  final ScaledLayout layout;
  private final boolean portable;
  private final Tile first;

  ScaledPanels(Tile tile, ScaledLayout layout) {
    super(tile, 1024);
    this.layout = layout;
    this.portable = tile instanceof NibbleTile;
    first = portable ? new NibbleTile(layout, /* fetches= */ true) : tile;
  }

  /** The first rows of x may find the panels outside the cache. */
  @Override
  Tile tile(Block block, int r) {
    return block.firstRow + r == 0 ? first : tile;
  }

  @Override
  int streamedDepth(long rows) {
    return 4 * depth;
  }

  @Override
  int termsPerStep() {
    return layout.group();
  }

  @Override
  int xWords(int terms) {
    return super.xWords(terms) * (portable ? NibbleTile.A_WORDS : layout.aWords());
  }

  @Override
  int wWords(int terms) {
    return super.wWords(terms) * layout.bWords();
  }

  @Override
  void readAlong(
      Worker worker, Operand operand, int axis, long from, int rows, float[] out, int pitch) {
    int steps = Math.ceilDiv(worker.step.depth, layout.group());
    for (int r = 0, done; r < rows; r += done) {
      if (operand == worker.w()) {
        done = worker.groups.read(worker, operand, from + r, rows - r, layout);
        layWeights(worker, done * steps, out, r * pitch);
      } else {
        done = worker.rounded().round(r, layout.group(), layout.zero());
        layActivations(worker, done * steps, out, r * pitch);
      }
    }
  }

  private void layWeights(Worker worker, int steps, float[] out, int at) {
    Groups groups = worker.groups;
    int count = steps * layout.group();
    float[] words = worker.staging.floats(count / 4);
    if (layout.bits() == 4) {
      ByteRuns.pairNibbles(groups.codes(), count, layout.zero(), words);
    } else {
      ByteRuns.toWords(groups.codes(), 0, layout.zero(), words, 0, count / 4);
    }
    int pitch = layout.bWords();
    int codeWords = layout.codeWords();
    for (int word = 0; word < codeWords; word += 4) {
      FloatRuns.spreadFours(words, word, layout.group() / 4, steps, out, at + word, pitch);
    }
    FloatRuns.spread(groups.scales(), steps, out, at + codeWords, pitch);
    if (layout.minimums()) {
      FloatRuns.spread(groups.minimums(), steps, out, at + codeWords + 1, pitch);
    }
  }

  private void layActivations(Worker worker, int steps, float[] out, int at) {
    RoundedRows rounded = worker.rounded();
    int plane = steps * layout.group() / 4;
    float[] words = worker.staging.floats(4 * (plane + LANES));
    int pitch = portable ? NibbleTile.A_WORDS : layout.aWords();
    if (portable) {
      NibbleTile.multipliers(rounded.codes(), plane, words, plane + LANES);
    } else {
      ByteRuns.toWords(rounded.codes(), 0, 0, words, 0, plane);
    }
    int codeWords = pitch - 3;
    for (int word = 0; word < codeWords; word += 4) {
      int from = portable ? word / 4 * (plane + LANES) : word;
      FloatRuns.spreadFours(words, from, layout.group() / 4, steps, out, at + word, pitch);
    }
    FloatRuns.spread(rounded.scales(), steps, out, at + codeWords, pitch);
    FloatRuns.spread(rounded.corrections(), steps, out, at + codeWords + 1, pitch);
    if (layout.minimums()) {
      FloatRuns.spread(rounded.scaledSums(), steps, out, at + codeWords + 2, pitch);
    }
  }
}
