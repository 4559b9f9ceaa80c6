package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.PanelLoops.Source;
import io.github.narrowcast.tile.Tile;
import org.jspecify.annotations.Nullable;

/** Panels with one value to a word: a float, or an int for sums of wide integers. */
class FloatPanels extends WordPanels {
  private final boolean ints;

  FloatPanels(Tile tile, boolean ints) {
    super(tile, ExactPanels.EXACT_DEPTH);
    this.ints = ints;
  }

  @Override
  final int termsPerStep() {
    return 1;
  }

  /**
   * A Java tile would box its sums in so long a loop, unless it hands the row to {@link FmaRow}.
   */
  @Override
  int streamedDepth(long rows) {
    boolean deep = Acceleration.active() != null || (rows == 1 && tile instanceof TallFmaTile);
    return deep ? 16 * depth : depth;
  }

  @Override
  final boolean takesFloats() {
    return !ints;
  }

  @Override
  final @Nullable Source source(Worker worker, Operand input) {
    if (input.holds(ints ? DType.I32 : DType.F32)) {
      return Source.WORDS;
    }
    return input.holds(DType.BF16) ? Source.BF16 : input.holds(DType.F16) ? Source.F16 : null;
  }

  @Override
  final void readAlong(
      Worker worker, Operand operand, int axis, long from, int rows, float[] out, int pitch) {
    Step step = worker.step;
    operand.read(axis, from, rows, worker.grid.kAxis, step.k, step.depth, out, 0, pitch);
    toInts(operand, out, rows * pitch);
  }

  @Override
  final void readAcross(
      Worker worker,
      Operand operand,
      int axis,
      long from,
      int count,
      int word,
      int words,
      float[] out,
      int pitch) {
    operand.read(worker.grid.kAxis, worker.step.k + word, words, axis, from, count, out, 0, pitch);
    toInts(operand, out, words * pitch);
  }

  private void toInts(Operand operand, float[] run, int count) {
    if (ints && !operand.slot().intRuns) {
      RUNS.addAsInts(run, 0, run, 0, count, false);
    }
  }
}
