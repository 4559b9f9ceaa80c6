package io.github.narrowcast.dsl;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares a conversion of each element of an {@link In} operand to the type of an {@link Out}
 * operand, rounding once. Raw carriers count with a parameter named {@code n}; tensors may have any
 * shape.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Cast {
  /** {@return the count if it is fixed at compile time, such as {@code "n=768"}} */
  String extents() default "";
}
