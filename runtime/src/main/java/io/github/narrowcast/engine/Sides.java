package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

/** Samples an operand's zero point and scales, whichever of them it has. */
final class Sides {
  private final Worker worker;
  private final Operand operand;
  private final SideCursor zero;
  private final SideCursor scale;
  private final SideCursor factor;

  Sides(Worker worker, Operand operand) {
    this.worker = worker;
    this.operand = operand;
    zero = operand.zero;
    scale = operand.scale;
    factor = operand.factor;
  }

  /** Whether there are scales that apply to each element, and not to a sum. */
  boolean scalesElements() {
    return scale.present && (operand.slot().scaledFirst || operand.slot().written);
  }

  boolean hasZero() {
    return zero.present;
  }

  /** How many neighbours along an axis share those and their zero point; 0 if they all do. */
  int granule(int axis) {
    return Axes.finer(zero.granule(axis), scalesElements() ? scale.granule(axis) : 0);
  }

  /** Samples the zero point, which is 0 if there is none. */
  void zeros(
      int rowAxis,
      long row,
      int rows,
      int axis,
      long from,
      int step,
      int count,
      float[] out,
      int at) {
    if (zero.present) {
      zero.sample(rowAxis, row, rows, axis, from, step, count, out, at);
    } else {
      RUNS.fill(out, at, rows * count, 0);
    }
  }

  /** Likewise for neighbours along an axis. */
  float[] zeros(int axis, long from, int count, float[] out) {
    zeros(Axes.UNIT, 0, 1, axis, from, 1, count, out, 0);
    return out;
  }

  /** Samples the scale of elements, which is 1 if there is none. */
  void elementScales(
      int rowAxis,
      long row,
      int rows,
      int axis,
      long from,
      int step,
      int count,
      float[] out,
      int at) {
    if (scalesElements()) {
      scale.sample(rowAxis, row, rows, axis, from, step, count, out, at);
      applyFactor(out, at, rows * count);
    } else {
      RUNS.fill(out, at, rows * count, 1);
    }
  }

  /** Samples both for neighbours along an axis, with a vector to spare after each. */
  void both(
      int rowAxis,
      long row,
      int axis,
      long from,
      int count,
      float[] out,
      int zerosAt,
      int scalesAt) {
    zeros(rowAxis, row, 1, axis, from, 1, count, out, zerosAt);
    elementScales(rowAxis, row, 1, axis, from, 1, count, out, scalesAt);
  }

  /** The zero point of one row, where it does not vary along the row. */
  int zeroOf(int rowAxis, long row) {
    return zero.present ? (int) zero.value(zero.index(rowAxis, row, Axes.UNIT, 0)) : 0;
  }

  /** Samples the product of the scales that multiply over those that divide. */
  void scales(int rowAxis, long row, int axis, long from, int count, float[] out) {
    scale.sample(rowAxis, row, axis, from, 1, count, out, 0);
    applyFactor(out, 0, count);
  }

  /** Samples the scales of w's elements, as {@link SideCursor#sampleGroups} does. */
  void groupScales(long row, int rows, int group, float[] out) {
    Step step = worker.step;
    int groups = Math.ceilDiv(step.depth, group);
    elementScales(worker.grid.nAxis, row, rows, worker.grid.kAxis, step.k, group, groups, out, 0);
  }

  private void applyFactor(float[] out, int at, int count) {
    boolean divides = scale.binding.slot.divides;
    if (factor.present || divides) {
      float second = factor.present ? factor.value(factor.base) : 1;
      boolean secondDivides = factor.present && factor.binding.slot.divides;
      if (divides) {
        for (int i = at; i < at + count; i++) {
          out[i] = secondDivides ? 1 / (out[i] * second) : second / out[i];
        }
      } else {
        RUNS.rescale(out, at, count, second, secondDivides);
      }
    }
  }
}
