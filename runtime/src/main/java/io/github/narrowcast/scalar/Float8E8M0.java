package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;

/**
 * A power of two from 2^-127 to 2^127, or NaN. It is a scale: it has no sign, no zero and no
 * arithmetic.
 */
public final class Float8E8M0 extends Scalar<Float8E8M0> implements Storable {
  /** One. */
  public static final Float8E8M0 ONE = new Float8E8M0(0x7F);

  /** The smallest value above zero, 2^-127. */
  public static final Float8E8M0 MIN_VALUE = new Float8E8M0(0x00);

  /** The largest finite value, 2^127. */
  public static final Float8E8M0 MAX_VALUE = new Float8E8M0(0xFE);

  /** Not a number. */
  public static final Float8E8M0 NaN = new Float8E8M0(0xFF);

  private static final float LOWEST = 0x1p-127f;
  private static final int FRACTION_BITS = Float.PRECISION - 1;

  Float8E8M0(int bits) {
    super(DType.E8M0, bits);
  }

  /**
   * {@return the nearest value, as {@link #fromFloat(float)} rounds}
   *
   * @param value the value to round
   */
  public static Float8E8M0 of(float value) {
    return new Float8E8M0(fromFloat(value));
  }

  /**
   * {@return the nearest value}
   *
   * @param value the value to round
   * @param overflow {@code SATURATE} or {@code NON_FINITE}
   */
  public static Float8E8M0 of(float value, Overflow overflow) {
    return new Float8E8M0(fromFloat(value, overflow));
  }

  /**
   * {@return the value with the given bits}
   *
   * @param bits the bits
   */
  public static Float8E8M0 ofBits(byte bits) {
    return new Float8E8M0(bits);
  }

  /**
   * {@return the value nearest to a text, rounded once}
   *
   * @param text a decimal number, or {@code NaN}
   * @throws NumberFormatException if it is malformed or rounds out of range
   */
  public static Float8E8M0 parse(String text) {
    float value = Literals.parseFloat(DType.E8M0, text);
    // The printed form of 2^-127 is a little above it, and fromFloat would round that up.
    return value < 0x1.8p-127f ? MIN_VALUE : of(value);
  }

  /**
   * {@return the exact value of some bits}
   *
   * @param bits the bits
   */
  public static float toFloat(byte bits) {
    int exponent = bits & 0xFF;
    return exponent == 0xFF
        ? Float.NaN
        : exponent == 0 ? LOWEST : Float.intBitsToFloat(exponent << FRACTION_BITS);
  }

  /**
   * {@return the bits of the nearest power of two, with ties upward} As in ml_dtypes, only values
   * up to 2^-127 give the lowest code, and zero, negative values and overflow give NaN.
   *
   * @param value the value to round
   */
  public static byte fromFloat(float value) {
    if (value > 0 && Float.isFinite(value)) {
      int half = 1 << (FRACTION_BITS - 1);
      return value <= LOWEST
          ? 0
          : (byte) ((Float.floatToRawIntBits(value) + half) >>> FRACTION_BITS);
    }
    return NaN.bits();
  }

  /**
   * {@return the bits of the nearest value}
   *
   * @param value the value to round
   * @param overflow {@code SATURATE} or {@code NON_FINITE}
   */
  public static byte fromFloat(float value, Overflow overflow) {
    return fromFloat(
        Codes.saturates(DType.E8M0, overflow) ? Codes.clamp(DType.E8M0, value) : value);
  }

  /**
   * {@return the bits of the largest power of two that is not above a magnitude} Zero and other
   * magnitudes below the range give 2^-127, and an infinity gives NaN.
   *
   * @param value the value to round down; its sign is ignored
   */
  public static byte floor(float value) {
    return (byte) (Float.floatToRawIntBits(value) >>> FRACTION_BITS);
  }

  /** {@return the bits of this value} */
  public byte bits() {
    return (byte) code();
  }
}
