package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import org.jspecify.annotations.Nullable;

/**
 * An immutable value of one dtype.
 *
 * <p>{@link #equals}, {@link #hashCode} and {@link #compareTo} follow {@link Float}: all NaNs are
 * equal and above infinity, and -0 is below 0. {@link #numericEquals} follows IEEE 754.
 *
 * @param <T> the class itself
 */
public abstract sealed class Scalar<T extends Scalar<T>> implements Comparable<T>
    permits Numeric, Float8E8M0 {
  private final DType dtype;
  private final int code;

  Scalar(DType dtype, int bits) {
    this.dtype = dtype;
    this.code = bits & Codes.mask(dtype);
  }

  /**
   * {@return the value with the given bits, as an instance of the dtype's class}
   *
   * @param dtype any dtype
   * @param code the bits; those above the dtype's width are ignored
   */
  public static Scalar<?> ofCode(DType dtype, int code) {
    return switch (dtype) {
      case I4 -> new Int4(code);
      case U4 -> new UInt4(code);
      case I5 -> new Int5(code);
      case I8 -> new Int8(code);
      case U8 -> new UInt8(code);
      case I9 -> new Int9(code);
      case I16 -> new Int16(code);
      case I32 -> new Int32(code);
      case F4E2M1 -> new Float4E2M1(code);
      case F8E4M3 -> new Float8E4M3(code);
      case F8E5M2 -> new Float8E5M2(code);
      case E8M0 -> new Float8E8M0(code);
      case BF16 -> new BFloat16(code);
      case F16 -> new Float16(code);
      case F32 -> new Float32(code);
    };
  }

  @SuppressWarnings("unchecked") // A dtype has one class, and that class is T.
  final T withCode(int bits) {
    return (T) ofCode(dtype, bits);
  }

  /** {@return the type of this value} */
  public final DType dtype() {
    return dtype;
  }

  /** {@return the bits of this value, zero-extended} */
  public final int code() {
    return code;
  }

  /** {@return this value, which is exact but for an {@link Int32} beyond 2^24} */
  public final float floatValue() {
    return Codes.toFloat(dtype, code);
  }

  /** {@return this value, exactly} */
  public final double doubleValue() {
    return dtype.isInteger() ? (double) Codes.toInt(dtype, code) : (double) floatValue();
  }

  /** {@return whether this is not a number} */
  public final boolean isNaN() {
    return Float.isNaN(floatValue());
  }

  /** {@return whether this is an infinity of either sign} */
  public final boolean isInfinite() {
    return Float.isInfinite(floatValue());
  }

  /** {@return whether this is neither NaN nor an infinity} */
  public final boolean isFinite() {
    return Float.isFinite(floatValue());
  }

  /** {@return whether this is a zero of either sign} */
  public final boolean isZero() {
    return floatValue() == 0;
  }

  /**
   * {@return whether the two are the same number} -0 equals 0, and NaN equals nothing.
   *
   * @param other the value to compare with
   */
  public final boolean numericEquals(T other) {
    return doubleValue() == other.doubleValue();
  }

  @Override
  public final int compareTo(T other) {
    return Double.compare(doubleValue(), other.doubleValue());
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Scalar<?> that
        && dtype == that.dtype
        && (code == that.code || (isNaN() && that.isNaN()));
  }

  @Override
  public final int hashCode() {
    return dtype.isInteger() ? Codes.toInt(dtype, code) : Float.hashCode(floatValue());
  }

  /** {@return this value as an {@code int} or a {@code float} prints, which parses back to it} */
  @Override
  public final String toString() {
    return dtype.isInteger()
        ? Integer.toString(Codes.toInt(dtype, code))
        : Float.toString(floatValue());
  }
}
