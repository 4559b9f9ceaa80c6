package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;

/**
 * A scalar with arithmetic: all but {@link Float8E8M0}. {@link IntegerScalar} and {@link
 * FloatScalar} say what becomes of a result that the type cannot hold.
 *
 * @param <T> the class itself
 */
public abstract sealed class Numeric<T extends Numeric<T>> extends Scalar<T>
    permits IntegerScalar, FloatScalar {
  Numeric(DType dtype, int bits) {
    super(dtype, bits);
  }

  /**
   * {@return {@code this + other}}
   *
   * @param other the term to add
   */
  public abstract T add(T other);

  /**
   * {@return {@code this - other}}
   *
   * @param other the term to subtract
   */
  public abstract T subtract(T other);

  /**
   * {@return {@code this * other}}
   *
   * @param other the factor
   */
  public abstract T multiply(T other);

  /**
   * {@return {@code this / other}} Integers round toward zero.
   *
   * @param other the divisor
   */
  public abstract T divide(T other);

  /**
   * {@return {@code this % other}, which has the sign of this value}
   *
   * @param other the divisor
   */
  public abstract T remainder(T other);

  /** {@return {@code -this}} */
  public abstract T negate();

  /**
   * {@return the neighbour of this value toward {@code direction}, as {@link Math#nextAfter(float,
   * double)} defines it}
   *
   * @param direction the value to step toward
   */
  public abstract T nextAfter(T direction);
}
