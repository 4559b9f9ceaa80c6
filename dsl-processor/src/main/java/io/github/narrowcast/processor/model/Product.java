package io.github.narrowcast.processor.model;

import io.github.narrowcast.DType;
import io.github.narrowcast.Metric;
import io.github.narrowcast.Order;
import org.jspecify.annotations.Nullable;

/**
 * A contraction or, with a metric, a distance. An axis that only one input has and the output lacks
 * is reduced like any other.
 */
public record Product(
    String name,
    Extents extents,
    @Nullable Metric metric,
    Input a,
    Input b,
    Output output,
    boolean wrapSum,
    Order order)
    implements Kernel {

  /** The axes that the output lacks, in the order in which the inputs first name them. */
  public String reducedAxes() {
    StringBuilder reduced = new StringBuilder();
    (a.buffer().axes() + b.buffer().axes())
        .chars()
        .distinct()
        .filter(axis -> !output.buffer().has((char) axis))
        .forEach(reduced::appendCodePoint);
    return reduced.toString();
  }

  /** Whether an input's scales apply to its elements rather than to the sum. */
  public boolean scalesBeforeSum(Input input) {
    return input.scales().stream()
        .anyMatch(scale -> metric != null || scale.variesAlong(reducedAxes()));
  }

  /** I32 or F32. */
  public DType accumulator() {
    boolean integers = a.staged().isInteger() && b.staged().isInteger();
    return integers && !scalesBeforeSum(a) && !scalesBeforeSum(b) ? DType.I32 : DType.F32;
  }

  /** The type of the result before it is narrowed or requantized: I32 or F32. */
  public DType result() {
    boolean scaled = !a.scales().isEmpty() || !b.scales().isEmpty() || !output.scales().isEmpty();
    return scaled || isCosine() ? DType.F32 : accumulator();
  }

  public boolean isCosine() {
    return metric != null && metric != Metric.SQUARED_L2;
  }

  /**
   * The values that one term of an integer sum can take; for a cosine, of any of its three sums.
   */
  public Range term() {
    if (metric == Metric.SQUARED_L2) {
      return a.range().minus(b.range()).squared();
    }
    Range product = a.range().times(b.range());
    return isCosine()
        ? new Range(product.min(), Math.max(a.range().squared().max(), b.range().squared().max()))
        : product;
  }

  /** The most terms that a sum may have. */
  public long safeDepth() {
    return accumulator() == DType.F32 || wrapSum ? Long.MAX_VALUE : term().safeDepth();
  }
}
