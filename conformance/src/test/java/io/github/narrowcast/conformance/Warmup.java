package io.github.narrowcast.conformance;

import static org.junit.jupiter.api.Assertions.fail;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;

/**
 * Measures allocation. Every vector is an object until C2 has compiled the method that holds it, so
 * a call that allocates nothing has run compiled code throughout.
 */
public final class Warmup {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final Duration PATIENCE =
      Duration.ofSeconds(Long.getLong("conformance.patience", 90));
  private static final int BATCH = 20;

  private Warmup() {}

  /** The bytes that this thread allocates on the heap during an action. */
  public static long allocatedBy(Runnable action) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    action.run();
    return THREADS.getCurrentThreadAllocatedBytes() - before;
  }

  /** Repeats a call until a batch allocates at most {@code allowance} bytes a call, or fails. */
  public static void untilAllocationIsAtMost(long allowance, Runnable call) {
    long allocated = repeat(allowance, PATIENCE, call);
    if (allocated > allowance) {
      fail("a warm call still allocates " + allocated + " bytes");
    }
  }

  /**
   * Repeats a call until it allocates no more than that, or time is up; returns what it allocates.
   */
  public static long repeat(long allowance, Duration patience, Runnable call) {
    Runnable batch =
        () -> {
          for (int i = 0; i < BATCH; i++) {
            call.run();
          }
        };
    Instant deadline = Instant.now().plus(patience);
    long allocated;
    do {
      allocated = Math.ceilDiv(allocatedBy(batch), BATCH);
    } while (allocated > allowance && Instant.now().isBefore(deadline));
    return allocated;
  }
}
