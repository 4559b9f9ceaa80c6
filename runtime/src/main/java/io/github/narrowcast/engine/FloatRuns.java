package io.github.narrowcast.engine;

import static io.github.narrowcast.spi.Exact.FLOATS_4;
import static io.github.narrowcast.spi.Exact.FLOAT_VECTOR;
import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.LANES;

import io.github.narrowcast.spi.Shuffles;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/** Arithmetic on runs of floats for schedules that exist only on the vector path. */
final class FloatRuns {
  private FloatRuns() {}

  /** Adds exactly {@code count} floats to others. */
  static void add(float[] from, int at, float[] to, int toAt, int count) {
    int i = 0;
    for (; i <= count - LANES; i += LANES) {
      FloatVector.fromArray(FLOATS, from, at + i)
          .add(FloatVector.fromArray(FLOATS, to, toAt + i))
          .intoArray(to, toAt + i);
    }
    for (; i < count; i++) {
      to[toAt + i] += from[at + i];
    }
  }

  /** Copies words to places {@code pitch} apart. */
  static void spread(float[] from, int count, float[] to, int at, int pitch) {
    for (int i = 0; i < count; i++, at += pitch) {
      to[at] = from[i];
    }
  }

  /** Likewise for fours of words that start {@code step} apart. */
  static void spreadFours(
      float[] from, int at, int step, int count, float[] to, int toAt, int pitch) {
    for (int i = 0; i < count; i++, at += step, toAt += pitch) {
      FLOATS_4.cast(FloatVector.fromArray(FloatVector.SPECIES_128, from, at)).intoArray(to, toAt);
    }
  }

  /** Copies the even ones of some pairs of vectors to one place, and the odd ones a plane on. */
  static void deinterleave(float[] run, int count, float[] to, int at, int plane) {
    for (int i = 0; i < count / 2; i += LANES) {
      IntVector low = FloatVector.fromArray(FLOATS, run, 2 * i).reinterpretAsInts();
      IntVector high = FloatVector.fromArray(FLOATS, run, 2 * i + LANES).reinterpretAsInts();
      FLOAT_VECTOR
          .cast(Shuffles.EVENS.selectFrom(low, high).reinterpretAsFloats())
          .intoArray(to, at + i);
      FLOAT_VECTOR
          .cast(Shuffles.ODDS.selectFrom(low, high).reinterpretAsFloats())
          .intoArray(to, at + plane + i);
    }
  }

  /** Multiplies two runs of floats. */
  static void multiply(float[] a, int at, float[] b, int count, float[] out) {
    for (int i = 0; i < count; i += LANES) {
      FloatVector.fromArray(FLOATS, a, at + i)
          .mul(FloatVector.fromArray(FLOATS, b, i))
          .intoArray(out, i);
    }
  }

  /** Adds the rounded products of two runs, from the same place in both, to some sums. */
  static void addProducts(float[] a, float[] b, int at, float[] sums, int count) {
    for (int i = 0; i < count; i += LANES) {
      FloatVector.fromArray(FLOATS, a, at + i)
          .mul(FloatVector.fromArray(FLOATS, b, at + i))
          .add(FloatVector.fromArray(FLOATS, sums, i))
          .intoArray(sums, i);
    }
  }

  /** The dot product of exactly {@code count} floats, a multiple of 8, in a fixed order. */
  static float dot(float[] a, int at, float[] b, int bAt, int count) {
    FloatVector sum = FloatVector.zero(FloatVector.SPECIES_128);
    for (int i = 0; i < count; i += 8) {
      FloatVector low =
          FloatVector.fromArray(FloatVector.SPECIES_128, a, at + i)
              .mul(FloatVector.fromArray(FloatVector.SPECIES_128, b, bAt + i));
      FloatVector high = FloatVector.fromArray(FloatVector.SPECIES_128, a, at + i + 4);
      sum = high.fma(FloatVector.fromArray(FloatVector.SPECIES_128, b, bAt + i + 4), low).add(sum);
    }
    return (sum.lane(0) + sum.lane(1)) + (sum.lane(2) + sum.lane(3));
  }
}
