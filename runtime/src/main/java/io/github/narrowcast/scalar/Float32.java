package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import java.util.random.RandomGenerator;

/** An IEEE 754 binary32 float: a {@code float} as a scalar and as the element type of a tensor. */
public final class Float32 extends FloatScalar<Float32> implements Storable {
  /** Positive zero. */
  public static final Float32 ZERO = new Float32(0x0000_0000);

  /** One. */
  public static final Float32 ONE = new Float32(0x3F80_0000);

  /** The smallest value above zero, 2^-149. */
  public static final Float32 MIN_VALUE = new Float32(0x0000_0001);

  /** The smallest positive normal value, 2^-126. */
  public static final Float32 MIN_NORMAL = new Float32(0x0080_0000);

  /** The largest finite value, about 3.40e38. */
  public static final Float32 MAX_VALUE = new Float32(0x7F7F_FFFF);

  /** Positive infinity. */
  public static final Float32 POSITIVE_INFINITY = new Float32(0x7F80_0000);

  /** Negative infinity. */
  public static final Float32 NEGATIVE_INFINITY = new Float32(0xFF80_0000);

  /** Not a number. */
  public static final Float32 NaN = new Float32(0x7FC0_0000);

  Float32(int bits) {
    super(DType.F32, bits);
  }

  /**
   * {@return the given value}
   *
   * @param value any float
   */
  public static Float32 of(float value) {
    return new Float32(fromFloat(value));
  }

  /**
   * {@return the nearest value}
   *
   * @param value any float
   * @param overflow {@code SATURATE} or {@code NON_FINITE}
   */
  public static Float32 of(float value, Overflow overflow) {
    return new Float32(fromFloat(value, overflow));
  }

  /**
   * {@return the value with the given bits}
   *
   * @param bits the bits
   */
  public static Float32 ofBits(int bits) {
    return new Float32(bits);
  }

  /**
   * {@return the value nearest to a text, rounded once}
   *
   * @param text a decimal number, {@code Infinity} or {@code NaN}
   * @throws NumberFormatException if it is malformed or rounds out of range
   */
  public static Float32 parse(String text) {
    return of(Literals.parseFloat(DType.F32, text));
  }

  /**
   * {@return a uniform sample of [0, 1), rounded down}
   *
   * @param random the source of randomness
   */
  public static Float32 random(RandomGenerator random) {
    return new Float32(sample(DType.F32, random));
  }

  /**
   * {@return the exact value of some bits}
   *
   * @param bits the bits
   */
  public static float toFloat(int bits) {
    return Float.intBitsToFloat(bits);
  }

  /**
   * {@return the bits of a value}
   *
   * @param value any float
   */
  public static int fromFloat(float value) {
    return Float.floatToRawIntBits(value);
  }

  /**
   * {@return the bits of the nearest value}
   *
   * @param value any float
   * @param overflow {@code SATURATE} or {@code NON_FINITE}
   */
  public static int fromFloat(float value, Overflow overflow) {
    return fromFloat(Codes.saturates(DType.F32, overflow) ? Codes.clamp(DType.F32, value) : value);
  }

  /** {@return the bits of this value} */
  public int bits() {
    return code();
  }
}
