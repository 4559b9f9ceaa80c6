package io.github.narrowcast.engine;

import static io.github.narrowcast.spi.Exact.FLOAT_VECTOR;
import static io.github.narrowcast.spi.Exact.INT_VECTOR;
import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.INTS;
import static io.github.narrowcast.spi.Lanes.LANES;
import static jdk.incubator.vector.VectorOperators.F2I;

import io.github.narrowcast.Metric;
import io.github.narrowcast.tile.RowProducts;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import org.jspecify.annotations.Nullable;

/** Takes zero points out of sums of raw integer codes, on the vector path, in whole vectors. */
final class ZeroPoints {
  private ZeroPoints() {}

  /**
   * Subtracts {@code p * wSum + q * (wZero - wShift)} from a step's ints; each row has a p and a q.
   */
  static void removeZeros(
      float[] sums,
      int at,
      Step step,
      int[] rowTerms,
      float[] wSums,
      int wSumsAt,
      float[] wZeros,
      int wShift) {
    int rows = step.rows;
    int pitch = step.pitch;
    for (int j = 0; j < step.columns; j += LANES) {
      IntVector wSum =
          INT_VECTOR.cast(FloatVector.fromArray(FLOATS, wSums, wSumsAt + j).reinterpretAsInts());
      IntVector wZero =
          INT_VECTOR.cast(FloatVector.fromArray(FLOATS, wZeros, j).convert(F2I, 0)).sub(wShift);
      for (int r = 0, i = at + j; r < rows; r++, i += pitch) {
        IntVector sum =
            INT_VECTOR.cast(
                FLOAT_VECTOR.cast(FloatVector.fromArray(FLOATS, sums, i)).reinterpretAsInts());
        IntVector excess = wSum.mul(rowTerms[2 * r]).add(wZero.mul(rowTerms[2 * r + 1]));
        FLOAT_VECTOR.cast(sum.sub(excess).reinterpretAsFloats()).intoArray(sums, i);
      }
    }
  }

  /**
   * Turns the {@link RowProducts.Moments} of some rows into their sums or distances, and adds
   * those.
   */
  static void addMoments(
      int[] moments,
      int rows,
      float[] wZeros,
      int wShift,
      int depth,
      int xZero,
      int xCentered,
      int xNorm,
      @Nullable Metric metric,
      float[] sums,
      int at,
      int plane) {
    int count = metric == null || metric == Metric.SQUARED_L2 ? 1 : 3;
    for (int part = 0; part < count; part++, at += plane) {
      // Each result is a combination of the dot product and the two squared norms.
      boolean distance = metric == Metric.SQUARED_L2;
      int dots = distance ? -2 : part == 0 ? 1 : 0;
      int wNorms = distance || part == 1 ? 1 : 0;
      int xNorms = distance || part == 2 ? xNorm : 0;
      for (int i = 0; i < rows; i += LANES) {
        IntVector wZero =
            ((IntVector) FloatVector.fromArray(FLOATS, wZeros, i).convert(F2I, 0)).add(wShift);
        IntVector wSum = IntVector.fromArray(INTS, moments, RowProducts.MAX_ROWS + i);
        IntVector squares = IntVector.fromArray(INTS, moments, 2 * RowProducts.MAX_ROWS + i);
        IntVector dot =
            IntVector.fromArray(INTS, moments, i).sub(wSum.mul(xZero)).sub(wZero.mul(xCentered));
        IntVector wNorm = squares.sub(wZero.mul(wSum.add(wSum).sub(wZero.mul(depth))));
        IntVector result = dot.mul(dots).add(wNorm.mul(wNorms)).add(xNorms);
        IntVector before = FloatVector.fromArray(FLOATS, sums, at + i).reinterpretAsInts();
        FLOAT_VECTOR
            .cast(before.add(result, INTS.indexInRange(i, rows)).reinterpretAsFloats())
            .intoArray(sums, at + i);
      }
    }
  }
}
