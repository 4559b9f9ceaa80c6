package io.github.narrowcast.benchmarks;

import java.lang.management.ManagementFactory;
import java.time.Duration;

/**
 * Repeats a call often enough that reading the clock costs nothing, and counts what it allocates.
 */
final class Batch {
  private static final com.sun.management.ThreadMXBean THREADS =
      (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final double BATCH_NANOS = 100_000;

  private final Runnable work;
  private int size = 1;
  private double nanos = Double.POSITIVE_INFINITY;
  private long calls;
  private long allocated;

  Batch(Runnable work) {
    this.work = work;
  }

  void run() {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < size; i++) {
      work.run();
    }
    allocated += THREADS.getCurrentThreadAllocatedBytes() - before;
    calls += size;
  }

  /** The time of a call in the last sample. */
  double nanos() {
    return nanos;
  }

  void startSample() {
    calls = 0;
    allocated = 0;
  }

  /** Ends a sample in which a batch took {@code batchNanos}, and sizes the next batches by it. */
  Sample endSample(double batchNanos) {
    nanos = batchNanos / size;
    size = (int) Math.ceil(BATCH_NANOS / nanos);
    return new Sample(nanos, (double) allocated / calls);
  }

  /** Runs at least one batch, and goes on until {@code time} has passed. */
  Sample runFor(Duration time) {
    startSample();
    long start = System.nanoTime();
    long elapsed;
    int batches = 0;
    do {
      run();
      batches++;
      elapsed = System.nanoTime() - start;
    } while (elapsed < time.toNanos());
    return endSample((double) elapsed / batches);
  }
}
