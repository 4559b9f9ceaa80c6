package io.github.narrowcast.processor.check;

import io.github.narrowcast.Metric;
import io.github.narrowcast.Order;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.Distance;
import io.github.narrowcast.processor.spec.Method;
import org.jspecify.annotations.Nullable;

/** The attributes of a {@link Contract} or, with a metric, of a {@link Distance}. */
record ProductHeader(
    String subscripts, String extents, @Nullable Metric metric, boolean wrapSum, Order order) {

  static ProductHeader of(Method method) {
    if (method.annotation() instanceof Distance d) {
      return new ProductHeader(d.value(), d.extents(), d.metric(), d.wrapSum(), d.order());
    }
    Contract c = (Contract) method.annotation();
    return new ProductHeader(c.value(), c.extents(), null, c.wrapSum(), c.order());
  }
}
