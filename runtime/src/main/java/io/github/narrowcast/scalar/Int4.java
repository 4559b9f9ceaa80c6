package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import java.util.random.RandomGenerator;

/** A signed 4-bit integer, from -8 to 7. */
public final class Int4 extends IntegerScalar<Int4> implements Storable {
  /** Zero. */
  public static final Int4 ZERO = new Int4(0);

  /** One. */
  public static final Int4 ONE = new Int4(1);

  /** The lowest value. */
  public static final Int4 MIN_VALUE = new Int4(-8);

  /** The highest value. */
  public static final Int4 MAX_VALUE = new Int4(7);

  Int4(int bits) {
    super(DType.I4, bits);
  }

  /**
   * {@return the given value}
   *
   * @param value an integer in range
   * @throws IllegalArgumentException if it is out of range
   */
  public static Int4 of(long value) {
    return new Int4(Codes.fromLongExact(DType.I4, value));
  }

  /**
   * {@return the value with the same low 4 bits}
   *
   * @param value any integer
   */
  public static Int4 wrapping(long value) {
    return new Int4((int) value);
  }

  /**
   * {@return the nearest value in range}
   *
   * @param value any integer
   */
  public static Int4 saturating(long value) {
    return new Int4(fromInt(value, Overflow.SATURATE));
  }

  /**
   * {@return the value with the given bits}
   *
   * @param bits the bits, of which the low 4 count
   */
  public static Int4 ofBits(byte bits) {
    return new Int4(bits);
  }

  /**
   * {@return the value of a decimal integer}
   *
   * @param text digits with an optional sign
   * @throws NumberFormatException if it is malformed or out of range
   */
  public static Int4 parse(String text) {
    return new Int4(Literals.parseInt(DType.I4, text));
  }

  /**
   * {@return a uniform sample of all values}
   *
   * @param random the source of randomness
   */
  public static Int4 random(RandomGenerator random) {
    return new Int4(random.nextInt());
  }

  /**
   * {@return the value of some bits}
   *
   * @param bits the bits, of which the low 4 count
   */
  public static int toInt(byte bits) {
    return Codes.toInt(DType.I4, bits);
  }

  /**
   * {@return the bits of an integer}
   *
   * @param value any integer
   * @param overflow {@code WRAP} or {@code SATURATE}
   */
  public static byte fromInt(long value, Overflow overflow) {
    return (byte) Codes.fromLong(DType.I4, value, overflow);
  }

  /**
   * {@return the value of some bits}
   *
   * @param bits the bits, of which the low 4 count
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
    return (byte) Codes.fromFloat(DType.I4, value, null);
  }

  /** {@return the bits of this value} */
  public byte bits() {
    return (byte) code();
  }

  /**
   * {@return this value minus a zero point, which always fits}
   *
   * @param zeroPoint the value that stands for zero
   * @throws IllegalArgumentException if the zero point is outside the range of this type
   */
  public Int5 subtractZeroPoint(int zeroPoint) {
    return new Int5(centered(zeroPoint));
  }
}
