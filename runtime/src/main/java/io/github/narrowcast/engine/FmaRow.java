package io.github.narrowcast.engine;

import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.LANES;

import jdk.incubator.vector.FloatVector;

/** The float tile for one row, which has the same bits and reads a panel as fast as it can. */
final class FmaRow {
  private static final boolean WIDE = Platform.MANY_REGISTERS;
  private static final int COLUMNS = WIDE ? FmaTile.COLUMNS : TallFmaTile.COLUMNS;

  /** The most in one loop; in a longer one C2 boxes the sums. */
  private static final int STEPS = 256;

  private FmaRow() {}

  static void multiply(
      float[] a, int aAt, float[] b, int bAt, float[] c, int cAt, int steps, boolean add) {
    for (int s = 0; s < steps; s += STEPS) {
      run(a, aAt + s, b, bAt + s * COLUMNS, c, cAt, Math.min(STEPS, steps - s), add || s > 0);
    }
  }

  private static void run(
      float[] a, int aAt, float[] b, int bAt, float[] c, int cAt, int steps, boolean add) {
    float[] start = add ? c : FmaTile.ZEROS;
    int at = add ? cAt : 0;
    FloatVector c0 = FloatVector.fromArray(FLOATS, start, at);
    FloatVector c1 = FloatVector.fromArray(FLOATS, start, at + LANES);
    FloatVector c2 = WIDE ? FloatVector.fromArray(FLOATS, start, at + 2 * LANES) : c0;
    FloatVector c3 = WIDE ? FloatVector.fromArray(FLOATS, start, at + 3 * LANES) : c0;
    for (int s = 0; s < steps; s++, bAt += COLUMNS) {
      FloatVector x = FloatVector.broadcast(FLOATS, a[aAt + s]);
      c0 = x.fma(FloatVector.fromArray(FLOATS, b, bAt), c0);
      c1 = x.fma(FloatVector.fromArray(FLOATS, b, bAt + LANES), c1);
      if (WIDE) {
        c2 = x.fma(FloatVector.fromArray(FLOATS, b, bAt + 2 * LANES), c2);
        c3 = x.fma(FloatVector.fromArray(FLOATS, b, bAt + 3 * LANES), c3);
      }
    }
    c0.intoArray(c, cAt);
    c1.intoArray(c, cAt + LANES);
    if (WIDE) {
      c2.intoArray(c, cAt + 2 * LANES);
      c3.intoArray(c, cAt + 3 * LANES);
    }
  }
}
