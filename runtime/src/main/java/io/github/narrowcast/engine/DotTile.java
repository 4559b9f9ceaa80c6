package io.github.narrowcast.engine;

import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.LANES;

import jdk.incubator.vector.FloatVector;

/** Dot products of a few runs of x with four runs of w, all along k, so that none is transposed. */
final class DotTile {
  private static final boolean WIDE = Platform.MANY_REGISTERS;

  /** The rows of x in one call. */
  static final int ROWS = WIDE ? 4 : 2;

  private DotTile() {}

  /**
   * Leaves the lanes of each sum in {@code out}, four vectors to a row of x. Runs are whole
   * vectors.
   */
  static void multiply(float[] x, int xAt, float[] w, int pitch, float[] out) {
    FloatVector zero = FloatVector.zero(FLOATS);
    FloatVector c00 = zero;
    FloatVector c01 = zero;
    FloatVector c02 = zero;
    FloatVector c03 = zero;
    FloatVector c10 = zero;
    FloatVector c11 = zero;
    FloatVector c12 = zero;
    FloatVector c13 = zero;
    FloatVector c20 = zero;
    FloatVector c21 = zero;
    FloatVector c22 = zero;
    FloatVector c23 = zero;
    FloatVector c30 = zero;
    FloatVector c31 = zero;
    FloatVector c32 = zero;
    FloatVector c33 = zero;
    for (int i = 0; i < pitch; i += LANES) {
      FloatVector w0 = FloatVector.fromArray(FLOATS, w, i);
      FloatVector w1 = FloatVector.fromArray(FLOATS, w, i + pitch);
      FloatVector w2 = FloatVector.fromArray(FLOATS, w, i + 2 * pitch);
      FloatVector w3 = FloatVector.fromArray(FLOATS, w, i + 3 * pitch);
      FloatVector x0 = FloatVector.fromArray(FLOATS, x, xAt + i);
      c00 = x0.fma(w0, c00);
      c01 = x0.fma(w1, c01);
      c02 = x0.fma(w2, c02);
      c03 = x0.fma(w3, c03);
      FloatVector x1 = FloatVector.fromArray(FLOATS, x, xAt + i + pitch);
      c10 = x1.fma(w0, c10);
      c11 = x1.fma(w1, c11);
      c12 = x1.fma(w2, c12);
      c13 = x1.fma(w3, c13);
      if (WIDE) {
        FloatVector x2 = FloatVector.fromArray(FLOATS, x, xAt + i + 2 * pitch);
        c20 = x2.fma(w0, c20);
        c21 = x2.fma(w1, c21);
        c22 = x2.fma(w2, c22);
        c23 = x2.fma(w3, c23);
        FloatVector x3 = FloatVector.fromArray(FLOATS, x, xAt + i + 3 * pitch);
        c30 = x3.fma(w0, c30);
        c31 = x3.fma(w1, c31);
        c32 = x3.fma(w2, c32);
        c33 = x3.fma(w3, c33);
      }
    }
    c00.intoArray(out, 0);
    c01.intoArray(out, LANES);
    c02.intoArray(out, 2 * LANES);
    c03.intoArray(out, 3 * LANES);
    c10.intoArray(out, 4 * LANES);
    c11.intoArray(out, 5 * LANES);
    c12.intoArray(out, 6 * LANES);
    c13.intoArray(out, 7 * LANES);
    if (WIDE) {
      c20.intoArray(out, 8 * LANES);
      c21.intoArray(out, 9 * LANES);
      c22.intoArray(out, 10 * LANES);
      c23.intoArray(out, 11 * LANES);
      c30.intoArray(out, 12 * LANES);
      c31.intoArray(out, 13 * LANES);
      c32.intoArray(out, 14 * LANES);
      c33.intoArray(out, 15 * LANES);
    }
  }
}
