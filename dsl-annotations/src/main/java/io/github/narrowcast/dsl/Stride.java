package io.github.narrowcast.dsl;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an {@code int} or {@code long}: the elements between neighbours along one axis of an array
 * or segment. An axis without one steps over the whole of the next axis.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface Stride {
  /** {@return the name of the operand that this belongs to} */
  String value();

  /** {@return the letter of the axis} */
  String axis();
}
