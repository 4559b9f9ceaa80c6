package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import java.util.random.RandomGenerator;

/** An unsigned 4-bit integer, from 0 to 15. */
public final class UInt4 extends IntegerScalar<UInt4> implements Storable {
  /** Zero. */
  public static final UInt4 ZERO = new UInt4(0);

  /** One. */
  public static final UInt4 ONE = new UInt4(1);

  /** The lowest value. */
  public static final UInt4 MIN_VALUE = new UInt4(0);

  /** The highest value. */
  public static final UInt4 MAX_VALUE = new UInt4(15);

  UInt4(int bits) {
    super(DType.U4, bits);
  }

  /**
   * {@return the given value}
   *
   * @param value an integer in range
   * @throws IllegalArgumentException if it is out of range
   */
  public static UInt4 of(long value) {
    return new UInt4(Codes.fromLongExact(DType.U4, value));
  }

  /**
   * {@return the value with the same low 4 bits}
   *
   * @param value any integer
   */
  public static UInt4 wrapping(long value) {
    return new UInt4((int) value);
  }

  /**
   * {@return the nearest value in range}
   *
   * @param value any integer
   */
  public static UInt4 saturating(long value) {
    return new UInt4(fromInt(value, Overflow.SATURATE));
  }

  /**
   * {@return the value with the given bits}
   *
   * @param bits the bits, of which the low 4 count
   */
  public static UInt4 ofBits(byte bits) {
    return new UInt4(bits);
  }

  /**
   * {@return the value of a decimal integer}
   *
   * @param text digits with an optional sign
   * @throws NumberFormatException if it is malformed or out of range
   */
  public static UInt4 parse(String text) {
    return new UInt4(Literals.parseInt(DType.U4, text));
  }

  /**
   * {@return a uniform sample of all values}
   *
   * @param random the source of randomness
   */
  public static UInt4 random(RandomGenerator random) {
    return new UInt4(random.nextInt());
  }

  /**
   * {@return the value of some bits}
   *
   * @param bits the bits, of which the low 4 count
   */
  public static int toInt(byte bits) {
    return Codes.toInt(DType.U4, bits);
  }

  /**
   * {@return the bits of an integer}
   *
   * @param value any integer
   * @param overflow {@code WRAP} or {@code SATURATE}
   */
  public static byte fromInt(long value, Overflow overflow) {
    return (byte) Codes.fromLong(DType.U4, value, overflow);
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
    return (byte) Codes.fromFloat(DType.U4, value, null);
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
