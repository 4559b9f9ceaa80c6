package io.github.narrowcast.dsl;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an input: a primitive array, a {@code MemorySegment}, a {@link io.github.narrowcast.Tensor}
 * or a {@link io.github.narrowcast.Packed}. An array or segment is row-major in subscript order and
 * little-endian, needs no alignment, and may be longer than needed.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface In {
  /** {@return the stored type} A tensor or a packed operand has its own. */
  DType[] value() default {};

  /** {@return the block format, in place of a stored type} */
  Format[] format() default {};

  /** {@return the type to stage the operand as, which must hold all its values exactly} */
  DType[] as() default {};

  /**
   * {@return the format to round a float operand to for an integer product with a block-scaled one}
   * Only {@code Q8_0} is allowed.
   */
  Format[] quantize() default {};
}
