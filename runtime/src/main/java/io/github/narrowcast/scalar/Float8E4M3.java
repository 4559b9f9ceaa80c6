package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import java.util.random.RandomGenerator;

/**
 * An 8-bit float with 4 exponent bits and 3 fraction bits ("e4m3fn"). It has NaN but no infinity.
 */
public final class Float8E4M3 extends FloatScalar<Float8E4M3> implements Storable {
  /** Positive zero. */
  public static final Float8E4M3 ZERO = new Float8E4M3(0x00);

  /** One. */
  public static final Float8E4M3 ONE = new Float8E4M3(0x38);

  /** The smallest value above zero, 2^-9. */
  public static final Float8E4M3 MIN_VALUE = new Float8E4M3(0x01);

  /** The smallest positive normal value, 2^-6. */
  public static final Float8E4M3 MIN_NORMAL = new Float8E4M3(0x08);

  /** The largest finite value, 448. */
  public static final Float8E4M3 MAX_VALUE = new Float8E4M3(0x7E);

  /** Not a number. */
  public static final Float8E4M3 NaN = new Float8E4M3(0x7F);

  private static final Minifloat CODEC = Minifloat.of(DType.F8E4M3);
  private static final float[] VALUES = CODEC.values();

  Float8E4M3(int bits) {
    super(DType.F8E4M3, bits);
  }

  /**
   * {@return the nearest value, as {@link #fromFloat(float)} rounds}
   *
   * @param value the value to round
   */
  public static Float8E4M3 of(float value) {
    return new Float8E4M3(fromFloat(value));
  }

  /**
   * {@return the nearest value}
   *
   * @param value the value to round
   * @param overflow {@code SATURATE} or {@code NON_FINITE}
   */
  public static Float8E4M3 of(float value, Overflow overflow) {
    return new Float8E4M3(fromFloat(value, overflow));
  }

  /**
   * {@return the value with the given bits}
   *
   * @param bits the bits
   */
  public static Float8E4M3 ofBits(byte bits) {
    return new Float8E4M3(bits);
  }

  /**
   * {@return the value nearest to a text, rounded once}
   *
   * @param text a decimal number, or {@code NaN}
   * @throws NumberFormatException if it is malformed or rounds out of range
   */
  public static Float8E4M3 parse(String text) {
    return of(Literals.parseFloat(DType.F8E4M3, text));
  }

  /**
   * {@return a uniform sample of [0, 1), rounded down}
   *
   * @param random the source of randomness
   */
  public static Float8E4M3 random(RandomGenerator random) {
    return new Float8E4M3(sample(DType.F8E4M3, random));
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
   * {@return the bits of the nearest value, with ties to even} Finite values saturate at 448, and
   * an infinity gives the NaN of its sign.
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
    return CODEC.encode(value, Codes.saturates(DType.F8E4M3, overflow));
  }

  /**
   * {@return the {@link BFloat16} bits of the same value}
   *
   * @param bits the bits
   */
  public static short toBFloat16(byte bits) {
    return BFloat16.truncate(toFloat(bits));
  }

  /** {@return the bits of this value} */
  public byte bits() {
    return (byte) code();
  }

  /** {@return the same value in 16 bits} */
  public BFloat16 toBFloat16() {
    return BFloat16.ofBits(toBFloat16(bits()));
  }
}
