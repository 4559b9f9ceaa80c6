package io.github.narrowcast.benchmarks;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Runs a call until the JIT has finished with it. Vector code is a hundred times slower before
 * that, and how long it takes depends on the kernel and on what ran earlier.
 */
final class Warmup {
  private static final Duration STEP = Duration.ofMillis(5);
  private static final long LIMIT = Duration.ofSeconds(8).toNanos();

  /** How long nothing must change. */
  private static final long CALM = Duration.ofMillis(25).toNanos();

  /** How long nothing must change in a call that allocates, as vector code does until compiled. */
  private static final long CALM_IF_ALLOCATING = Duration.ofMillis(400).toNanos();

  /**
   * Likewise if it allocates so much that a loop still runs as objects, too slowly to get hot soon.
   */
  private static final long CALM_IF_BOXING = Duration.ofSeconds(2).toNanos();

  private static final int BOXING_BYTES = 1 << 16;

  /** Compilations that are this short in all are the harness's own. */
  private static final long TRIVIAL_COMPILE_MILLIS = 3;

  private static final double IMPROVEMENT = 0.93;

  private static final CompilationMXBean JIT = ManagementFactory.getCompilationMXBean();

  private Warmup() {}

  /**
   * Returns whether the call settled within the time limit.
   *
   * @param alwaysAllocates whether allocation says nothing about this call's being compiled
   */
  static boolean settle(Batch batch, boolean alwaysAllocates) {
    long start = System.nanoTime();
    long lastChange = start;
    long compiled = JIT.getTotalCompilationTime();
    Sample best = new Sample(Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY);
    while (System.nanoTime() - start < LIMIT) {
      Sample sample = batch.runFor(STEP);
      double bytes = alwaysAllocates ? 0 : sample.allocated();
      long calm = bytes >= BOXING_BYTES ? CALM_IF_BOXING : bytes >= 1 ? CALM_IF_ALLOCATING : CALM;
      boolean changed =
          sample.nanos() < IMPROVEMENT * best.nanos()
              || sample.allocated() + 1 < IMPROVEMENT * best.allocated()
              || JIT.getTotalCompilationTime() - compiled > TRIVIAL_COMPILE_MILLIS;
      best =
          new Sample(
              Math.min(best.nanos(), sample.nanos()),
              Math.min(best.allocated(), sample.allocated()));
      compiled = JIT.getTotalCompilationTime();
      if (!changed && System.nanoTime() - lastChange < calm) {
        continue;
      }
      if (!changed && !isCompiling()) {
        return true;
      }
      lastChange = System.nanoTime();
    }
    return false;
  }

  /** Waits for the JIT's backlog, which would disturb what another JVM is timing. */
  static void awaitIdleJit() {
    while (isCompiling()) {
      LockSupport.parkNanos(CALM);
    }
  }

  /** The total compilation time misses what is under way or queued; this listing has it. */
  private static boolean isCompiling() {
    try {
      Object queue =
          ManagementFactory.getPlatformMBeanServer()
              .invoke(
                  new ObjectName("com.sun.management:type=DiagnosticCommand"),
                  "compilerQueue",
                  null,
                  null);
      return queue.toString().contains("::");
    } catch (JMException e) {
      throw new IllegalStateException("cannot list the JIT's queue", e);
    }
  }
}
