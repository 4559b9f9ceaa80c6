package io.github.narrowcast.benchmarks;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** Twelve independent chains of fused multiply-adds at the widest vector: enough to fill a core. */
final class Fma {
  private static final int CHAINS = 12;
  private static final int STEPS = 4096;

  /** The lanes that {@link #run} fills, whatever the width. */
  static final int LANES = 64;

  static final double FLOPS = 2.0 * LANES * CHAINS * STEPS;

  /** What {@link #run} leaves in each lane. */
  static final int SUM = CHAINS * STEPS + CHAINS * (CHAINS - 1) / 2;

  private static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;

  /** Not a constant, so that the compiler cannot drop the multiplication. */
  private static final float[] ONE = {1};

  private Fma() {}

  static void run(float[] sums) {
    for (int at = 0; at < LANES; at += FLOATS.length()) {
      chains(sums, at);
    }
  }

  private static void chains(float[] sums, int at) {
    FloatVector one = FloatVector.broadcast(FLOATS, ONE[0]);
    FloatVector s0 = FloatVector.broadcast(FLOATS, 0f);
    FloatVector s1 = FloatVector.broadcast(FLOATS, 1f);
    FloatVector s2 = FloatVector.broadcast(FLOATS, 2f);
    FloatVector s3 = FloatVector.broadcast(FLOATS, 3f);
    FloatVector s4 = FloatVector.broadcast(FLOATS, 4f);
    FloatVector s5 = FloatVector.broadcast(FLOATS, 5f);
    FloatVector s6 = FloatVector.broadcast(FLOATS, 6f);
    FloatVector s7 = FloatVector.broadcast(FLOATS, 7f);
    FloatVector s8 = FloatVector.broadcast(FLOATS, 8f);
    FloatVector s9 = FloatVector.broadcast(FLOATS, 9f);
    FloatVector s10 = FloatVector.broadcast(FLOATS, 10f);
    FloatVector s11 = FloatVector.broadcast(FLOATS, 11f);
    for (int step = 0; step < STEPS; step++) {
      s0 = s0.fma(one, one);
      s1 = s1.fma(one, one);
      s2 = s2.fma(one, one);
      s3 = s3.fma(one, one);
      s4 = s4.fma(one, one);
      s5 = s5.fma(one, one);
      s6 = s6.fma(one, one);
      s7 = s7.fma(one, one);
      s8 = s8.fma(one, one);
      s9 = s9.fma(one, one);
      s10 = s10.fma(one, one);
      s11 = s11.fma(one, one);
    }
    FloatVector low = s0.add(s1).add(s2).add(s3).add(s4).add(s5);
    low.add(s6).add(s7).add(s8).add(s9).add(s10).add(s11).intoArray(sums, at);
  }
}
