package io.github.narrowcast.engine;

import static io.github.narrowcast.spi.Lanes.FLOATS;

import io.github.narrowcast.spi.Lanes;
import jdk.incubator.vector.FloatVector;

/**
 * Adds terms to a sum for each column, from four rows of floats that lie back to back. Each is
 * rounded and then added, in order. It works on to the end of a vector.
 */
final class ColumnTerms {
  static final int ROWS = 4;

  private ColumnTerms() {}

  /** Each row times its float of x. */
  static void addProducts(float[] x, int xAt, float[] w, int wAt, int count, float[] sums, int at) {
    FloatVector x0 = FloatVector.broadcast(FLOATS, x[xAt]);
    FloatVector x1 = FloatVector.broadcast(FLOATS, x[xAt + 1]);
    FloatVector x2 = FloatVector.broadcast(FLOATS, x[xAt + 2]);
    FloatVector x3 = FloatVector.broadcast(FLOATS, x[xAt + 3]);
    for (int j = 0; j < count; j += Lanes.step()) {
      FloatVector p0 = FloatVector.fromArray(FLOATS, w, wAt + j).mul(x0);
      FloatVector p1 = FloatVector.fromArray(FLOATS, w, wAt + count + j).mul(x1);
      FloatVector p2 = FloatVector.fromArray(FLOATS, w, wAt + 2 * count + j).mul(x2);
      FloatVector p3 = FloatVector.fromArray(FLOATS, w, wAt + 3 * count + j).mul(x3);
      FloatVector sum = FloatVector.fromArray(FLOATS, sums, at + j);
      p3.add(p2.add(p1.add(p0.add(sum)))).intoArray(sums, at + j);
    }
  }

  /** The squared distance of each row from its float of x. */
  static void addDistances(
      float[] x, int xAt, float[] w, int wAt, int count, float[] sums, int at) {
    FloatVector x0 = FloatVector.broadcast(FLOATS, x[xAt]);
    FloatVector x1 = FloatVector.broadcast(FLOATS, x[xAt + 1]);
    FloatVector x2 = FloatVector.broadcast(FLOATS, x[xAt + 2]);
    FloatVector x3 = FloatVector.broadcast(FLOATS, x[xAt + 3]);
    for (int j = 0; j < count; j += Lanes.step()) {
      FloatVector d0 = FloatVector.fromArray(FLOATS, w, wAt + j).sub(x0);
      FloatVector d1 = FloatVector.fromArray(FLOATS, w, wAt + count + j).sub(x1);
      FloatVector d2 = FloatVector.fromArray(FLOATS, w, wAt + 2 * count + j).sub(x2);
      FloatVector d3 = FloatVector.fromArray(FLOATS, w, wAt + 3 * count + j).sub(x3);
      FloatVector sum = FloatVector.fromArray(FLOATS, sums, at + j);
      d3.mul(d3).add(d2.mul(d2).add(d1.mul(d1).add(d0.mul(d0).add(sum)))).intoArray(sums, at + j);
    }
  }

  /** The square of each row. */
  static void addSquares(float[] w, int wAt, int count, float[] sums, int at) {
    for (int j = 0; j < count; j += Lanes.step()) {
      FloatVector w0 = FloatVector.fromArray(FLOATS, w, wAt + j);
      FloatVector w1 = FloatVector.fromArray(FLOATS, w, wAt + count + j);
      FloatVector w2 = FloatVector.fromArray(FLOATS, w, wAt + 2 * count + j);
      FloatVector w3 = FloatVector.fromArray(FLOATS, w, wAt + 3 * count + j);
      FloatVector sum = FloatVector.fromArray(FLOATS, sums, at + j);
      w3.mul(w3).add(w2.mul(w2).add(w1.mul(w1).add(w0.mul(w0).add(sum)))).intoArray(sums, at + j);
    }
  }
}
