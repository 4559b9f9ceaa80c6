package io.github.narrowcast.conformance.differential;

import io.github.narrowcast.Metric;
import io.github.narrowcast.Order;
import io.github.narrowcast.conformance.reference.Interval;
import io.github.narrowcast.conformance.spec.Product;

/** The sums of a product before its epilogue: exact where the order is settled, else bounded. */
final class Sums {
  /** An input as it enters the sum, gathered so that each result reads one run of terms. */
  static final class Terms {
    private final double[] values;
    private final double[] magnitudes;
    private final int[] starts;

    /** The arrays follow the input's axes; the error bound is taken over {@code magnitudes}. */
    Terms(
        Trial trial,
        String own,
        String output,
        String reduced,
        double[] values,
        double[] magnitudes) {
      String free = Axes.where(output, axis -> Axes.has(own, axis));
      int[] order = Axes.indices(free + reduced, own, trial.shape());
      this.values = gather(values, order);
      this.magnitudes = gather(magnitudes, order);
      this.starts = Axes.indices(output, free + reduced, trial.shape());
    }

    private static double[] gather(double[] values, int[] order) {
      double[] gathered = new double[order.length];
      for (int i = 0; i < order.length; i++) {
        gathered[i] = values[order[i]];
      }
      return gathered;
    }
  }

  private final Product spec;
  private final boolean integers;
  private final int depth;
  private final Terms a;
  private final Terms b;

  Sums(Product spec, boolean integers, int depth, Terms a, Terms b) {
    this.spec = spec;
    this.integers = integers;
    this.depth = depth;
    this.a = a;
    this.b = b;
  }

  Interval at(int result) {
    int i = a.starts[result];
    int j = b.starts[result];
    boolean difference = spec.metric() == Metric.SQUARED_L2;
    if (spec.metric() != null && !difference) {
      return cosine(i, j);
    }
    if (integers) {
      return Interval.exactly(wrappingSum(i, j, difference));
    }
    if (spec.order() == Order.SEQUENTIAL) {
      return Interval.exactly(plainLoop(i, j, difference));
    }
    if (difference) {
      double sum = 0;
      for (int k = 0; k < depth; k++) {
        double gap = a.values[i + k] - b.values[j + k];
        sum += gap * gap;
      }
      return Interval.around(sum, Interval.sumError(depth, sum));
    }
    double error = Interval.sumError(depth, dot(a.magnitudes, i, b.magnitudes, j));
    return Interval.around(dot(a.values, i, b.values, j), error);
  }

  private int wrappingSum(int i, int j, boolean difference) {
    int sum = 0;
    for (int k = 0; k < depth; k++) {
      int x = (int) a.values[i + k];
      int y = (int) b.values[j + k];
      sum += difference ? (x - y) * (x - y) : x * y;
    }
    return sum;
  }

  private float plainLoop(int i, int j, boolean difference) {
    float sum = 0;
    for (int k = 0; k < depth; k++) {
      float x = (float) a.values[i + k];
      float y = (float) b.values[j + k];
      sum += difference ? (x - y) * (x - y) : x * y;
    }
    return sum;
  }

  /** The errors of the dot product and of the two norms each come to at most one sum's bound. */
  private Interval cosine(int i, int j) {
    double norms = Math.sqrt(dot(a.values, i, a.values, i) * dot(b.values, j, b.values, j));
    double similarity = dot(a.values, i, b.values, j) / norms;
    double error = Interval.sumError(integers ? 0 : depth, 2);
    return Interval.around(spec.metric() == Metric.COSINE ? 1 - similarity : similarity, error);
  }

  private double dot(double[] x, int i, double[] y, int j) {
    double sum = 0;
    for (int k = 0; k < depth; k++) {
      sum += x[i + k] * y[j + k];
    }
    return sum;
  }
}
