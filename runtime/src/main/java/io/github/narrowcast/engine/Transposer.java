package io.github.narrowcast.engine;

import static io.github.narrowcast.spi.Exact.FLOATS_4;
import static io.github.narrowcast.spi.Exact.FLOAT_VECTOR;
import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.INTS;
import static io.github.narrowcast.spi.Lanes.LANES;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** Transposes words in squares of 16 where a vector holds that many, then of 4, then one by one. */
final class Transposer {
  /** The columns of one pair of passes, few enough that what lies between stays in the cache. */
  private static final int STRIP = 64;

  /**
   * These pick alternately from two vectors: from their lower halves, and from their upper ones.
   */
  private static final IntVector ZIP_LOW = zipper(0);

  private static final IntVector ZIP_HIGH = zipper(LANES / 2);

  private static final VectorSpecies<Float> QUAD = FloatVector.SPECIES_128;
  private static final VectorShuffle<Float> SWAP_1 = VectorShuffle.fromValues(QUAD, 1, 0, 3, 2);
  private static final VectorShuffle<Float> SWAP_2 = VectorShuffle.fromValues(QUAD, 2, 3, 0, 1);
  private static final VectorMask<Float> ODD_1 = VectorMask.fromLong(QUAD, 0b1010);
  private static final VectorMask<Float> ODD_2 = VectorMask.fromLong(QUAD, 0b1100);

  private Transposer() {}

  private static IntVector zipper(int first) {
    int[] lanes = new int[LANES];
    for (int lane = 0; lane < LANES; lane++) {
      lanes[lane] = first + (lane >> 1) + (lane & 1) * LANES;
    }
    return IntVector.fromArray(INTS, lanes, 0);
  }

  static void transpose(
      float[] from,
      int at,
      int pitch,
      int rows,
      int columns,
      float[] to,
      int toAt,
      int toPitch,
      Scratch spare) {
    int wholeRows = LANES == 16 && columns >= 16 ? covered(rows) : 0;
    int wholeColumns = covered(columns);
    float[] between = spare.floats(16 * STRIP);
    for (int next = 0; next < wholeRows; next += 16) {
      int r = Math.min(next, wholeRows - 16);
      // Interleaving four rows, and then four of the results, interleaves sixteen.
      for (int done = 0, count; done < wholeColumns; done += count) {
        int c = Math.min(done, wholeColumns - 16);
        count = Math.min(STRIP, wholeColumns - c) & -16;
        for (int q = 0; q < 4; q++) {
          zipFour(from, at + (r + q) * pitch + c, 4 * pitch, count, between, q * 4 * STRIP, 16);
        }
        zipFour(between, 0, 4 * STRIP, 4 * count, to, toAt + c * toPitch + r, toPitch);
      }
    }
    squares(
        from,
        at + wholeColumns,
        pitch,
        wholeRows,
        columns - wholeColumns,
        to,
        toAt + wholeColumns * toPitch,
        toPitch);
    squares(
        from,
        at + wholeRows * pitch,
        pitch,
        rows - wholeRows,
        columns,
        to,
        toAt + wholeRows,
        toPitch);
  }

  /** How much of an extent goes in squares of 16. A last one overlaps, unless little is left. */
  private static int covered(int extent) {
    return extent > 16 && extent % 16 > 2 ? extent : extent & -16;
  }

  /**
   * Interleaves four rows word by word, and stores the vectors of the result {@code step} apart.
   */
  private static void zipFour(
      float[] from, int at, int pitch, int count, float[] to, int toAt, int step) {
    for (int i = 0; i < count; i += LANES, toAt += 4 * step) {
      IntVector r0 = FloatVector.fromArray(FLOATS, from, at + i).reinterpretAsInts();
      IntVector r1 = FloatVector.fromArray(FLOATS, from, at + pitch + i).reinterpretAsInts();
      IntVector r2 = FloatVector.fromArray(FLOATS, from, at + 2 * pitch + i).reinterpretAsInts();
      IntVector r3 = FloatVector.fromArray(FLOATS, from, at + 3 * pitch + i).reinterpretAsInts();
      IntVector evenLow = ZIP_LOW.selectFrom(r0, r2);
      IntVector evenHigh = ZIP_HIGH.selectFrom(r0, r2);
      IntVector oddLow = ZIP_LOW.selectFrom(r1, r3);
      IntVector oddHigh = ZIP_HIGH.selectFrom(r1, r3);
      FLOAT_VECTOR
          .cast(ZIP_LOW.selectFrom(evenLow, oddLow).reinterpretAsFloats())
          .intoArray(to, toAt);
      FLOAT_VECTOR
          .cast(ZIP_HIGH.selectFrom(evenLow, oddLow).reinterpretAsFloats())
          .intoArray(to, toAt + step);
      FLOAT_VECTOR
          .cast(ZIP_LOW.selectFrom(evenHigh, oddHigh).reinterpretAsFloats())
          .intoArray(to, toAt + 2 * step);
      FLOAT_VECTOR
          .cast(ZIP_HIGH.selectFrom(evenHigh, oddHigh).reinterpretAsFloats())
          .intoArray(to, toAt + 3 * step);
    }
  }

  private static void squares(
      float[] from, int at, int pitch, int rows, int columns, float[] to, int toAt, int toPitch) {
    if (rows == 0 || columns == 0) {
      return;
    }
    int wholeRows = rows & -4;
    int wholeColumns = columns & -4;
    for (int r = 0; r < wholeRows; r += 4) {
      transposeFour(from, at + r * pitch, pitch, wholeColumns, to, toAt + r, toPitch);
    }
    Runs.transposeEach(
        from,
        at + wholeColumns,
        pitch,
        wholeRows,
        columns - wholeColumns,
        to,
        toAt + wholeColumns * toPitch,
        toPitch);
    if (wholeRows < rows) {
      Runs.transposeEach(
          from,
          at + wholeRows * pitch,
          pitch,
          rows - wholeRows,
          columns,
          to,
          toAt + wholeRows,
          toPitch);
    }
  }

  private static void transposeFour(
      float[] from, int at, int pitch, int columns, float[] to, int toAt, int toPitch) {
    for (int c = 0; c < columns; c += 4, toAt += 4 * toPitch) {
      FloatVector r0 = FloatVector.fromArray(QUAD, from, at + c);
      FloatVector r1 = FloatVector.fromArray(QUAD, from, at + pitch + c);
      FloatVector r2 = FloatVector.fromArray(QUAD, from, at + 2 * pitch + c);
      FloatVector r3 = FloatVector.fromArray(QUAD, from, at + 3 * pitch + c);
      FloatVector even01 = r0.blend(r1.rearrange(SWAP_1), ODD_1);
      FloatVector odd01 = r0.rearrange(SWAP_1).blend(r1, ODD_1);
      FloatVector even23 = r2.blend(r3.rearrange(SWAP_1), ODD_1);
      FloatVector odd23 = r2.rearrange(SWAP_1).blend(r3, ODD_1);
      FLOATS_4.cast(even01.blend(even23.rearrange(SWAP_2), ODD_2)).intoArray(to, toAt);
      FLOATS_4.cast(odd01.blend(odd23.rearrange(SWAP_2), ODD_2)).intoArray(to, toAt + toPitch);
      FLOATS_4
          .cast(even01.rearrange(SWAP_2).blend(even23, ODD_2))
          .intoArray(to, toAt + 2 * toPitch);
      FLOATS_4.cast(odd01.rearrange(SWAP_2).blend(odd23, ODD_2)).intoArray(to, toAt + 3 * toPitch);
    }
  }
}
