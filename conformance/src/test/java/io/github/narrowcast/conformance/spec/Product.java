package io.github.narrowcast.conformance.spec;

import io.github.narrowcast.Metric;
import io.github.narrowcast.Order;
import java.util.List;

/** A {@code @Contract} or, if the metric is not null, a {@code @Distance}. */
public record Product(
    Metric metric, Input a, Input b, Output output, Extents extents, boolean wrapSum, Order order)
    implements Spec {
  @Override
  public List<Input> inputs() {
    return List.of(a, b);
  }
}
