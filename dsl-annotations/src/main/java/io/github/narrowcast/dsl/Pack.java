package io.github.narrowcast.dsl;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares the method that lays out a constant operand for one kernel. It takes that operand as its
 * only {@link In}, with any zero point and scales to keep, and returns the {@link
 * io.github.narrowcast.Packed} type that the kernel takes.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Pack {
  /** {@return the name of the kernel, a method of the same interface} */
  String value();
}
