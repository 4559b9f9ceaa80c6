package io.github.narrowcast.engine;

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
 * The step's rows of x, rounded to Q8_0 for the Vector API's loops. Short rows are rounded several
 * at a time, so that a vector holds the scales of many blocks.
 */
final class RoundedRows {
  private static final IntVector LANE_NUMBERS = IntVector.zero(INTS).addIndex(1);

  /** The first code of the current row. */
  int codesAt;

  /** Its first group. */
  int groupsAt;

  private final Worker worker;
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
    ActivationRows found = worker.activations;
    int rows = found.find(r, worker.step.rows - r);
    worker.groups.quantize(Format.Q8_0, found.run(), found.at, found.count);
    note(found.count, group, zero);
    return rows;
  }

  /** Moves to a row, which it may {@link #round}. Rows are taken in order from 0. */
  void next(int r, int group) {
    if (r > 0 && r < ready) {
      codesAt += worker.step.depth;
    } else {
      ready = r + round(r, group, /* zero= */ 0);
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
