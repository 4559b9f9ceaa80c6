package io.github.narrowcast.dsl;

import io.github.narrowcast.DType;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a term that is added to the output. An I32 bias is added to an integer sum before scaling,
 * and a float bias after it.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface Bias {
  /** {@return the name of the output} It is the name of the method if that returns the result. */
  String value();

  /** {@return the axes that a carrier varies along} The default is the last axis of the output. */
  String axes() default "";

  /** {@return the type that a carrier holds: I32 for {@code int[]} and otherwise F32 by default} */
  DType[] dtype() default {};
}
