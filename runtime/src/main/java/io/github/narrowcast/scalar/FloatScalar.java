package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import java.util.random.RandomGenerator;

/**
 * A signed float. Arithmetic rounds the exact result to nearest even, with the default {@linkplain
 * io.github.narrowcast.Overflow overflow} of the type.
 *
 * @param <T> the class itself
 */
public abstract sealed class FloatScalar<T extends FloatScalar<T>> extends Numeric<T>
    permits Float4E2M1, Float8E4M3, Float8E5M2, BFloat16, Float16, Float32 {
  FloatScalar(DType dtype, int bits) {
    super(dtype, bits);
  }

  /** The code of a uniform sample of [0, 1), rounded down so that it never reaches 1. */
  static int sample(DType dtype, RandomGenerator random) {
    float value = random.nextFloat();
    int nearest = Codes.fromFloat(dtype, value, null);
    return Codes.toFloat(dtype, nearest) > value ? nearest - 1 : nearest;
  }

  @Override
  public final T add(T other) {
    return round(floatValue() + other.floatValue());
  }

  @Override
  public final T subtract(T other) {
    return round(floatValue() - other.floatValue());
  }

  @Override
  public final T multiply(T other) {
    return round(floatValue() * other.floatValue());
  }

  @Override
  public final T divide(T other) {
    return round(floatValue() / other.floatValue());
  }

  @Override
  public final T remainder(T other) {
    return round(floatValue() % other.floatValue());
  }

  @Override
  public final T negate() {
    return withCode(code() ^ signBit());
  }

  /** {@return this value without its sign} */
  public final T abs() {
    return withCode(code() & ~signBit());
  }

  @Override
  public final T nextAfter(T direction) {
    float from = floatValue();
    float to = direction.floatValue();
    if (isNaN()) {
      return withCode(code());
    }
    if (direction.isNaN() || from == to) {
      return direction;
    }
    if (from == 0) {
      return withCode(to > 0 ? 1 : signBit() | 1);
    }
    boolean awayFromZero = (to > from) == (from > 0);
    return withCode(awayFromZero ? code() + 1 : code() - 1);
  }

  // An f32 has over twice the precision of each narrower type, so rounding to it first is harmless.
  private T round(float result) {
    return withCode(Codes.fromFloat(dtype(), result, null));
  }

  private int signBit() {
    return 1 << (dtype().bits() - 1);
  }
}
