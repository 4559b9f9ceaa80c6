package io.github.narrowcast.engine;

import io.github.narrowcast.Threads;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Shares the tasks of a call between the caller and whichever helpers turn up in time. */
final class Tasks implements Runnable {
  private static final int CLOSED = Integer.MIN_VALUE;
  private static final int SPINS = 1 << 12;

  private final Frame frame;
  private final Thread caller = Thread.currentThread();
  private final AtomicLong next = new AtomicLong();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  /** The helpers at work. Once {@link #CLOSED} is added, late ones must not touch the frame. */
  private final AtomicInteger helpers = new AtomicInteger();

  private Tasks(Frame frame) {
    this.frame = frame;
  }

  static void run(Frame frame, Threads threads) {
    Grid grid = frame.grid;
    grid.schedule.prepare(frame);
    if (grid.threads > 1) {
      new Tasks(frame).share(threads);
      return;
    }
    try (Worker worker = Worker.open(frame)) {
      for (long task = 0; task < grid.tasks; task++) {
        grid.run(worker, task);
      }
    }
  }

  private void share(Threads threads) {
    try {
      invite(threads);
      drain();
    } finally {
      awaitHelpers();
    }
    Throwable thrown = failure.get();
    if (thrown instanceof Error error) {
      throw error;
    } else if (thrown != null) {
      throw (RuntimeException) thrown;
    }
  }

  private void invite(Threads threads) {
    try {
      for (int i = 1; i < frame.grid.threads; i++) {
        threads.executor().execute(this);
      }
    } catch (RejectedExecutionException full) {
      // The caller, and the helpers that were accepted, do all the tasks.
    }
  }

  @Override
  public void run() {
    if (helpers.getAndUpdate(count -> count < 0 ? count : count + 1) >= 0) {
      drain();
      if (helpers.decrementAndGet() == CLOSED) {
        LockSupport.unpark(caller);
      }
    }
  }

  private void drain() {
    Grid grid = frame.grid;
    try (Worker worker = Worker.open(frame)) {
      for (long task = next.getAndIncrement(); task < grid.tasks; task = next.getAndIncrement()) {
        grid.run(worker, task);
      }
    } catch (RuntimeException | Error thrown) {
      failure.compareAndSet(null, thrown);
      next.set(grid.tasks);
    }
  }

  /** Waits through interrupts, because helpers may be writing the output. */
  private void awaitHelpers() {
    helpers.addAndGet(CLOSED);
    boolean interrupted = false;
    for (int spins = 0; helpers.get() != CLOSED; spins++) {
      if (spins < SPINS) {
        Thread.onSpinWait();
      } else {
        LockSupport.park(this);
        interrupted |= Thread.interrupted();
      }
    }
    if (interrupted) {
      caller.interrupt();
    }
  }
}
