package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;
import static io.github.narrowcast.spi.Exact.FLOAT_VECTOR;
import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.INTS;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHR;

import io.github.narrowcast.Format;
import io.github.narrowcast.spi.Lanes;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/**
 * The step's rows of x, rounded to Q8_0, on the vector path. Short rows are rounded several at a
 * time, so that a vector holds the scales of many blocks.
 */
final class RoundedRows {
  private static final IntVector LANE_NUMBERS = IntVector.zero(INTS).addIndex(1);

  /** The first code of the current row. */
  int codesAt;

  /** Its first group. */
  int groupsAt;

  private final Worker worker;
  private final Scratch run = new Scratch();
  private final Scratch scales = new Scratch();
  private final Scratch sums = new Scratch();
  private final Scratch scaledSums = new Scratch();

  /** The rows that are rounded already. */
  private int ready;

  RoundedRows(Worker worker) {
    this.worker = worker;
  }

  /**
   * Rounds some rows from {@code r} on, back to back, and returns how many. A row that ends within
   * a block is padded with zeros, and rounded alone.
   *
   * @param group the elements under one scale of w: 16 or 32
   * @param zero the code of w that stands for zero
   */
  int round(int r, int group, int zero) {
    Step step = worker.step;
    int padded = Axes.roundUp(step.depth, Ggml.BLOCK);
    Grid grid = worker.grid;
    // Long rows are not worth a copy to put them back to back.
    boolean joins = padded < 256 || worker.x().isDense(grid.mAxis, grid.kAxis, padded, padded);
    int most = padded == step.depth && joins ? step.rows - r : 1;
    int rows = Math.clamp(Elementwise.PIECE / padded, 1, most);
    quantize(step.row + r, rows, padded);
    note(rows * padded, group, zero);
    return rows;
  }

  /** Moves to a row, which it may {@link #round}. Rows are taken in order from 0. */
  void next(int r, int group, int zero) {
    if (r > 0 && r < ready) {
      codesAt += worker.step.depth;
    } else {
      ready = r + round(r, group, zero);
      codesAt = 0;
    }
    groupsAt = codesAt >> Integer.numberOfTrailingZeros(group);
  }

  byte[] codes() {
    return worker.groups.codes();
  }

  /** The scale of each group. */
  float[] scales() {
    return scales.floats(0);
  }

  /** The int {@code -zero * sum(codes)} of each group. */
  float[] corrections() {
    return sums.floats(0);
  }

  /** The float {@code scale * sum(codes)} of each group. */
  float[] scaledSums() {
    return scaledSums.floats(0);
  }

  private void quantize(long row, int rows, int padded) {
    Grid grid = worker.grid;
    Operand x = worker.x();
    int depth = worker.step.depth;
    if (depth == padded
        && x.data.isRun(grid.kAxis)
        && (rows == 1 || x.isDense(grid.mAxis, grid.kAxis, depth, depth))) {
      long index = x.data.index(grid.mAxis, row, grid.kAxis, worker.step.k);
      worker.groups.quantize(Format.Q8_0, x.data.run(), (int) index, rows * padded);
      return;
    }
    float[] values = run.floats(rows * padded);
    for (int r = 0; r < rows; r++) {
      long index = x.data.index(grid.mAxis, row + r, grid.kAxis, worker.step.k);
      x.data.read(index, x.stride(grid.kAxis), depth, values, r * padded);
    }
    RUNS.fill(values, depth, padded - depth, 0);
    worker.groups.quantize(Format.Q8_0, values, 0, rows * padded);
  }

  private void note(int count, int group, int zero) {
    int groups = count / group;
    GroupFolds.byteSums(codes(), count, group, sums.floats(count / 8));
    note(
        worker.groups.scales(),
        groups,
        group == Ggml.BLOCK ? 0 : 1,
        zero,
        scales.floats(groups),
        corrections(),
        scaledSums.floats(groups));
  }

  private static void note(
      float[] blockScales,
      int groups,
      int shift,
      int zero,
      float[] scales,
      float[] sums,
      float[] scaledSums) {
    IntVector order = LANE_NUMBERS.lanewise(LSHR, shift);
    for (int g = 0; g < groups; g += Lanes.step()) {
      IntVector bits = FloatVector.fromArray(FLOATS, blockScales, g >> shift).reinterpretAsInts();
      FloatVector scale = FLOAT_VECTOR.cast(order.selectFrom(bits).reinterpretAsFloats());
      IntVector sum = FloatVector.fromArray(FLOATS, sums, g).reinterpretAsInts();
      scale.intoArray(scales, g);
      FLOAT_VECTOR.cast(sum.mul(-zero).reinterpretAsFloats()).intoArray(sums, g);
      scale.mul(sum.convert(I2F, 0)).intoArray(scaledSums, g);
    }
  }
}
