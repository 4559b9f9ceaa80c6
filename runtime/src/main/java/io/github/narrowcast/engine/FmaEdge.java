package io.github.narrowcast.engine;

import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.LANES;

import io.github.narrowcast.tile.Tile;
import jdk.incubator.vector.FloatVector;

/** The float tile for the first few vectors of a panel, four rows by one vector at a time. */
record FmaEdge(int vectors) implements Tile {
  @Override
  public int columns() {
    return FmaTile.COLUMNS;
  }

  @Override
  public int rows() {
    return 4;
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
    for (int j = 0; j < vectors * LANES; j += LANES) {
      multiply(a, aAt, aStride, b, bAt + j, c, cAt + j, cStride, steps, add);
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
    float[] start = add ? c : FmaTile.ZEROS;
    int at = add ? cAt : 0;
    int stride = add ? cStride : 0;
    FloatVector c0 = FloatVector.fromArray(FLOATS, start, at);
    FloatVector c1 = FloatVector.fromArray(FLOATS, start, at + stride);
    FloatVector c2 = FloatVector.fromArray(FLOATS, start, at + 2 * stride);
    FloatVector c3 = FloatVector.fromArray(FLOATS, start, at + 3 * stride);
    for (int s = 0; s < steps; s++) {
      FloatVector w = FloatVector.fromArray(FLOATS, b, bAt + s * FmaTile.COLUMNS);
      c0 = FloatVector.broadcast(FLOATS, a[aAt + s]).fma(w, c0);
      c1 = FloatVector.broadcast(FLOATS, a[aAt + aStride + s]).fma(w, c1);
      c2 = FloatVector.broadcast(FLOATS, a[aAt + 2 * aStride + s]).fma(w, c2);
      c3 = FloatVector.broadcast(FLOATS, a[aAt + 3 * aStride + s]).fma(w, c3);
    }
    c0.intoArray(c, cAt);
    c1.intoArray(c, cAt + cStride);
    c2.intoArray(c, cAt + 2 * cStride);
    c3.intoArray(c, cAt + 3 * cStride);
  }
}
