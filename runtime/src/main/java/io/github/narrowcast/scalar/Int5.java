package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import java.util.random.RandomGenerator;

/** A 4-bit integer minus its zero point, from -16 to 15. It is never stored. */
public final class Int5 extends IntegerScalar<Int5> {
  /** Zero. */
  public static final Int5 ZERO = new Int5(0);

  /** One. */
  public static final Int5 ONE = new Int5(1);

  /** The lowest value. */
  public static final Int5 MIN_VALUE = new Int5(-16);

  /** The highest value. */
  public static final Int5 MAX_VALUE = new Int5(15);

  Int5(int bits) {
    super(DType.I5, bits);
  }

  /**
   * {@return the given value}
   *
   * @param value an integer in range
   * @throws IllegalArgumentException if it is out of range
   */
  public static Int5 of(long value) {
    return new Int5(Codes.fromLongExact(DType.I5, value));
  }

  /**
   * {@return the value with the same low 5 bits}
   *
   * @param value any integer
   */
  public static Int5 wrapping(long value) {
    return new Int5((int) value);
  }

  /**
   * {@return the nearest value in range}
   *
   * @param value any integer
   */
  public static Int5 saturating(long value) {
    return new Int5(fromInt(value, Overflow.SATURATE));
  }

  /**
   * {@return the value with the given bits}
   *
   * @param bits the bits, of which the low 5 count
   */
  public static Int5 ofBits(byte bits) {
    return new Int5(bits);
  }

  /**
   * {@return the value of a decimal integer}
   *
   * @param text digits with an optional sign
   * @throws NumberFormatException if it is malformed or out of range
   */
  public static Int5 parse(String text) {
    return new Int5(Literals.parseInt(DType.I5, text));
  }

  /**
   * {@return a uniform sample of all values}
   *
   * @param random the source of randomness
   */
  public static Int5 random(RandomGenerator random) {
    return new Int5(random.nextInt());
  }

  /**
   * {@return the value of some bits}
   *
   * @param bits the bits, of which the low 5 count
   */
  public static int toInt(byte bits) {
    return Codes.toInt(DType.I5, bits);
  }

  /**
   * {@return the bits of an integer}
   *
   * @param value any integer
   * @param overflow {@code WRAP} or {@code SATURATE}
   */
  public static byte fromInt(long value, Overflow overflow) {
    return (byte) Codes.fromLong(DType.I5, value, overflow);
  }

  /**
   * {@return the value of some bits}
   *
   * @param bits the bits, of which the low 5 count
   */
  public static float toFloat(byte bits) {
    return (float) toInt(bits);
  }

  /**
   * {@return the bits of the nearest value in range, with ties to even}
   *
   * @param value the value to round
   * @throws ArithmeticException if it is NaN
   */
  public static byte fromFloat(float value) {
    return (byte) Codes.fromFloat(DType.I5, value, null);
  }

  /** {@return the bits of this value} */
  public byte bits() {
    return (byte) code();
  }
}
