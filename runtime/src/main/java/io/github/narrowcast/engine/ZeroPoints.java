package io.github.narrowcast.engine;

import static io.github.narrowcast.spi.Exact.FLOAT_VECTOR;
import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.INTS;
import static io.github.narrowcast.spi.Lanes.LANES;
import static jdk.incubator.vector.VectorOperators.F2I;

import io.github.narrowcast.Metric;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowProducts;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/** Takes zero points out of sums of raw integer codes, on the vector path, in whole vectors. */
final class ZeroPoints {
  private ZeroPoints() {}

  /** Takes both zero points out of the products of some rows, and adds those to the sums. */
  static void addCentered(
      float[] moments,
      int dotsAt,
      int rows,
      float[] wZeros,
      int wShift,
      int xZero,
      int xCentered,
      float[] sums,
      int at) {
    IntVector p = IntVector.broadcast(INTS, xZero);
    IntVector q = IntVector.broadcast(INTS, xCentered);
    IntVector shifted = IntVector.broadcast(INTS, wShift * xCentered);
    for (int i = 0; i < rows; i += LANES) {
      IntVector excess =
          p.mul(FloatVector.fromArray(FLOATS, moments, RowProducts.SUMS + i).reinterpretAsInts())
              .add(q.mul(FloatVector.fromArray(FLOATS, wZeros, i).convert(F2I, 0)))
              .add(shifted);
      IntVector dot = FloatVector.fromArray(FLOATS, moments, dotsAt + i).reinterpretAsInts();
      IntVector before = FloatVector.fromArray(FLOATS, sums, at + i).reinterpretAsInts();
      FLOAT_VECTOR
          .cast(before.add(dot.sub(excess), INTS.indexInRange(i, rows)).reinterpretAsFloats())
          .intoArray(sums, at + i);
    }
  }

  /** Turns the {@link RowLayout.Moments} of some rows into their distances, and adds those. */
  static void addMoments(
      float[] moments,
      int dotsAt,
      int rows,
      float[] wZeros,
      int wShift,
      int depth,
      int xZero,
      int xCentered,
      int xNorm,
      Metric metric,
      float[] sums,
      int at,
      int plane) {
    int count = metric == Metric.SQUARED_L2 ? 1 : 3;
    for (int part = 0; part < count; part++, at += plane) {
      // Each result is a combination of the dot product and the two squared norms.
      boolean distance = metric == Metric.SQUARED_L2;
      int dots = distance ? -2 : part == 0 ? 1 : 0;
      int wNorms = distance || part == 1 ? 1 : 0;
      int xNorms = distance || part == 2 ? xNorm : 0;
      for (int i = 0; i < rows; i += LANES) {
        IntVector wZero =
            ((IntVector) FloatVector.fromArray(FLOATS, wZeros, i).convert(F2I, 0)).add(wShift);
        IntVector wSum =
            FloatVector.fromArray(FLOATS, moments, RowProducts.SUMS + i).reinterpretAsInts();
        IntVector squares =
            FloatVector.fromArray(FLOATS, moments, RowProducts.SQUARES + i).reinterpretAsInts();
        IntVector dot =
            FloatVector.fromArray(FLOATS, moments, dotsAt + i)
                .reinterpretAsInts()
                .sub(wSum.mul(xZero))
                .sub(wZero.mul(xCentered));
        IntVector wNorm = squares.sub(wZero.mul(wSum.add(wSum).sub(wZero.mul(depth))));
        IntVector result = dot.mul(dots).add(wNorm.mul(wNorms)).add(xNorms);
        IntVector before = FloatVector.fromArray(FLOATS, sums, at + i).reinterpretAsInts();
        FLOAT_VECTOR
            .cast(before.add(result, INTS.indexInRange(i, rows)).reinterpretAsFloats())
            .intoArray(sums, at + i);
      }
    }
  }

  /** Adds zero points, which are floats, times a factor to some ints. */
  static void addTimes(float[] zeros, int factor, float[] sums, int at, int count) {
    IntVector factors = IntVector.broadcast(INTS, factor);
    for (int i = 0; i < count; i += LANES) {
      IntVector term = factors.mul(FloatVector.fromArray(FLOATS, zeros, i).convert(F2I, 0));
      IntVector before = FloatVector.fromArray(FLOATS, sums, at + i).reinterpretAsInts();
      FLOAT_VECTOR.cast(before.add(term).reinterpretAsFloats()).intoArray(sums, at + i);
    }
  }

  /** Adds exactly {@code count} ints, each plus a constant, to others. */
  static void addInts(float[] from, int at, int constant, float[] to, int toAt, int count) {
    for (int i = 0; i < count; i += LANES) {
      IntVector term =
          FloatVector.fromArray(FLOATS, from, at + i).reinterpretAsInts().add(constant);
      IntVector before = FloatVector.fromArray(FLOATS, to, toAt + i).reinterpretAsInts();
      FLOAT_VECTOR
          .cast(before.add(term, INTS.indexInRange(i, count)).reinterpretAsFloats())
          .intoArray(to, toAt + i);
    }
  }
}
