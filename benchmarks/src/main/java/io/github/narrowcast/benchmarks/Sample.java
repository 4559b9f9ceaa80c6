package io.github.narrowcast.benchmarks;

/** The time and the allocated bytes of a call, averaged over a short run. */
record Sample(double nanos, double allocated) {}
