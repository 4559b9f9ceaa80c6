package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import java.util.random.RandomGenerator;

/** An 8-bit integer minus its zero point, from -256 to 255. It is never stored. */
public final class Int9 extends IntegerScalar<Int9> {
  /** Zero. */
  public static final Int9 ZERO = new Int9(0);

  /** One. */
  public static final Int9 ONE = new Int9(1);

  /** The lowest value. */
  public static final Int9 MIN_VALUE = new Int9(-256);

  /** The highest value. */
  public static final Int9 MAX_VALUE = new Int9(255);

  Int9(int bits) {
    super(DType.I9, bits);
  }

  /**
   * {@return the given value}
   *
   * @param value an integer in range
   * @throws IllegalArgumentException if it is out of range
   */
  public static Int9 of(long value) {
    return new Int9(Codes.fromLongExact(DType.I9, value));
  }

  /**
   * {@return the value with the same low 9 bits}
   *
   * @param value any integer
   */
  public static Int9 wrapping(long value) {
    return new Int9((int) value);
  }

  /**
   * {@return the nearest value in range}
   *
   * @param value any integer
   */
  public static Int9 saturating(long value) {
    return new Int9(fromInt(value, Overflow.SATURATE));
  }

  /**
   * {@return the value with the given bits}
   *
   * @param bits the bits, of which the low 9 count
   */
  public static Int9 ofBits(short bits) {
    return new Int9(bits);
  }

  /**
   * {@return the value of a decimal integer}
   *
   * @param text digits with an optional sign
   * @throws NumberFormatException if it is malformed or out of range
   */
  public static Int9 parse(String text) {
    return new Int9(Literals.parseInt(DType.I9, text));
  }

  /**
   * {@return a uniform sample of all values}
   *
   * @param random the source of randomness
   */
  public static Int9 random(RandomGenerator random) {
    return new Int9(random.nextInt());
  }

  /**
   * {@return the value of some bits}
   *
   * @param bits the bits, of which the low 9 count
   */
  public static int toInt(short bits) {
    return Codes.toInt(DType.I9, bits);
  }

  /**
   * {@return the bits of an integer}
   *
   * @param value any integer
   * @param overflow {@code WRAP} or {@code SATURATE}
   */
  public static short fromInt(long value, Overflow overflow) {
    return (short) Codes.fromLong(DType.I9, value, overflow);
  }

  /**
   * {@return the value of some bits}
   *
   * @param bits the bits, of which the low 9 count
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
    return (short) Codes.fromFloat(DType.I9, value, null);
  }

  /** {@return the bits of this value} */
  public short bits() {
    return (short) code();
  }
}
