package io.github.narrowcast.dsl;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares {@code stored = round(real / scale) + zero}, saturating, from a float {@link In} operand
 * to an {@link Out} operand that has a {@link Scale} or a block format.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Quantize {
  /**
   * {@return the axes of both operands, such as {@code "nk"}} Without them the operands are shaped
   * as in a {@link Cast}.
   */
  String value() default "";

  /** {@return extents that are fixed at compile time, such as {@code "k=768, n=64"}} */
  String extents() default "";
}
