package io.github.narrowcast.dsl;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the zero point of a 4-bit or 8-bit integer operand: {@code real = (stored - zero) * scale}.
 * It is an {@code int} for the whole tensor, or a carrier of the operand's own type. It stages an
 * input as {@code I5} or {@code I9}. Each row of 4-bit block zero points starts on a byte.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface ZeroPoint {
  /** {@return the name of the operand that this belongs to} */
  String value();

  /**
   * {@return the axes that a carrier varies along, in its own order} With none it holds one value.
   */
  String axes() default "";

  /** {@return how many elements along the last of {@link #axes} share a value, if more than one} */
  int block() default 0;

  /** {@return whether a {@link Quantize} computes the values and writes them to this carrier} */
  boolean computed() default false;
}
