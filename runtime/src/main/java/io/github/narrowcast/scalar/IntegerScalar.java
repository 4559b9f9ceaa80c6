package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;

/**
 * An integer. Arithmetic throws {@link ArithmeticException} on a division by zero, and on a result
 * that the type cannot hold unless the call names an {@link Overflow}.
 *
 * @param <T> the class itself
 */
public abstract sealed class IntegerScalar<T extends IntegerScalar<T>> extends Numeric<T>
    permits Int4, UInt4, Int5, Int8, UInt8, Int9, Int16, Int32 {
  IntegerScalar(DType dtype, int bits) {
    super(dtype, bits);
  }

  /** {@return this value} */
  public final int intValue() {
    return Codes.toInt(dtype(), code());
  }

  /** {@return this value} */
  public final long longValue() {
    return intValue();
  }

  @Override
  public final T add(T other) {
    return exact(longValue() + other.longValue());
  }

  /**
   * {@return {@code this + other}}
   *
   * @param other the term to add
   * @param overflow {@code WRAP} or {@code SATURATE}
   */
  public final T add(T other, Overflow overflow) {
    return narrow(longValue() + other.longValue(), overflow);
  }

  @Override
  public final T subtract(T other) {
    return exact(longValue() - other.longValue());
  }

  /**
   * {@return {@code this - other}}
   *
   * @param other the term to subtract
   * @param overflow {@code WRAP} or {@code SATURATE}
   */
  public final T subtract(T other, Overflow overflow) {
    return narrow(longValue() - other.longValue(), overflow);
  }

  @Override
  public final T multiply(T other) {
    return exact(longValue() * other.longValue());
  }

  /**
   * {@return {@code this * other}}
   *
   * @param other the factor
   * @param overflow {@code WRAP} or {@code SATURATE}
   */
  public final T multiply(T other, Overflow overflow) {
    return narrow(longValue() * other.longValue(), overflow);
  }

  @Override
  public final T divide(T other) {
    return exact(longValue() / other.longValue());
  }

  @Override
  public final T remainder(T other) {
    return exact(longValue() % other.longValue());
  }

  @Override
  public final T negate() {
    return exact(-longValue());
  }

  @Override
  public final T nextAfter(T direction) {
    return exact(longValue() + Long.signum(direction.longValue() - longValue()));
  }

  /** This value minus a zero point of its own type. */
  final int centered(int zeroPoint) {
    if (!Codes.inRange(dtype(), zeroPoint)) {
      throw new IllegalArgumentException(Codes.outOfRange(dtype(), "zero point " + zeroPoint));
    }
    return intValue() - zeroPoint;
  }

  private T exact(long result) {
    if (!Codes.inRange(dtype(), result)) {
      throw new ArithmeticException(Codes.outOfRange(dtype(), "the result " + result));
    }
    return withCode((int) result);
  }

  private T narrow(long result, Overflow overflow) {
    return withCode(Codes.fromLong(dtype(), result, overflow));
  }
}
