package io.github.narrowcast.engine;

import io.github.narrowcast.tile.ScaledLayout;
import io.github.narrowcast.tile.Tile;

/**
 * Panels of block-scaled codes, and rows of x rounded to Q8_0, as a {@link ScaledLayout} has them.
 */
final class ScaledPanels extends Panels {
  private final ScaledLayout layout;
  private final boolean portable;

  ScaledPanels(Tile tile, ScaledLayout layout) {
    super(tile, 1024);
    this.layout = layout;
    this.portable = tile instanceof NibbleTile;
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
    int padded = Axes.roundUp(worker.step.depth, Ggml.BLOCK);
    Groups groups = worker.groups;
    for (int r = 0; r < rows; r++) {
      if (operand == worker.w()) {
        groups.read(worker, operand, from + r, layout.group(), padded, layout.minimums());
        layWeights(groups, steps, out, r * pitch);
      } else {
        worker.rounded().next(r, layout.group(), layout.zero());
        layActivations(worker.rounded(), steps, out, r * pitch);
      }
    }
  }

  private void layWeights(Groups groups, int steps, float[] out, int at) {
    byte[] codes = groups.codes();
    float[] scales = groups.scales();
    float[] minimums = groups.minimums();
    int group = layout.group();
    int codeWords = layout.codeWords();
    for (int g = 0; g < steps; g++, at += layout.bWords()) {
      if (layout.bits() == 4) {
        ByteRuns.nibbleWords(codes, g * group, out, at);
      } else {
        ByteRuns.groupWords(codes, g * group, group, 128, out, at);
      }
      out[at + codeWords] = scales[g];
      if (layout.minimums()) {
        out[at + codeWords + 1] = minimums[g];
      }
    }
  }

  private void layActivations(RoundedRows rounded, int steps, float[] out, int at) {
    byte[] codes = rounded.codes();
    float[] scales = rounded.scales();
    float[] corrections = rounded.corrections();
    float[] sums = rounded.scaledSums();
    int group = layout.group();
    int codeWords = (portable ? NibbleTile.A_WORDS : layout.aWords()) - 3;
    int first = rounded.groupsAt;
    for (int g = first; g < first + steps; g++, at += codeWords + 3) {
      if (portable) {
        NibbleTile.multipliers(codes, g * group, out, at);
      } else {
        ByteRuns.groupWords(codes, g * group, group, 0, out, at);
      }
      out[at + codeWords] = scales[g];
      out[at + codeWords + 1] = corrections[g];
      out[at + codeWords + 2] = sums[g];
    }
  }
}
