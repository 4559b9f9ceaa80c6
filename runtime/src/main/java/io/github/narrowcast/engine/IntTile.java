package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;
import static io.github.narrowcast.spi.Exact.FLOAT_VECTOR;
import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.LANES;

import io.github.narrowcast.tile.Tile;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/**
 * The tile of wrapping ints, for operands too wide to be exact in floats: three rows by four
 * vectors, or two with 16 registers.
 */
final class IntTile implements Tile {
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
    IntVector c00 = FloatVector.fromArray(FLOATS, c, cAt).reinterpretAsInts();
    IntVector c01 = FloatVector.fromArray(FLOATS, c, cAt + LANES).reinterpretAsInts();
    IntVector c02 = FloatVector.fromArray(FLOATS, c, cAt + 2 * LANES).reinterpretAsInts();
    IntVector c03 = FloatVector.fromArray(FLOATS, c, cAt + 3 * LANES).reinterpretAsInts();
    IntVector c10 = FloatVector.fromArray(FLOATS, c, cAt + cStride).reinterpretAsInts();
    IntVector c11 = FloatVector.fromArray(FLOATS, c, cAt + cStride + LANES).reinterpretAsInts();
    IntVector c12 = FloatVector.fromArray(FLOATS, c, cAt + cStride + 2 * LANES).reinterpretAsInts();
    IntVector c13 = FloatVector.fromArray(FLOATS, c, cAt + cStride + 3 * LANES).reinterpretAsInts();
    IntVector c20 =
        WIDE ? FloatVector.fromArray(FLOATS, c, cAt + 2 * cStride).reinterpretAsInts() : c10;
    IntVector c21 =
        WIDE
            ? FloatVector.fromArray(FLOATS, c, cAt + 2 * cStride + LANES).reinterpretAsInts()
            : c11;
    IntVector c22 =
        WIDE
            ? FloatVector.fromArray(FLOATS, c, cAt + 2 * cStride + 2 * LANES).reinterpretAsInts()
            : c12;
    IntVector c23 =
        WIDE
            ? FloatVector.fromArray(FLOATS, c, cAt + 2 * cStride + 3 * LANES).reinterpretAsInts()
            : c13;
    for (int s = 0; s < steps; s++) {
      IntVector a0 = FloatVector.broadcast(FLOATS, a[aAt + s]).reinterpretAsInts();
      IntVector a1 = FloatVector.broadcast(FLOATS, a[aAt + aStride + s]).reinterpretAsInts();
      IntVector b0 = FloatVector.fromArray(FLOATS, b, bAt + s * COLUMNS).reinterpretAsInts();
      c00 = a0.mul(b0).add(c00);
      c10 = a1.mul(b0).add(c10);
      IntVector b1 =
          FloatVector.fromArray(FLOATS, b, bAt + s * COLUMNS + LANES).reinterpretAsInts();
      c01 = a0.mul(b1).add(c01);
      c11 = a1.mul(b1).add(c11);
      IntVector b2 =
          FloatVector.fromArray(FLOATS, b, bAt + s * COLUMNS + 2 * LANES).reinterpretAsInts();
      c02 = a0.mul(b2).add(c02);
      c12 = a1.mul(b2).add(c12);
      IntVector b3 =
          FloatVector.fromArray(FLOATS, b, bAt + s * COLUMNS + 3 * LANES).reinterpretAsInts();
      c03 = a0.mul(b3).add(c03);
      c13 = a1.mul(b3).add(c13);
      if (WIDE) {
        IntVector a2 = FloatVector.broadcast(FLOATS, a[aAt + 2 * aStride + s]).reinterpretAsInts();
        c20 = a2.mul(b0).add(c20);
        c21 = a2.mul(b1).add(c21);
        c22 = a2.mul(b2).add(c22);
        c23 = a2.mul(b3).add(c23);
      }
    }
    FLOAT_VECTOR.cast(c00.reinterpretAsFloats()).intoArray(c, cAt);
    FLOAT_VECTOR.cast(c01.reinterpretAsFloats()).intoArray(c, cAt + LANES);
    FLOAT_VECTOR.cast(c02.reinterpretAsFloats()).intoArray(c, cAt + 2 * LANES);
    FLOAT_VECTOR.cast(c03.reinterpretAsFloats()).intoArray(c, cAt + 3 * LANES);
    FLOAT_VECTOR.cast(c10.reinterpretAsFloats()).intoArray(c, cAt + cStride);
    FLOAT_VECTOR.cast(c11.reinterpretAsFloats()).intoArray(c, cAt + cStride + LANES);
    FLOAT_VECTOR.cast(c12.reinterpretAsFloats()).intoArray(c, cAt + cStride + 2 * LANES);
    FLOAT_VECTOR.cast(c13.reinterpretAsFloats()).intoArray(c, cAt + cStride + 3 * LANES);
    if (WIDE) {
      FLOAT_VECTOR.cast(c20.reinterpretAsFloats()).intoArray(c, cAt + 2 * cStride);
      FLOAT_VECTOR.cast(c21.reinterpretAsFloats()).intoArray(c, cAt + 2 * cStride + LANES);
      FLOAT_VECTOR.cast(c22.reinterpretAsFloats()).intoArray(c, cAt + 2 * cStride + 2 * LANES);
      FLOAT_VECTOR.cast(c23.reinterpretAsFloats()).intoArray(c, cAt + 2 * cStride + 3 * LANES);
    }
  }
}
