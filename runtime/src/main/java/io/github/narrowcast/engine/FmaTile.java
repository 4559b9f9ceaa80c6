package io.github.narrowcast.engine;

import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.LANES;

import io.github.narrowcast.tile.Tile;
import jdk.incubator.vector.FloatVector;

/** The float tile for 32 registers: four rows by four vectors. */
final class FmaTile implements Tile {
  /** Where sums that start from zero are loaded from, which spares the tile a branch. */
  static final float[] ZEROS = new float[4 * LANES];

  static final int COLUMNS = 4 * LANES;
  private static final Tile[] EDGES = {new FmaEdge(1), new FmaEdge(2), new FmaEdge(3)};

  @Override
  public int rows() {
    return 4;
  }

  @Override
  public int columns() {
    return COLUMNS;
  }

  @Override
  public Tile edge(int columns) {
    int vectors = Math.ceilDiv(columns, LANES);
    return vectors * LANES < COLUMNS ? EDGES[vectors - 1] : this;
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
    if (rows == 1) {
      FmaRow.multiply(a, aAt, b, bAt, (float[]) sums, cAt, steps, add);
    } else {
      multiply(a, aAt, aStride, b, bAt, (float[]) sums, cAt, cStride, steps, add);
    }
  }

  private static void multiply(
      float[] a,
      int aAt,
      int aStride,
      float[] b,
      int bAt,
      float[] c,
      int cAt,
      int cStride,
      int steps,
      boolean add) {
    float[] start = add ? c : ZEROS;
    int at = add ? cAt : 0;
    int stride = add ? cStride : 0;
    FloatVector c00 = FloatVector.fromArray(FLOATS, start, at);
    FloatVector c01 = FloatVector.fromArray(FLOATS, start, at + LANES);
    FloatVector c02 = FloatVector.fromArray(FLOATS, start, at + 2 * LANES);
    FloatVector c03 = FloatVector.fromArray(FLOATS, start, at + 3 * LANES);
    FloatVector c10 = FloatVector.fromArray(FLOATS, start, at + stride);
    FloatVector c11 = FloatVector.fromArray(FLOATS, start, at + stride + LANES);
    FloatVector c12 = FloatVector.fromArray(FLOATS, start, at + stride + 2 * LANES);
    FloatVector c13 = FloatVector.fromArray(FLOATS, start, at + stride + 3 * LANES);
    FloatVector c20 = FloatVector.fromArray(FLOATS, start, at + 2 * stride);
    FloatVector c21 = FloatVector.fromArray(FLOATS, start, at + 2 * stride + LANES);
    FloatVector c22 = FloatVector.fromArray(FLOATS, start, at + 2 * stride + 2 * LANES);
    FloatVector c23 = FloatVector.fromArray(FLOATS, start, at + 2 * stride + 3 * LANES);
    FloatVector c30 = FloatVector.fromArray(FLOATS, start, at + 3 * stride);
    FloatVector c31 = FloatVector.fromArray(FLOATS, start, at + 3 * stride + LANES);
    FloatVector c32 = FloatVector.fromArray(FLOATS, start, at + 3 * stride + 2 * LANES);
    FloatVector c33 = FloatVector.fromArray(FLOATS, start, at + 3 * stride + 3 * LANES);
    for (int s = 0; s < steps; s++) {
      FloatVector a0 = FloatVector.broadcast(FLOATS, a[aAt + s]);
      FloatVector a1 = FloatVector.broadcast(FLOATS, a[aAt + aStride + s]);
      FloatVector a2 = FloatVector.broadcast(FLOATS, a[aAt + 2 * aStride + s]);
      FloatVector a3 = FloatVector.broadcast(FLOATS, a[aAt + 3 * aStride + s]);
      FloatVector b0 = FloatVector.fromArray(FLOATS, b, bAt + s * COLUMNS);
      c00 = a0.fma(b0, c00);
      c10 = a1.fma(b0, c10);
      c20 = a2.fma(b0, c20);
      c30 = a3.fma(b0, c30);
      FloatVector b1 = FloatVector.fromArray(FLOATS, b, bAt + s * COLUMNS + LANES);
      c01 = a0.fma(b1, c01);
      c11 = a1.fma(b1, c11);
      c21 = a2.fma(b1, c21);
      c31 = a3.fma(b1, c31);
      FloatVector b2 = FloatVector.fromArray(FLOATS, b, bAt + s * COLUMNS + 2 * LANES);
      c02 = a0.fma(b2, c02);
      c12 = a1.fma(b2, c12);
      c22 = a2.fma(b2, c22);
      c32 = a3.fma(b2, c32);
      FloatVector b3 = FloatVector.fromArray(FLOATS, b, bAt + s * COLUMNS + 3 * LANES);
      c03 = a0.fma(b3, c03);
      c13 = a1.fma(b3, c13);
      c23 = a2.fma(b3, c23);
      c33 = a3.fma(b3, c33);
    }
    c00.intoArray(c, cAt);
    c01.intoArray(c, cAt + LANES);
    c10.intoArray(c, cAt + cStride);
    c11.intoArray(c, cAt + cStride + LANES);
    c20.intoArray(c, cAt + 2 * cStride);
    c21.intoArray(c, cAt + 2 * cStride + LANES);
    c30.intoArray(c, cAt + 3 * cStride);
    c31.intoArray(c, cAt + 3 * cStride + LANES);
    c02.intoArray(c, cAt + 2 * LANES);
    c03.intoArray(c, cAt + 3 * LANES);
    c12.intoArray(c, cAt + cStride + 2 * LANES);
    c13.intoArray(c, cAt + cStride + 3 * LANES);
    c22.intoArray(c, cAt + 2 * cStride + 2 * LANES);
    c23.intoArray(c, cAt + 2 * cStride + 3 * LANES);
    c32.intoArray(c, cAt + 3 * cStride + 2 * LANES);
    c33.intoArray(c, cAt + 3 * cStride + 3 * LANES);
  }
}
