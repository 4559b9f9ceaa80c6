package io.github.narrowcast;

import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * How many threads a kernel may use. The caller is always one of them, small calls use no others,
 * and the count never changes a result.
 */
public final class Threads {
  private static final Threads CALLER = new Threads(new Daemons(), 1);

  private final Executor executor;
  private final int count;

  private Threads(Executor executor, int count) {
    if (count < 1) {
      throw new IllegalArgumentException("thread count " + count + " is less than 1");
    }
    this.executor = Objects.requireNonNull(executor, "executor");
    this.count = count;
  }

  /** {@return the calling thread alone} */
  public static Threads caller() {
    return CALLER;
  }

  /** {@return one thread per processor} */
  public static Threads all() {
    return of(Runtime.getRuntime().availableProcessors());
  }

  /**
   * {@return the caller and {@code count - 1} daemon threads, which end when they are long idle}
   *
   * @param count at least 1
   */
  public static Threads of(int count) {
    return new Threads(CALLER.executor, count);
  }

  /**
   * {@return the caller and up to {@code count - 1} tasks of an executor} A call never waits for a
   * task to start, so it may come from one of the executor's own threads, and it does the work
   * itself if the executor is busy or shut down.
   *
   * @param executor where helpers run
   * @param count at least 1
   */
  public static Threads on(Executor executor, int count) {
    return new Threads(executor, count);
  }

  /** {@return the most threads that work on one call} */
  public int count() {
    return count;
  }

  /** {@return where the threads besides the caller come from} */
  public Executor executor() {
    return executor;
  }

  @Override
  public String toString() {
    return "Threads[" + count + "]";
  }

  /** Starts the shared pool on first use, so that single-threaded programs never do. */
  private static final class Daemons implements Executor {
    private static final class Pool {
      static final Executor INSTANCE =
          Executors.newCachedThreadPool(
              Thread.ofPlatform()
                  .daemon()
                  .inheritInheritableThreadLocals(false)
                  .name("narrowcast-", 1)
                  .factory());
    }

    @Override
    public void execute(Runnable task) {
      Pool.INSTANCE.execute(task);
    }
  }
}
