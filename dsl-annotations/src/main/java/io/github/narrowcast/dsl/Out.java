package io.github.narrowcast.dsl;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Overflow;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the output: a parameter, or the method itself if it returns a single element, as the
 * primitive that carries the type.
 *
 * <p>A sum is scaled, given its {@link Bias}, added to the existing output, clamped and narrowed,
 * in that order.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.PARAMETER, ElementType.METHOD})
public @interface Out {
  /** {@return the stored type} A tensor has its own. */
  DType[] value() default {};

  /** {@return the block format that a {@link Quantize} writes: {@code Q8_0} or {@code Q4_0}} */
  Format[] format() default {};

  /** {@return what becomes of a value that the type cannot hold} */
  Overflow[] overflow() default {};

  /** {@return whether to add the result to what the output holds} */
  boolean accumulate() default false;

  /** {@return whether negative results become zero} NaN stays NaN. */
  boolean relu() default false;

  /** {@return the lower end of a clamp, before any requantizing} */
  double min() default Double.NEGATIVE_INFINITY;

  /** {@return the upper end of a clamp, before any requantizing} */
  double max() default Double.POSITIVE_INFINITY;
}
