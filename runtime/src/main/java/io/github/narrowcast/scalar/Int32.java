package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import java.util.random.RandomGenerator;

/** A signed 32-bit integer. */
public final class Int32 extends IntegerScalar<Int32> implements Storable {
  /** Zero. */
  public static final Int32 ZERO = new Int32(0);

  /** One. */
  public static final Int32 ONE = new Int32(1);

  /** The lowest value. */
  public static final Int32 MIN_VALUE = new Int32(Integer.MIN_VALUE);

  /** The highest value. */
  public static final Int32 MAX_VALUE = new Int32(Integer.MAX_VALUE);

  Int32(int bits) {
    super(DType.I32, bits);
  }

  /**
   * {@return the given value}
   *
   * @param value an integer in range
   * @throws IllegalArgumentException if it is out of range
   */
  public static Int32 of(long value) {
    return new Int32(Codes.fromLongExact(DType.I32, value));
  }

  /**
   * {@return the value with the same low 32 bits}
   *
   * @param value any integer
   */
  public static Int32 wrapping(long value) {
    return new Int32((int) value);
  }

  /**
   * {@return the nearest value in range}
   *
   * @param value any integer
   */
  public static Int32 saturating(long value) {
    return new Int32(fromInt(value, Overflow.SATURATE));
  }

  /**
   * {@return the value with the given bits}
   *
   * @param bits the bits
   */
  public static Int32 ofBits(int bits) {
    return new Int32(bits);
  }

  /**
   * {@return the value of a decimal integer}
   *
   * @param text digits with an optional sign
   * @throws NumberFormatException if it is malformed or out of range
   */
  public static Int32 parse(String text) {
    return new Int32(Literals.parseInt(DType.I32, text));
  }

  /**
   * {@return a uniform sample of all values}
   *
   * @param random the source of randomness
   */
  public static Int32 random(RandomGenerator random) {
    return new Int32(random.nextInt());
  }

  /**
   * {@return the value of some bits}
   *
   * @param bits the bits
   */
  public static int toInt(int bits) {
    return Codes.toInt(DType.I32, bits);
  }

  /**
   * {@return the bits of an integer}
   *
   * @param value any integer
   * @param overflow {@code WRAP} or {@code SATURATE}
   */
  public static int fromInt(long value, Overflow overflow) {
    return Codes.fromLong(DType.I32, value, overflow);
  }

  /**
   * {@return the value of some bits, rounded to nearest even}
   *
   * @param bits the bits
   */
  public static float toFloat(int bits) {
    return (float) toInt(bits);
  }

  /**
   * {@return the bits of the nearest value in range, with ties to even}
   *
   * @param value the value to round
   * @throws ArithmeticException if it is NaN
   */
  public static int fromFloat(float value) {
    return Codes.fromFloat(DType.I32, value, null);
  }

  /** {@return the bits of this value} */
  public int bits() {
    return code();
  }
}
