package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import java.util.random.RandomGenerator;

/** A signed 16-bit integer. */
public final class Int16 extends IntegerScalar<Int16> implements Storable {
  /** Zero. */
  public static final Int16 ZERO = new Int16(0);

  /** One. */
  public static final Int16 ONE = new Int16(1);

  /** The lowest value. */
  public static final Int16 MIN_VALUE = new Int16(Short.MIN_VALUE);

  /** The highest value. */
  public static final Int16 MAX_VALUE = new Int16(Short.MAX_VALUE);

  Int16(int bits) {
    super(DType.I16, bits);
  }

  /**
   * {@return the given value}
   *
   * @param value an integer in range
   * @throws IllegalArgumentException if it is out of range
   */
  public static Int16 of(long value) {
    return new Int16(Codes.fromLongExact(DType.I16, value));
  }

  /**
   * {@return the value with the same low 16 bits}
   *
   * @param value any integer
   */
  public static Int16 wrapping(long value) {
    return new Int16((int) value);
  }

  /**
   * {@return the nearest value in range}
   *
   * @param value any integer
   */
  public static Int16 saturating(long value) {
    return new Int16(fromInt(value, Overflow.SATURATE));
  }

  /**
   * {@return the value with the given bits}
   *
   * @param bits the bits
   */
  public static Int16 ofBits(short bits) {
    return new Int16(bits);
  }

  /**
   * {@return the value of a decimal integer}
   *
   * @param text digits with an optional sign
   * @throws NumberFormatException if it is malformed or out of range
   */
  public static Int16 parse(String text) {
    return new Int16(Literals.parseInt(DType.I16, text));
  }

  /**
   * {@return a uniform sample of all values}
   *
   * @param random the source of randomness
   */
  public static Int16 random(RandomGenerator random) {
    return new Int16(random.nextInt());
  }

  /**
   * {@return the value of some bits}
   *
   * @param bits the bits
   */
  public static int toInt(short bits) {
    return Codes.toInt(DType.I16, bits);
  }

  /**
   * {@return the bits of an integer}
   *
   * @param value any integer
   * @param overflow {@code WRAP} or {@code SATURATE}
   */
  public static short fromInt(long value, Overflow overflow) {
    return (short) Codes.fromLong(DType.I16, value, overflow);
  }

  /**
   * {@return the value of some bits}
   *
   * @param bits the bits
   */
  public static float toFloat(short bits) {
    return (float) toInt(bits);
  }

  /**
   * {@return the bits of the nearest value in range, with ties to even}
   *
   * @param value the value to round
   * @throws ArithmeticException if it is NaN
   */
  public static short fromFloat(float value) {
    return (short) Codes.fromFloat(DType.I16, value, null);
  }

  /** {@return the bits of this value} */
  public short bits() {
    return (short) code();
  }
}
