package io.github.narrowcast.dsl;

import io.github.narrowcast.Order;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares a sum of products of two {@link In} operands, as an einsum.
 *
 * <p>An axis gets its extent from a tensor, from {@link #extents}, or from an {@code int} or {@code
 * long} parameter named after it. Where several give one, they must agree.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Contract {
  /** {@return the subscripts, such as {@code "mk,nk->mn"}} The first group is the first input. */
  String value();

  /** {@return extents that are fixed at compile time, such as {@code "k=768, n=64"}} */
  String extents() default "";

  /** {@return whether an i32 sum may wrap} Otherwise a depth at which it could is refused. */
  boolean wrapSum() default false;

  /** {@return the order in which a float sum adds its terms} */
  Order order() default Order.ANY;
}
