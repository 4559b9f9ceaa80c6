package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;
import static io.github.narrowcast.spi.Exact.FLOAT_VECTOR;
import static io.github.narrowcast.spi.Lanes.BYTES;
import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.LANES;
import static io.github.narrowcast.spi.Lanes.SHORTS;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;

import io.github.narrowcast.tile.ScaledLayout;
import io.github.narrowcast.tile.Tile;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;

/**
 * The block-scaled tile for 4-bit codes on the Vector API, one row by four vectors.
 *
 * <p>A short holds four codes, {@code w = n0 + 16 n1 + 256 n2 + 4096 n3}. Modulo 2^16 their sum of
 * products is {@code w x0 + (w >>> 4)(x1 - 16 x0) + (w >>> 8)(x2 - 16 x1) + (w >>> 12)(x3 - 16
 * x2)}, so no code is masked out. Sixteen products fit a signed short. In a row of A those sixteen
 * words of multipliers take the place of the layout's eight words of bytes.
 */
final class NibbleTile implements Tile {
  static final int A_WORDS = 16 + 3;
  static final int COLUMNS = 4 * LANES;

  /** The words by which fetching runs ahead, and those in a cache line. */
  private static final int AHEAD = 1024;

  private static final int LINE = 16;

  private final int bWords;
  private final boolean minimums;
  private final boolean fetches;

  /** Keeps the JIT from removing the loads that fetch. */
  @SuppressWarnings("unused")
  private boolean sawOne;

  /** A tile that {@code fetches} is faster on panels that are not cached, and slower on others. */
  NibbleTile(ScaledLayout layout, boolean fetches) {
    this.fetches = fetches;
    bWords = layout.bWords();
    minimums = layout.minimums();
  }

  /**
   * Writes a plane of multipliers for each of the four shifts. There each 32 codes have four words,
   * and four that are of no use.
   */
  static void multipliers(byte[] codes, int words, float[] out, int plane) {
    for (int i = 0; i < words; i += LANES) {
      ShortVector low = ByteVector.fromArray(BYTES, codes, 4 * i).reinterpretAsShorts();
      ShortVector high = ByteVector.fromArray(BYTES, codes, 4 * i + 16).reinterpretAsShorts();
      ShortVector x0 = low.lanewise(LSHL, 8).lanewise(ASHR, 8);
      ShortVector x1 = high.lanewise(LSHL, 8).lanewise(ASHR, 8);
      ShortVector x2 = low.lanewise(ASHR, 8);
      ShortVector x3 = high.lanewise(ASHR, 8);
      FLOAT_VECTOR.cast(x0.reinterpretAsFloats()).intoArray(out, i);
      FLOAT_VECTOR
          .cast(x1.sub(x0.lanewise(LSHL, 4)).reinterpretAsFloats())
          .intoArray(out, i + plane);
      FLOAT_VECTOR
          .cast(x2.sub(x1.lanewise(LSHL, 4)).reinterpretAsFloats())
          .intoArray(out, i + 2 * plane);
      FLOAT_VECTOR
          .cast(x3.sub(x2.lanewise(LSHL, 4)).reinterpretAsFloats())
          .intoArray(out, i + 3 * plane);
    }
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
    if (!add) {
      RUNS.fill(c, cAt, COLUMNS, 0);
    }
    for (int s = 0; s < steps; s++, aAt += A_WORDS, bAt += bWords * COLUMNS) {
      if (fetches) {
        fetch(b, bAt + AHEAD);
      }
      group(a, aAt, b, bAt, c, cAt);
      for (int j = 0; minimums && j < COLUMNS; j += LANES) {
        FloatVector.fromArray(FLOATS, b, bAt + 5 * COLUMNS + j)
            .fma(
                FloatVector.broadcast(FLOATS, a[aAt + 18]),
                FloatVector.fromArray(FLOATS, c, cAt + j))
            .intoArray(c, cAt + j);
      }
    }
  }

  /** The Vector API has no hint, but a load that no vector waits for does the same. */
  private void fetch(float[] b, int from) {
    int seen = 0;
    for (int i = from, end = Math.min(b.length, from + bWords * COLUMNS); i < end; i += LINE) {
      seen |= Float.floatToRawIntBits(b[i]);
    }
    if (seen == 1) {
      sawOne = true;
    }
  }

  private static void group(float[] a, int aAt, float[] b, int bAt, float[] c, int cAt) {
    for (int j = 0; j < COLUMNS; j += LANES) {
      ShortVector sum = ShortVector.zero(SHORTS);
      for (int word = 0; word < 4; word++) {
        ShortVector w =
            FloatVector.fromArray(FLOATS, b, bAt + word * COLUMNS + j).reinterpretAsShorts();
        ShortVector m0 = FloatVector.broadcast(FLOATS, a[aAt + word]).reinterpretAsShorts();
        ShortVector m1 = FloatVector.broadcast(FLOATS, a[aAt + 4 + word]).reinterpretAsShorts();
        ShortVector m2 = FloatVector.broadcast(FLOATS, a[aAt + 8 + word]).reinterpretAsShorts();
        ShortVector m3 = FloatVector.broadcast(FLOATS, a[aAt + 12 + word]).reinterpretAsShorts();
        ShortVector low = w.mul(m0).add(w.lanewise(LSHR, 4).mul(m1));
        ShortVector high = w.lanewise(LSHR, 8).mul(m2).add(w.lanewise(LSHR, 12).mul(m3));
        sum = low.add(high).add(sum);
      }
      IntVector pair = sum.reinterpretAsInts();
      IntVector dot =
          pair.lanewise(LSHL, 16)
              .lanewise(ASHR, 16)
              .add(pair.lanewise(ASHR, 16))
              .add(Float.floatToRawIntBits(a[aAt + 17]));
      FloatVector scale = FloatVector.fromArray(FLOATS, b, bAt + 4 * COLUMNS + j).mul(a[aAt + 16]);
      FLOAT_VECTOR
          .cast(dot.convert(I2F, 0))
          .fma(scale, FloatVector.fromArray(FLOATS, c, cAt + j))
          .intoArray(c, cAt + j);
    }
  }
}
