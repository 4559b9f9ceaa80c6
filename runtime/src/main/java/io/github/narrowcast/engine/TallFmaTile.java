package io.github.narrowcast.engine;

import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.LANES;

import io.github.narrowcast.tile.Tile;
import jdk.incubator.vector.FloatVector;

/**
 * The float tile for 16 registers: six rows by two vectors. With four rows, the arithmetic on
 * addresses would crowd out the multiplications.
 */
final class TallFmaTile implements Tile {
  static final int COLUMNS = 2 * LANES;

  @Override
  public int rows() {
    return 6;
  }

  @Override
  public int rowGranule() {
    return 1;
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
    if (rows == 1) {
      FmaRow.multiply(a, aAt, b, bAt, (float[]) sums, cAt, steps, add);
    } else {
      multiplySix(a, aAt, aStride, b, bAt, (float[]) sums, cAt, cStride, rows, steps, add);
    }
  }

  /** The last row stands in for any that are missing, and so is stored more than once. */
  private static void multiplySix(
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
    float[] start = add ? c : FmaTile.ZEROS;
    int at = add ? cAt : 0;
    int stride = add ? cStride : 0;
    int row1 = Math.min(1, rows - 1);
    int row2 = Math.min(2, rows - 1);
    int row3 = Math.min(3, rows - 1);
    int row4 = Math.min(4, rows - 1);
    int row5 = Math.min(5, rows - 1);
    FloatVector c00 = FloatVector.fromArray(FLOATS, start, at);
    FloatVector c01 = FloatVector.fromArray(FLOATS, start, at + LANES);
    FloatVector c10 = FloatVector.fromArray(FLOATS, start, at + row1 * stride);
    FloatVector c11 = FloatVector.fromArray(FLOATS, start, at + row1 * stride + LANES);
    FloatVector c20 = FloatVector.fromArray(FLOATS, start, at + row2 * stride);
    FloatVector c21 = FloatVector.fromArray(FLOATS, start, at + row2 * stride + LANES);
    FloatVector c30 = FloatVector.fromArray(FLOATS, start, at + row3 * stride);
    FloatVector c31 = FloatVector.fromArray(FLOATS, start, at + row3 * stride + LANES);
    FloatVector c40 = FloatVector.fromArray(FLOATS, start, at + row4 * stride);
    FloatVector c41 = FloatVector.fromArray(FLOATS, start, at + row4 * stride + LANES);
    FloatVector c50 = FloatVector.fromArray(FLOATS, start, at + row5 * stride);
    FloatVector c51 = FloatVector.fromArray(FLOATS, start, at + row5 * stride + LANES);
    for (int s = 0; s < steps; s++) {
      FloatVector b0 = FloatVector.fromArray(FLOATS, b, bAt + s * COLUMNS);
      FloatVector b1 = FloatVector.fromArray(FLOATS, b, bAt + s * COLUMNS + LANES);
      FloatVector a0 = FloatVector.broadcast(FLOATS, a[aAt + s]);
      c00 = a0.fma(b0, c00);
      c01 = a0.fma(b1, c01);
      FloatVector a1 = FloatVector.broadcast(FLOATS, a[aAt + row1 * aStride + s]);
      c10 = a1.fma(b0, c10);
      c11 = a1.fma(b1, c11);
      FloatVector a2 = FloatVector.broadcast(FLOATS, a[aAt + row2 * aStride + s]);
      c20 = a2.fma(b0, c20);
      c21 = a2.fma(b1, c21);
      FloatVector a3 = FloatVector.broadcast(FLOATS, a[aAt + row3 * aStride + s]);
      c30 = a3.fma(b0, c30);
      c31 = a3.fma(b1, c31);
      FloatVector a4 = FloatVector.broadcast(FLOATS, a[aAt + row4 * aStride + s]);
      c40 = a4.fma(b0, c40);
      c41 = a4.fma(b1, c41);
      FloatVector a5 = FloatVector.broadcast(FLOATS, a[aAt + row5 * aStride + s]);
      c50 = a5.fma(b0, c50);
      c51 = a5.fma(b1, c51);
    }
    c00.intoArray(c, cAt);
    c01.intoArray(c, cAt + LANES);
    c10.intoArray(c, cAt + row1 * cStride);
    c11.intoArray(c, cAt + row1 * cStride + LANES);
    c20.intoArray(c, cAt + row2 * cStride);
    c21.intoArray(c, cAt + row2 * cStride + LANES);
    c30.intoArray(c, cAt + row3 * cStride);
    c31.intoArray(c, cAt + row3 * cStride + LANES);
    c40.intoArray(c, cAt + row4 * cStride);
    c41.intoArray(c, cAt + row4 * cStride + LANES);
    c50.intoArray(c, cAt + row5 * cStride);
    c51.intoArray(c, cAt + row5 * cStride + LANES);
  }
}
