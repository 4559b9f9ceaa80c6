package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;
import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.LANES;

import io.github.narrowcast.tile.Tile;
import jdk.incubator.vector.FloatVector;

/**
 * The float tile that rounds each product and adds them in order: three rows by four vectors, or
 * two with 16 registers.
 */
final class SequentialTile implements Tile {
  private static final int COLUMNS = 4 * LANES;
  private static final boolean WIDE = Platform.MANY_REGISTERS;

  @Override
  public int rows() {
    return WIDE ? 3 : 2;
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
      Object sums,
      int cAt,
      int cStride,
      int rows,
      int steps,
      boolean add) {
    float[] c = (float[]) sums;
    for (int r = 0; !add && r < rows(); r++) {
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
    FloatVector c20 = WIDE ? FloatVector.fromArray(FLOATS, c, cAt + 2 * cStride) : c10;
    FloatVector c21 = WIDE ? FloatVector.fromArray(FLOATS, c, cAt + 2 * cStride + LANES) : c11;
    FloatVector c22 = WIDE ? FloatVector.fromArray(FLOATS, c, cAt + 2 * cStride + 2 * LANES) : c12;
    FloatVector c23 = WIDE ? FloatVector.fromArray(FLOATS, c, cAt + 2 * cStride + 3 * LANES) : c13;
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
      if (WIDE) {
        FloatVector a2 = FloatVector.broadcast(FLOATS, a[aAt + 2 * aStride + s]);
        c20 = a2.mul(b0).add(c20);
        c21 = a2.mul(b1).add(c21);
        c22 = a2.mul(b2).add(c22);
        c23 = a2.mul(b3).add(c23);
      }
    }
    c00.intoArray(c, cAt);
    c01.intoArray(c, cAt + LANES);
    c02.intoArray(c, cAt + 2 * LANES);
    c03.intoArray(c, cAt + 3 * LANES);
    c10.intoArray(c, cAt + cStride);
    c11.intoArray(c, cAt + cStride + LANES);
    c12.intoArray(c, cAt + cStride + 2 * LANES);
    c13.intoArray(c, cAt + cStride + 3 * LANES);
    if (WIDE) {
      c20.intoArray(c, cAt + 2 * cStride);
      c21.intoArray(c, cAt + 2 * cStride + LANES);
      c22.intoArray(c, cAt + 2 * cStride + 2 * LANES);
      c23.intoArray(c, cAt + 2 * cStride + 3 * LANES);
    }
  }
}
