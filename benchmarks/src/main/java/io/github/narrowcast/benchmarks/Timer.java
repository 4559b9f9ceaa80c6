package io.github.narrowcast.benchmarks;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The suite's one JMH benchmark, which times whatever call its JVM has made current. */
@State(Scope.Thread)
public class Timer {
  /** Below this, a call is short enough for cold caches to show in a sample. */
  private static final double SHORT_NANOS = 5e6;

  /** A last-level cache takes in a large operand only after a few passes. */
  private static final Duration REFILL = Duration.ofMillis(3);

  private static volatile Batch current = new Batch(() -> {});

  static {
    System.setProperty("jmh.ignoreLock", "true");
    System.setProperty("jmh.executor", "CUSTOM");
    System.setProperty("jmh.executor.class", LastingThread.class.getName());
  }

  /** For JMH. */
  public Timer() {}

  /** Takes one sample in this JVM, whose state is part of what is measured. */
  static Sample sample(Batch batch, int millis) throws RunnerException {
    current = batch;
    RunResult result =
        new Runner(
                new OptionsBuilder()
                    .include(Timer.class.getName())
                    .forks(0)
                    .warmupIterations(0)
                    .measurementIterations(1)
                    .measurementTime(TimeValue.milliseconds(millis))
                    .syncIterations(false)
                    .shouldFailOnError(true)
                    .verbosity(VerboseMode.SILENT)
                    .build())
            .runSingle();
    return batch.endSample(result.getPrimaryResult().getScore());
  }

  /** Brings the operands back into the caches, which the other contenders have just used. */
  @Setup(Level.Iteration)
  public void refill() {
    if (current.nanos() < SHORT_NANOS) {
      current.runFor(REFILL);
    }
    current.startSample();
  }

  /** Runs one batch of calls, each of which writes its result to memory. */
  @Benchmark
  @BenchmarkMode(org.openjdk.jmh.annotations.Mode.AverageTime)
  @OutputTimeUnit(TimeUnit.NANOSECONDS)
  public void batch() {
    current.run();
  }
}
