package io.github.narrowcast.dsl;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an {@code int[]} that lists which rows of an input take part, in any order and with
 * repeats. Rows run along the operand's first axis, which the other input must lack. That axis's
 * extent counts the listed rows, and is the length of the list where nothing else gives it. The
 * operand's zero points and scales follow their rows.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface Rows {
  /** {@return the name of the operand that this belongs to} */
  String value();
}
