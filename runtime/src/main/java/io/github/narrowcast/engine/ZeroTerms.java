package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;
import static java.util.Objects.requireNonNull;

import io.github.narrowcast.tile.Tile;
import io.github.narrowcast.tile.Word;

/**
 * Takes zero points out of a rectangle of sums of raw codes:
 *
 * <pre>sum((x - zx)(w - zw)) = sum(x w) - zx sum(w) - zw sum(x - zx)</pre>
 *
 * Each of the two terms is a number for a row times one for a column, which is one step of the
 * accelerator's tile of ints.
 */
final class ZeroTerms {
  private final Worker worker;

  /** The negated zero point of each row of x, each followed by the row's negated sum. */
  private final float[] factors = new float[2 * Blocked.BLOCK_ROWS];

  ZeroTerms(Worker worker) {
    this.worker = worker;
  }

  /** Notes the zero point of row {@code r} of the step's x, and the sum of its codes less that. */
  void noteRow(int r, int zero, int centeredSum) {
    factors[2 * r] = Float.intBitsToFloat(-zero);
    factors[2 * r + 1] = Float.intBitsToFloat(-centeredSum);
  }

  /** Takes the zero points of x out of some of the step's columns, given the sum of each. */
  void removeOfX(Sums sums, int from, int to, float[] wSums, int wSumsAt) {
    add(sums, from, to, 0, wSums, wSumsAt);
  }

  /** Likewise for those of w, whose codes were multiplied less a shift. */
  void removeOfW(Sums sums, int from, int to, int shift) {
    float[] zeros = worker.slab.floats(to);
    RUNS.fill(zeros, from, to - from, Float.intBitsToFloat(-shift));
    if (worker.w().zero.present) {
      float[] given = worker.raw.floats(to - from);
      worker.w().sides.zeros(worker.grid.nAxis, worker.step.column + from, to - from, given);
      RUNS.addAsInts(given, 0, zeros, from, to - from, true);
    }
    add(sums, from, to, 1, zeros, 0);
  }

  /** It works on to the end of a panel. */
  private void add(Sums sums, int from, int to, int term, float[] columns, int at) {
    Tile tile = requireNonNull(Acceleration.active()).tile(Word.INTS);
    int width = tile.columns();
    int panels = Math.ceilDiv(to - from, width);
    for (int r = 0; r < worker.step.rows; r += tile.rows()) {
      tile.multiplyPanels(
          factors,
          2 * r + term,
          2,
          columns,
          at + from,
          width,
          panels,
          sums.array,
          sums.index(r, from),
          sums.pitch,
          Math.min(tile.rows(), worker.step.rows - r),
          1,
          true);
    }
  }
}
