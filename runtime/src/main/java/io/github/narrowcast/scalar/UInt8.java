package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import java.util.random.RandomGenerator;

/** An unsigned 8-bit integer, from 0 to 255. */
public final class UInt8 extends IntegerScalar<UInt8> implements Storable {
  /** Zero. */
  public static final UInt8 ZERO = new UInt8(0);

  /** One. */
  public static final UInt8 ONE = new UInt8(1);

  /** The lowest value. */
  public static final UInt8 MIN_VALUE = new UInt8(0);

  /** The highest value. */
  public static final UInt8 MAX_VALUE = new UInt8(255);

  UInt8(int bits) {
    super(DType.U8, bits);
  }

  /**
   * {@return the given value}
   *
   * @param value an integer in range
   * @throws IllegalArgumentException if it is out of range
   */
  public static UInt8 of(long value) {
    return new UInt8(Codes.fromLongExact(DType.U8, value));
  }

  /**
   * {@return the value with the same low 8 bits}
   *
   * @param value any integer
   */
  public static UInt8 wrapping(long value) {
    return new UInt8((int) value);
  }

  /**
   * {@return the nearest value in range}
   *
   * @param value any integer
   */
  public static UInt8 saturating(long value) {
    return new UInt8(fromInt(value, Overflow.SATURATE));
  }

  /**
   * {@return the value with the given bits}
   *
   * @param bits the bits
   */
  public static UInt8 ofBits(byte bits) {
    return new UInt8(bits);
  }

  /**
   * {@return the value of a decimal integer}
   *
   * @param text digits with an optional sign
   * @throws NumberFormatException if it is malformed or out of range
   */
  public static UInt8 parse(String text) {
    return new UInt8(Literals.parseInt(DType.U8, text));
  }

  /**
   * {@return a uniform sample of all values}
   *
   * @param random the source of randomness
   */
  public static UInt8 random(RandomGenerator random) {
    return new UInt8(random.nextInt());
  }

  /**
   * {@return the value of some bits}
   *
   * @param bits the bits
   */
  public static int toInt(byte bits) {
    return Codes.toInt(DType.U8, bits);
  }

  /**
   * {@return the bits of an integer}
   *
   * @param value any integer
   * @param overflow {@code WRAP} or {@code SATURATE}
   */
  public static byte fromInt(long value, Overflow overflow) {
    return (byte) Codes.fromLong(DType.U8, value, overflow);
  }

  /**
   * {@return the value of some bits}
   *
   * @param bits the bits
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
    return (byte) Codes.fromFloat(DType.U8, value, null);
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
  public Int9 subtractZeroPoint(int zeroPoint) {
    return new Int9(centered(zeroPoint));
  }
}
