package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import java.util.random.RandomGenerator;

/** An IEEE 754 binary16 float, with 5 exponent bits and 10 fraction bits. */
public final class Float16 extends FloatScalar<Float16> implements Storable {
  /** Positive zero. */
  public static final Float16 ZERO = new Float16(0x0000);

  /** One. */
  public static final Float16 ONE = new Float16(0x3C00);

  /** The smallest value above zero, 2^-24. */
  public static final Float16 MIN_VALUE = new Float16(0x0001);

  /** The smallest positive normal value, 2^-14. */
  public static final Float16 MIN_NORMAL = new Float16(0x0400);

  /** The largest finite value, 65504. */
  public static final Float16 MAX_VALUE = new Float16(0x7BFF);

  /** Positive infinity. */
  public static final Float16 POSITIVE_INFINITY = new Float16(0x7C00);

  /** Negative infinity. */
  public static final Float16 NEGATIVE_INFINITY = new Float16(0xFC00);

  /** Not a number. */
  public static final Float16 NaN = new Float16(0x7E00);

  Float16(int bits) {
    super(DType.F16, bits);
  }

  /**
   * {@return the nearest value, as {@link #fromFloat(float)} rounds}
   *
   * @param value the value to round
   */
  public static Float16 of(float value) {
    return new Float16(fromFloat(value));
  }

  /**
   * {@return the nearest value}
   *
   * @param value the value to round
   * @param overflow {@code SATURATE} or {@code NON_FINITE}
   */
  public static Float16 of(float value, Overflow overflow) {
    return new Float16(fromFloat(value, overflow));
  }

  /**
   * {@return the value with the given bits}
   *
   * @param bits the bits
   */
  public static Float16 ofBits(short bits) {
    return new Float16(bits);
  }

  /**
   * {@return the value nearest to a text, rounded once}
   *
   * @param text a decimal number, {@code Infinity} or {@code NaN}
   * @throws NumberFormatException if it is malformed or rounds out of range
   */
  public static Float16 parse(String text) {
    return of(Literals.parseFloat(DType.F16, text));
  }

  /**
   * {@return a uniform sample of [0, 1), rounded down}
   *
   * @param random the source of randomness
   */
  public static Float16 random(RandomGenerator random) {
    return new Float16(sample(DType.F16, random));
  }

  /**
   * {@return the exact value of some bits}
   *
   * @param bits the bits
   */
  public static float toFloat(short bits) {
    return Float.float16ToFloat(bits);
  }

  /**
   * {@return the bits of the nearest value, with ties to even} Overflow gives infinity.
   *
   * @param value the value to round
   */
  public static short fromFloat(float value) {
    return Float.floatToFloat16(value);
  }

  /**
   * {@return the bits of the nearest value}
   *
   * @param value the value to round
   * @param overflow {@code SATURATE} or {@code NON_FINITE}
   */
  public static short fromFloat(float value, Overflow overflow) {
    return fromFloat(Codes.saturates(DType.F16, overflow) ? Codes.clamp(DType.F16, value) : value);
  }

  /** {@return the bits of this value} */
  public short bits() {
    return (short) code();
  }
}
