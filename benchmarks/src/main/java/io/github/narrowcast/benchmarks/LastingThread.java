package io.github.narrowcast.benchmarks;

import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Gives JMH the same thread for every sample, so that a thread's scratch memory stays warm. */
public final class LastingThread extends AbstractExecutorService {
  private static final Executor THREAD =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().name("timer").daemon().factory());

  /**
   * For JMH.
   *
   * @param threads must be 1
   * @param benchmark the name of what is about to run
   */
  public LastingThread(int threads, String benchmark) {
    if (threads != 1) {
      throw new IllegalArgumentException(benchmark + " asks for " + threads + " threads");
    }
  }

  @Override
  public void execute(Runnable task) {
    THREAD.execute(task);
  }

  @Override
  public void shutdown() {}

  @Override
  public List<Runnable> shutdownNow() {
    return List.of();
  }

  @Override
  public boolean isShutdown() {
    return false;
  }

  @Override
  public boolean isTerminated() {
    return false;
  }

  /** JMH has collected every result by the time that it asks. */
  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) {
    return true;
  }
}
