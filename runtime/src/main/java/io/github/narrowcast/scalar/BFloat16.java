package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import java.util.random.RandomGenerator;

/** A 16-bit float with the range of a {@code float} and 8 bits of precision: its upper half. */
public final class BFloat16 extends FloatScalar<BFloat16> implements Storable {
  /** Positive zero. */
  public static final BFloat16 ZERO = new BFloat16(0x0000);

  /** One. */
  public static final BFloat16 ONE = new BFloat16(0x3F80);

  /** The smallest value above zero, 2^-133. */
  public static final BFloat16 MIN_VALUE = new BFloat16(0x0001);

  /** The smallest positive normal value, 2^-126. */
  public static final BFloat16 MIN_NORMAL = new BFloat16(0x0080);

  /** The largest finite value, about 3.39e38. */
  public static final BFloat16 MAX_VALUE = new BFloat16(0x7F7F);

  /** Positive infinity. */
  public static final BFloat16 POSITIVE_INFINITY = new BFloat16(0x7F80);

  /** Negative infinity. */
  public static final BFloat16 NEGATIVE_INFINITY = new BFloat16(0xFF80);

  /** Not a number. */
  public static final BFloat16 NaN = new BFloat16(0x7FC0);

  private static final int QUIET_BIT = 0x40;

  BFloat16(int bits) {
    super(DType.BF16, bits);
  }

  /**
   * {@return the nearest value, as {@link #fromFloat(float)} rounds}
   *
   * @param value the value to round
   */
  public static BFloat16 of(float value) {
    return new BFloat16(fromFloat(value));
  }

  /**
   * {@return the nearest value}
   *
   * @param value the value to round
   * @param overflow {@code SATURATE} or {@code NON_FINITE}
   */
  public static BFloat16 of(float value, Overflow overflow) {
    return new BFloat16(fromFloat(value, overflow));
  }

  /**
   * {@return the value with the given bits}
   *
   * @param bits the bits
   */
  public static BFloat16 ofBits(short bits) {
    return new BFloat16(bits);
  }

  /**
   * {@return the value nearest to a text, rounded once}
   *
   * @param text a decimal number, {@code Infinity} or {@code NaN}
   * @throws NumberFormatException if it is malformed or rounds out of range
   */
  public static BFloat16 parse(String text) {
    return of(Literals.parseFloat(DType.BF16, text));
  }

  /**
   * {@return a uniform sample of [0, 1), rounded down}
   *
   * @param random the source of randomness
   */
  public static BFloat16 random(RandomGenerator random) {
    return new BFloat16(sample(DType.BF16, random));
  }

  /**
   * {@return the exact value of some bits}
   *
   * @param bits the bits
   */
  public static float toFloat(short bits) {
    return Float.intBitsToFloat(bits << 16);
  }

  /**
   * {@return the bits of the nearest value, with ties to even} Overflow gives infinity.
   *
   * @param value the value to round
   */
  public static short fromFloat(float value) {
    if (Float.isNaN(value)) {
      return truncate(value);
    }
    int bits = Float.floatToRawIntBits(value);
    int odd = (bits >>> 16) & 1;
    return (short) ((bits + 0x7FFF + odd) >>> 16);
  }

  /**
   * {@return the bits of the nearest value}
   *
   * @param value the value to round
   * @param overflow {@code SATURATE} or {@code NON_FINITE}
   */
  public static short fromFloat(float value, Overflow overflow) {
    return fromFloat(
        Codes.saturates(DType.BF16, overflow) ? Codes.clamp(DType.BF16, value) : value);
  }

  /**
   * {@return the bits of a value rounded toward zero} NaN stays NaN, whatever its payload.
   *
   * @param value the value to truncate
   */
  public static short truncate(float value) {
    int upper = Float.floatToRawIntBits(value) >>> 16;
    return (short) (Float.isNaN(value) ? upper | QUIET_BIT : upper);
  }

  /**
   * {@return the bits of two values, each rounded as by {@link #fromFloat(float)}}
   *
   * @param first the value for the low half
   * @param second the value for the high half
   */
  public static int fromFloatPair(float first, float second) {
    return (fromFloat(first) & 0xFFFF) | (fromFloat(second) << 16);
  }

  /** {@return the bits of this value} */
  public short bits() {
    return (short) code();
  }
}
