package io.github.narrowcast.samples;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/** Time and error, as the samples report them. */
final class Measure {
  private static final ThreadMXBean THREADS =
      ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
  private static final int MAX_ROUNDS = 20;
  private static final long COLD_BYTES = 1 << 20;

  private Measure() {}

  /**
   * The best time of the work, once it is warm. Until the JIT has compiled it, vector code is very
   * slow and allocates its vectors, so rounds go on until one allocates next to nothing.
   *
   * @param round how long each round repeats the work; with zero, the work runs just once
   */
  static double seconds(Duration round, Runnable work) {
    long best = Long.MAX_VALUE;
    long allocated = COLD_BYTES;
    for (int i = 0; i < MAX_ROUNDS && allocated >= COLD_BYTES; i++) {
      long before = THREADS.getCurrentThreadAllocatedBytes();
      best = Math.min(best, bestNanos(round, work));
      allocated = round.isZero() ? 0 : THREADS.getCurrentThreadAllocatedBytes() - before;
    }
    return best / 1e9;
  }

  private static long bestNanos(Duration round, Runnable work) {
    long begin = System.nanoTime();
    long best = Long.MAX_VALUE;
    do {
      long start = System.nanoTime();
      work.run();
      best = Math.min(best, System.nanoTime() - start);
    } while (System.nanoTime() - begin < round.toNanos());
    return best;
  }

  /** The Frobenius norm of the difference over that of the reference. */
  static double relativeError(float[] result, float[] reference) {
    double error = 0;
    double norm = 0;
    for (int i = 0; i < reference.length; i++) {
      double expected = reference[i];
      double difference = result[i] - expected;
      error += difference * difference;
      norm += expected * expected;
    }
    return error == 0 ? 0 : Math.sqrt(error / norm);
  }
}
