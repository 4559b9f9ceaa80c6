package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import java.util.random.RandomGenerator;

/**
 * A 4-bit float: 0, 0.5, 1, 1.5, 2, 3, 4 or 6, with a sign. It has no infinity and no NaN, so
 * arithmetic saturates, and throws {@link ArithmeticException} where the result would be NaN.
 */
public final class Float4E2M1 extends FloatScalar<Float4E2M1> implements Storable {
  /** Positive zero. */
  public static final Float4E2M1 ZERO = new Float4E2M1(0x0);

  /** One. */
  public static final Float4E2M1 ONE = new Float4E2M1(0x2);

  /** The smallest value above zero, 0.5. */
  public static final Float4E2M1 MIN_VALUE = new Float4E2M1(0x1);

  /** The smallest positive normal value, 1. */
  public static final Float4E2M1 MIN_NORMAL = new Float4E2M1(0x2);

  /** The largest finite value, 6. */
  public static final Float4E2M1 MAX_VALUE = new Float4E2M1(0x7);

  private static final Minifloat CODEC = Minifloat.of(DType.F4E2M1);
  private static final float[] VALUES = CODEC.values();

  Float4E2M1(int bits) {
    super(DType.F4E2M1, bits);
  }

  /**
   * {@return the nearest value, as {@link #fromFloat(float)} rounds}
   *
   * @param value the value to round
   * @throws ArithmeticException if the value is NaN
   */
  public static Float4E2M1 of(float value) {
    return new Float4E2M1(fromFloat(value));
  }

  /**
   * {@return the nearest value}
   *
   * @param value the value to round
   * @param overflow {@code SATURATE}, the only mode of this type
   * @throws ArithmeticException if the value is NaN
   */
  public static Float4E2M1 of(float value, Overflow overflow) {
    return new Float4E2M1(fromFloat(value, overflow));
  }

  /**
   * {@return the value with the given bits}
   *
   * @param bits the bits, in the low nibble
   */
  public static Float4E2M1 ofBits(byte bits) {
    return new Float4E2M1(bits);
  }

  /**
   * {@return the value nearest to a text, rounded once}
   *
   * @param text a decimal number
   * @throws NumberFormatException if it is malformed or rounds out of range
   */
  public static Float4E2M1 parse(String text) {
    return of(Literals.parseFloat(DType.F4E2M1, text));
  }

  /**
   * {@return a uniform sample of [0, 1), rounded down}
   *
   * @param random the source of randomness
   */
  public static Float4E2M1 random(RandomGenerator random) {
    return new Float4E2M1(sample(DType.F4E2M1, random));
  }

  /**
   * {@return the exact value of some bits}
   *
   * @param bits the bits, in the low nibble
   */
  public static float toFloat(byte bits) {
    return VALUES[bits & 0xF];
  }

  /**
   * {@return the bits of the nearest value, with ties to even} Larger magnitudes give 6.
   *
   * @param value the value to round
   * @throws ArithmeticException if the value is NaN
   */
  public static byte fromFloat(float value) {
    return CODEC.encode(value, /* saturate= */ true);
  }

  /**
   * {@return the bits of the nearest value}
   *
   * @param value the value to round
   * @param overflow {@code SATURATE}, the only mode of this type
   * @throws ArithmeticException if the value is NaN
   */
  public static byte fromFloat(float value, Overflow overflow) {
    return CODEC.encode(value, Codes.saturates(DType.F4E2M1, overflow));
  }

  /**
   * {@return the {@link Float8E4M3} bits of the same value}
   *
   * @param bits the bits, in the low nibble
   */
  public static byte toFloat8E4M3(byte bits) {
    return Float8E4M3.fromFloat(toFloat(bits));
  }

  /** {@return the bits of this value} */
  public byte bits() {
    return (byte) code();
  }

  /** {@return the same value in 8 bits} */
  public Float8E4M3 toFloat8E4M3() {
    return Float8E4M3.ofBits(toFloat8E4M3(bits()));
  }
}
