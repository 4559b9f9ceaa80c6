package io.github.narrowcast.engine;

import static io.github.narrowcast.spi.Lanes.LANES;

import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.RoundedLayout;
import io.github.narrowcast.tile.ScaledLayout;
import io.github.narrowcast.tile.Tile;
import io.github.narrowcast.tile.VectorRounding;
import org.jspecify.annotations.Nullable;

/**
 * Panels of block-scaled codes, and rows of x rounded to Q8_0, as a {@link ScaledLayout} has them.
 */
final class ScaledPanels extends Panels {
  private static final int DEPTH = 1024;

  final ScaledLayout layout;
  private final Tile first;

  /** Null for the portable tile. */
  private final @Nullable VectorRounding rounding;

  /** The panels of the portable tile. */
  ScaledPanels(ScaledLayout layout) {
    super(new NibbleTile(layout, /* fetches= */ false), DEPTH);
    this.layout = layout;
    first = new NibbleTile(layout, /* fetches= */ true);
    rounding = null;
  }

  ScaledPanels(ScaledLayout layout, Accelerator accelerator) {
    super(accelerator.scaledTile(layout), DEPTH);
    this.layout = layout;
    first = tile;
    rounding =
        accelerator.rounding(
            new RoundedLayout(RoundedLayout.Form.STEPS, layout.group(), layout.zero()));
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
    return super.xWords(terms) * (rounding == null ? NibbleTile.A_WORDS : layout.aWords());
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
      } else if (rounding != null) {
        done = worker.activations.find(r, rows - r);
        worker.activations.round(rounding, out, r * pitch);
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
    int pitch = NibbleTile.A_WORDS;
    NibbleTile.multipliers(rounded.codes(), plane, words, plane + LANES);
    int codeWords = pitch - 3;
    for (int word = 0; word < codeWords; word += 4) {
      int from = word / 4 * (plane + LANES);
      FloatRuns.spreadFours(words, from, layout.group() / 4, steps, out, at + word, pitch);
    }
    FloatRuns.spread(rounded.scales(), steps, out, at + codeWords, pitch);
    FloatRuns.spread(rounded.corrections(), steps, out, at + codeWords + 1, pitch);
    if (layout.minimums()) {
      FloatRuns.spread(rounded.scaledSums(), steps, out, at + codeWords + 2, pitch);
    }
  }
}
