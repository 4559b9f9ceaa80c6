package io.github.narrowcast.samples;

import static io.github.narrowcast.samples.Perceptron.BATCH;
import static io.github.narrowcast.samples.Perceptron.CLASSES;
import static io.github.narrowcast.samples.Perceptron.HIDDEN;
import static io.github.narrowcast.samples.Perceptron.INPUTS;

import io.github.narrowcast.Narrowcast;
import io.github.narrowcast.toolkit.Precision;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Trains one small network in each precision, from the same weights on the same batches, and prints
 * the loss curves side by side.
 *
 * <p>Each class is a pair of opposite, noisy clusters, so no linear model does better than chance.
 */
public final class Training {
  /** How far the final loss of a narrow run may be from that of FP32, relative to it. */
  static final double MARGIN = 0.02;

  /** The steps whose losses are averaged into one point of a curve. */
  static final int WINDOW = 100;

  private static final int STEPS = 10 * WINDOW;
  private static final float LEARNING_RATE = 0.3f;
  private static final double CLUSTER_SPREAD = 0.5;

  /** The outcome in one precision. The time is the median, which leaves out the JIT's warm-up. */
  record Run(Precision precision, List<Double> curve, double microsPerStep, long skippedSteps) {
    double gapTo(Run other) {
      return curve.getLast() / other.curve.getLast() - 1;
    }
  }

  private Training() {}

  /**
   * Runs the sample.
   *
   * @param args none
   */
  public static void main(String[] args) {
    if (args.length > 0) {
      System.err.println("Training takes no arguments.");
      System.exit(2);
    }
    System.out.printf(
        Locale.ROOT,
        "%d-%d-%d network, batches of %d, on %s%n%n",
        INPUTS,
        HIDDEN,
        CLASSES,
        BATCH,
        Narrowcast.describe());
    print(Stream.of(Precision.values()).map(precision -> train(precision, STEPS)).toList());
  }

  static Run train(Precision precision, int steps) {
    Random random = new Random(1);
    Perceptron network = new Perceptron(precision, random);
    double[] centres =
        random
            .doubles(CLASSES * INPUTS)
            .map(u -> u < 0.5 ? -CLUSTER_SPREAD : CLUSTER_SPREAD)
            .toArray();
    float[] features = new float[BATCH * INPUTS];
    int[] labels = new int[BATCH];
    double[] curve = new double[steps / WINDOW];
    long[] nanos = new long[steps];
    for (int step = 0; step < steps; step++) {
      drawBatch(random, centres, features, labels);
      long start = System.nanoTime();
      curve[step / WINDOW] += network.step(features, labels, LEARNING_RATE) / WINDOW;
      nanos[step] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    return new Run(
        precision,
        Arrays.stream(curve).boxed().toList(),
        nanos[steps / 2] / 1e3,
        network.statistics().skippedSteps());
  }

  private static void drawBatch(Random random, double[] centres, float[] features, int[] labels) {
    for (int row = 0; row < BATCH; row++) {
      labels[row] = random.nextInt(CLASSES);
      int side = random.nextBoolean() ? 1 : -1;
      for (int i = 0; i < INPUTS; i++) {
        features[row * INPUTS + i] =
            (float) random.nextGaussian(side * centres[labels[row] * INPUTS + i], 1);
      }
    }
  }

  private static void print(List<Run> runs) {
    Run reference = runs.getFirst();
    printRow("mean loss", runs, "%10s", Run::precision);
    for (int i = 0; i < reference.curve().size(); i++) {
      int point = i;
      printRow(
          "steps " + (i * WINDOW + 1) + "-" + (i + 1) * WINDOW,
          runs,
          "%10.4f",
          run -> run.curve().get(point));
    }
    printRow("against FP32", runs, "%+9.2f%%", run -> 100 * run.gapTo(reference));
    printRow("skipped steps", runs, "%10d", Run::skippedSteps);
    printRow("us per step", runs, "%10.0f", Run::microsPerStep);
    boolean close = runs.stream().allMatch(run -> Math.abs(run.gapTo(reference)) <= MARGIN);
    System.out.printf(
        Locale.ROOT,
        "%n%s run ends within %.0f%% of the FP32 loss.%n",
        close ? "Every" : "Not every",
        100 * MARGIN);
  }

  private static void printRow(
      String label, List<Run> runs, String format, Function<Run, Object> cell) {
    System.out.printf("%-15s", label);
    runs.forEach(run -> System.out.printf(Locale.ROOT, format, cell.apply(run)));
    System.out.println();
  }
}
