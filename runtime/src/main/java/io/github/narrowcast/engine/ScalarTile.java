package io.github.narrowcast.engine;

import io.github.narrowcast.tile.Tile;

/**
 * The tile of the scalar path: each sum multiplies, rounds and adds in order, or wraps as an int.
 */
final class ScalarTile implements Tile {
  private static final int COLUMNS = 8;

  private final boolean ints;

  ScalarTile(boolean ints) {
    this.ints = ints;
  }

  @Override
  public int rows() {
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
    float[] c = (float[]) sums;
    for (int j = 0; j < COLUMNS; j += 4) {
      float c0 = add ? c[cAt + j] : 0;
      float c1 = add ? c[cAt + j + 1] : 0;
      float c2 = add ? c[cAt + j + 2] : 0;
      float c3 = add ? c[cAt + j + 3] : 0;
      for (int s = 0; s < steps; s++) {
        float x = a[aAt + s];
        int at = bAt + s * COLUMNS + j;
        c0 = step(c0, x, b[at]);
        c1 = step(c1, x, b[at + 1]);
        c2 = step(c2, x, b[at + 2]);
        c3 = step(c3, x, b[at + 3]);
      }
      c[cAt + j] = c0;
      c[cAt + j + 1] = c1;
      c[cAt + j + 2] = c2;
      c[cAt + j + 3] = c3;
    }
  }

  private float step(float sum, float x, float w) {
    return ints ? intStep(sum, x, w) : sum + x * w;
  }

  private static float intStep(float sum, float x, float w) {
    int product = Float.floatToRawIntBits(x) * Float.floatToRawIntBits(w);
    return Float.intBitsToFloat(Float.floatToRawIntBits(sum) + product);
  }
}
