package io.github.narrowcast.dsl;

import io.github.narrowcast.Metric;
import io.github.narrowcast.Order;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares a distance between the vectors of two {@link In} operands. Subscripts, extents and
 * pairings are those of {@link Contract}; zero points and scales apply before the sum.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Distance {
  /** {@return the subscripts, such as {@code "k,nk->n"}} Vectors run along the reduced axes. */
  String value();

  /** {@return what to measure} */
  Metric metric() default Metric.SQUARED_L2;

  /** {@return extents that are fixed at compile time, such as {@code "k=768, n=64"}} */
  String extents() default "";

  /** {@return whether an i32 sum may wrap} Otherwise a depth at which it could is refused. */
  boolean wrapSum() default false;

  /** {@return the order in which a float sum adds its terms} */
  Order order() default Order.ANY;
}
