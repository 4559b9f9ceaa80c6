package io.github.narrowcast.benchmarks;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/**
 * The targets that need a new JVM. Before the clock starts it loads nothing of Narrowcast, and
 * links no lambda or string concatenation, whose first use is slow. So its operands are plain
 * arrays of ones.
 */
final class FreshJvm {
  private static final int RUNS = 3;
  private static final short BF16_ONE = 0x3f80;

  /** Long in every direction, so that scratch memory that grows with any extent would show. */
  private static final List<Shape> STRETCHED =
      List.of(
          new Shape(16384, 64, 256),
          new Shape(64, 16384, 256),
          new Shape(64, 256, 16384),
          new Shape(1, 4, 1 << 16));

  /** What one JVM measures. */
  enum Trial {
    BF16("Time of the first product", "cold-start/bf16/512x1024x1024", " ms", 1000),
    I8("Time of the first product", "cold-start/i8/512x1024x1024", " ms", 1000),
    DOT("Time of the first dot product", "cold-start/i8/dot", " ms", 100),
    SCRATCH("Heap kept after long products", "scratch", " MB", 8);

    private final String title;
    private final String subject;
    private final String unit;
    private final double bound;

    Trial(String title, String subject, String unit, double bound) {
      this.title = title;
      this.subject = subject;
      this.unit = unit;
      this.bound = bound;
    }

    String subject() {
      return subject;
    }
  }

  private FreshJvm() {}

  static List<Trial> selected(Options options) {
    return Arrays.stream(Trial.values())
        .filter(trial ->
            !options.checkOnly && options.shapes.isEmpty() && options.selects(trial.subject))
        .toList();
  }

  /** Takes the median over a few JVMs for each trial and configuration. */
  static List<Verdict> measure(Options options) {
    List<Verdict> verdicts = new ArrayList<>();
    for (Trial trial : selected(options)) {
      for (Configuration configuration : List.of(Configuration.X86, Configuration.PORTABLE)) {
        if (options.allows(configuration)) {
          // The default collector counts a large array as whole regions.
          // A collection must leave no dead objects behind, or they would count as scratch.
          List<String> flags =
              trial == Trial.SCRATCH
                  ? List.of("-XX:+UseSerialGC", "-XX:MarkSweepDeadRatio=0")
                  : List.of();
          Jvm jvm = options.jvm(configuration, Engine.NARROWCAST).with(flags);
          int runs = trial == Trial.SCRATCH ? 1 : RUNS;
          double[] values =
              DoubleStream.generate(() -> launch(jvm, trial)).limit(runs).sorted().toArray();
          String basis =
              Arrays.stream(values).mapToObj(Figures::of).collect(Collectors.joining(", "));
          verdicts.add(
              new Verdict(
                  trial.title,
                  trial.subject,
                  configuration.toString(),
                  values[runs / 2],
                  trial.unit,
                  false,
                  trial.bound,
                  basis));
        }
      }
    }
    return verdicts;
  }

  private static double launch(Jvm jvm, Trial trial) {
    Process process = jvm.start(FreshJvm.class, trial.name());
    Double value = Wire.receive(process.inputReader(), Double.class);
    if (process.onExit().join().exitValue() != 0 || value == null) {
      throw new IllegalStateException(trial.subject + " failed in the JVM '" + jvm.name() + "'");
    }
    return value;
  }

  static void main(String[] arguments) {
    double value =
        switch (Trial.valueOf(arguments[0])) {
          case BF16 -> bf16(Shape.GEMM);
          case I8 -> i8(Shape.GEMM);
          case DOT -> dot(768);
          case SCRATCH -> scratch();
        };
    Wire.send(System.out, value);
  }

  private static double bf16(Shape shape) {
    short[] x = new short[(int) shape.activations()];
    short[] w = new short[(int) shape.weights()];
    float[] y = new float[(int) shape.outputs()];
    Arrays.fill(x, BF16_ONE);
    Arrays.fill(w, BF16_ONE);
    long start = System.nanoTime();
    new FreshKernelsImpl().bf16(x, w, y, shape.m(), shape.n(), shape.k());
    return millisSince(start, y[y.length - 1], shape.k());
  }

  private static double i8(Shape shape) {
    byte[] x = ones(shape.activations());
    byte[] w = ones(shape.weights());
    int[] y = new int[(int) shape.outputs()];
    long start = System.nanoTime();
    new FreshKernelsImpl().i8(x, w, y, shape.m(), shape.n(), shape.k());
    return millisSince(start, y[y.length - 1], shape.k());
  }

  private static double dot(int k) {
    byte[] x = ones(k);
    long start = System.nanoTime();
    return millisSince(start, new FreshKernelsImpl().dot(x, x, k), k);
  }

  private static byte[] ones(long count) {
    byte[] ones = new byte[(int) count];
    Arrays.fill(ones, (byte) 1);
    return ones;
  }

  private static double millisSince(long start, double sum, int k) {
    double millis = (double) (System.nanoTime() - start) / 1e6;
    new Check(1, _ -> k, _ -> sum, 0).verify();
    return millis;
  }

  /** An upper bound on the scratch memory, since loaded classes take some of the heap too. */
  private static double scratch() {
    long before = liveHeap();
    for (Shape shape : STRETCHED) {
      bf16(shape);
      i8(shape);
    }
    return (double) (liveHeap() - before) / (1 << 20);
  }

  private static long liveHeap() {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    return memory.getHeapMemoryUsage().getUsed();
  }
}
