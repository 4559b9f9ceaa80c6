package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import java.util.random.RandomGenerator;

/** An 8-bit float with 5 exponent bits and 2 fraction bits: the upper half of a {@link Float16}. */
public final class Float8E5M2 extends FloatScalar<Float8E5M2> implements Storable {
  /** Positive zero. */
  public static final Float8E5M2 ZERO = new Float8E5M2(0x00);

  /** One. */
  public static final Float8E5M2 ONE = new Float8E5M2(0x3C);

  /** The smallest value above zero, 2^-16. */
  public static final Float8E5M2 MIN_VALUE = new Float8E5M2(0x01);

  /** The smallest positive normal value, 2^-14. */
  public static final Float8E5M2 MIN_NORMAL = new Float8E5M2(0x04);

  /** The largest finite value, 57344. */
  public static final Float8E5M2 MAX_VALUE = new Float8E5M2(0x7B);

  /** Positive infinity. */
  public static final Float8E5M2 POSITIVE_INFINITY = new Float8E5M2(0x7C);

  /** Negative infinity. */
  public static final Float8E5M2 NEGATIVE_INFINITY = new Float8E5M2(0xFC);

  /** Not a number. */
  public static final Float8E5M2 NaN = new Float8E5M2(0x7F);

  private static final Minifloat CODEC = Minifloat.of(DType.F8E5M2);
  private static final float[] VALUES = CODEC.values();

  Float8E5M2(int bits) {
    super(DType.F8E5M2, bits);
  }

  /**
   * {@return the nearest value, as {@link #fromFloat(float)} rounds}
   *
   * @param value the value to round
   */
  public static Float8E5M2 of(float value) {
    return new Float8E5M2(fromFloat(value));
  }

  /**
   * {@return the nearest value}
   *
   * @param value the value to round
   * @param overflow {@code SATURATE} or {@code NON_FINITE}
   */
  public static Float8E5M2 of(float value, Overflow overflow) {
    return new Float8E5M2(fromFloat(value, overflow));
  }

  /**
   * {@return the value with the given bits}
   *
   * @param bits the bits
   */
  public static Float8E5M2 ofBits(byte bits) {
    return new Float8E5M2(bits);
  }

  /**
   * {@return the value nearest to a text, rounded once}
   *
   * @param text a decimal number, {@code Infinity} or {@code NaN}
   * @throws NumberFormatException if it is malformed or rounds out of range
   */
  public static Float8E5M2 parse(String text) {
    return of(Literals.parseFloat(DType.F8E5M2, text));
  }

  /**
   * {@return a uniform sample of [0, 1), rounded down}
   *
   * @param random the source of randomness
   */
  public static Float8E5M2 random(RandomGenerator random) {
    return new Float8E5M2(sample(DType.F8E5M2, random));
  }

  /**
   * {@return the exact value of some bits}
   *
   * @param bits the bits
   */
  public static float toFloat(byte bits) {
    return VALUES[bits & 0xFF];
  }

  /**
   * {@return the bits of the nearest value, with ties to even} Finite values saturate at 57344, and
   * an infinity stays one.
   *
   * @param value the value to round
   */
  public static byte fromFloat(float value) {
    return CODEC.encode(value, /* saturate= */ Float.isFinite(value));
  }

  /**
   * {@return the bits of the nearest value}
   *
   * @param value the value to round
   * @param overflow {@code SATURATE} or {@code NON_FINITE}
   */
  public static byte fromFloat(float value, Overflow overflow) {
    return CODEC.encode(value, Codes.saturates(DType.F8E5M2, overflow));
  }

  /** {@return the bits of this value} */
  public byte bits() {
    return (byte) code();
  }
}
