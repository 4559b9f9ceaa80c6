package io.github.narrowcast.dsl;

import io.github.narrowcast.DType;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a scale of an operand: {@code real = (stored - zero) * scale}. It is a {@code float} for
 * the whole tensor, or a carrier. An operand may have a second scale that is per tensor. The rows
 * of an operand with block scales hold whole blocks. A scale on the output requantizes it.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface Scale {
  /** {@return the name of the operand that this belongs to} */
  String value();

  /**
   * {@return the axes that a carrier varies along, in its own order} With none it holds one value.
   */
  String axes() default "";

  /** {@return how many elements along the last of {@link #axes} share a value, if more than one} */
  int block() default 0;

  /** {@return the type that a carrier holds: F32 (the default), F16, BF16, F8E4M3 or E8M0} */
  DType[] dtype() default {};

  /** {@return whether the value divides the operand instead of multiplying it} */
  boolean divide() default false;

  /** {@return whether a {@link Quantize} computes the values and writes them to this carrier} */
  boolean computed() default false;
}
