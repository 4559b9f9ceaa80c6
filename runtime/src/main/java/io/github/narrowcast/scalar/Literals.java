package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;

/** Reads the text of a scalar. */
final class Literals {
  /** Reading digits takes quadratic time, and the longest float has under 200 of them. */
  private static final int MAX_LENGTH = 1000;

  private Literals() {}

  static int parseInt(DType dtype, String text) {
    String digits = stripped(text);
    BigInteger value;
    try {
      value = new BigInteger(digits);
    } catch (NumberFormatException e) {
      throw malformed(text, "an integer", e);
    }
    if (value.bitLength() >= Long.SIZE || !Codes.inRange(dtype, value.longValue())) {
      throw outOfRange(dtype, digits);
    }
    return value.intValue();
  }

  /** A float that rounds to the same value of the dtype as the text itself does. */
  static float parseFloat(DType dtype, String text) {
    String literal = stripped(text);
    float value =
        switch (literal.toLowerCase(Locale.ROOT)) {
          case "nan", "+nan", "-nan" -> Float.NaN;
          case "inf", "+inf", "infinity", "+infinity" -> Float.POSITIVE_INFINITY;
          case "-inf", "-infinity" -> Float.NEGATIVE_INFINITY;
          default -> parseFinite(dtype, literal);
        };
    if (Float.isNaN(value) ? !dtype.hasNaN() : Float.isInfinite(value) && !dtype.hasInfinity()) {
      throw outOfRange(dtype, literal);
    }
    return value;
  }

  private static float parseFinite(DType dtype, String literal) {
    BigDecimal magnitude;
    try {
      magnitude = new BigDecimal(literal).abs();
    } catch (NumberFormatException e) {
      throw malformed(literal, "a decimal number", e);
    }
    float value = magnitude.floatValue();
    if (dtype != DType.F32 && Float.isFinite(value)) {
      value = Codes.toOdd(value, magnitude.compareTo(new BigDecimal(value)));
    }
    value = literal.startsWith("-") ? -value : value;
    if (overflows(dtype, value)) {
      throw outOfRange(dtype, literal);
    }
    return value;
  }

  private static boolean overflows(DType dtype, float value) {
    return dtype.hasNaN()
        ? !Float.isFinite(Codes.toFloat(dtype, Codes.fromFloat(dtype, value, Overflow.NON_FINITE)))
        : Minifloat.of(dtype).overflows(value);
  }

  private static String stripped(String text) {
    String literal = text.strip();
    if (literal.length() > MAX_LENGTH) {
      throw new NumberFormatException(
          "a number of " + literal.length() + " characters is past the limit of " + MAX_LENGTH);
    }
    return literal;
  }

  private static NumberFormatException outOfRange(DType dtype, String literal) {
    return new NumberFormatException(Codes.outOfRange(dtype, literal));
  }

  private static NumberFormatException malformed(String text, String expected, Exception cause) {
    var exception = new NumberFormatException("\"" + text.strip() + "\" is not " + expected);
    exception.initCause(cause);
    return exception;
  }
}
