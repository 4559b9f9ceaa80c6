package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;
import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.LANES;

import io.github.narrowcast.tile.Tile;
import jdk.incubator.vector.FloatVector;

/** The float tile that rounds each product and adds them in order: two rows by four vectors. */
final class SequentialTile implements Tile {
  private static final int COLUMNS = 4 * LANES;

  @Override
  public int rows() {
    return 2;
  }

  @Override
  public int columns() {
    return COLUMNS;
  }

  @Override
  public void multiply(
      float[] a,
      int aAt,
      int aStride,
      float[] b,
      int bAt,
      float[] c,
      int cAt,
      int cStride,
      int rows,
      int steps,
      boolean add) {
    for (int r = 0; !add && r < 2; r++) {
      RUNS.fill(c, cAt + r * cStride, COLUMNS, 0);
    }
    FloatVector c00 = FloatVector.fromArray(FLOATS, c, cAt);
    FloatVector c01 = FloatVector.fromArray(FLOATS, c, cAt + LANES);
    FloatVector c02 = FloatVector.fromArray(FLOATS, c, cAt + 2 * LANES);
    FloatVector c03 = FloatVector.fromArray(FLOATS, c, cAt + 3 * LANES);
    FloatVector c10 = FloatVector.fromArray(FLOATS, c, cAt + cStride);
    FloatVector c11 = FloatVector.fromArray(FLOATS, c, cAt + cStride + LANES);
    FloatVector c12 = FloatVector.fromArray(FLOATS, c, cAt + cStride + 2 * LANES);
    FloatVector c13 = FloatVector.fromArray(FLOATS, c, cAt + cStride + 3 * LANES);
    for (int s = 0; s < steps; s++) {
      FloatVector a0 = FloatVector.broadcast(FLOATS, a[aAt + s]);
      FloatVector a1 = FloatVector.broadcast(FLOATS, a[aAt + aStride + s]);
      FloatVector b0 = FloatVector.fromArray(FLOATS, b, bAt + s * COLUMNS);
      c00 = a0.mul(b0).add(c00);
      c10 = a1.mul(b0).add(c10);
      FloatVector b1 = FloatVector.fromArray(FLOATS, b, bAt + s * COLUMNS + LANES);
      c01 = a0.mul(b1).add(c01);
      c11 = a1.mul(b1).add(c11);
      FloatVector b2 = FloatVector.fromArray(FLOATS, b, bAt + s * COLUMNS + 2 * LANES);
      c02 = a0.mul(b2).add(c02);
      c12 = a1.mul(b2).add(c12);
      FloatVector b3 = FloatVector.fromArray(FLOATS, b, bAt + s * COLUMNS + 3 * LANES);
      c03 = a0.mul(b3).add(c03);
      c13 = a1.mul(b3).add(c13);
    }
    c00.intoArray(c, cAt);
    c01.intoArray(c, cAt + LANES);
    c02.intoArray(c, cAt + 2 * LANES);
    c03.intoArray(c, cAt + 3 * LANES);
    c10.intoArray(c, cAt + cStride);
    c11.intoArray(c, cAt + cStride + LANES);
    c12.intoArray(c, cAt + cStride + 2 * LANES);
    c13.intoArray(c, cAt + cStride + 3 * LANES);
  }
}
