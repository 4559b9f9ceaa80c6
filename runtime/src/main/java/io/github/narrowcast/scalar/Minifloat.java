package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;

/**
 * Converts a float of at most 8 bits, given its row of the dtype table. This is a record because
 * the JIT folds the fields of a constant record, and not those of an enum.
 *
 * @param dtype the type
 * @param mantissaBits the width of its fraction field
 * @param minExponent the exponent of its smallest normal value, which subnormals share
 * @param signBit the mask of its sign
 * @param maxCode the code of its largest finite value; infinity or NaN comes next
 */
record Minifloat(DType dtype, int mantissaBits, int minExponent, int signBit, int maxCode) {
  static Minifloat of(DType dtype) {
    int signBit = 1 << (dtype.bits() - 1);
    int nonFinite = dtype.hasInfinity() ? 1 << dtype.mantissaBits() : dtype.hasNaN() ? 1 : 0;
    return new Minifloat(
        dtype, dtype.mantissaBits(), 1 - dtype.exponentBias(), signBit, signBit - 1 - nonFinite);
  }

  /** The value of each code. */
  float[] values() {
    float[] values = new float[2 * signBit];
    for (int code = 0; code < signBit; code++) {
      values[code] = magnitude(code);
      values[signBit | code] = Math.copySign(values[code], -1f);
    }
    return values;
  }

  private float magnitude(int code) {
    if (code > maxCode) {
      return code == maxCode + 1 && dtype.hasInfinity() ? Float.POSITIVE_INFINITY : Float.NaN;
    }
    int binade = Math.max((code >> mantissaBits) - 1, 0);
    int steps = code - (binade << mantissaBits);
    return steps * powerOfTwo(minExponent + binade - mantissaBits);
  }

  /** Rounds to nearest even. Past the largest value it gives that, or else the next code. */
  byte encode(float value, boolean saturate) {
    int sign = Float.floatToRawIntBits(value) < 0 ? signBit : 0;
    if (Float.isNaN(value)) {
      if (!dtype.hasNaN()) {
        throw Codes.noNaN(dtype);
      }
      return (byte) (sign | (signBit - 1));
    }
    return (byte) (sign | Math.min(unboundedCode(value), saturate ? maxCode : maxCode + 1));
  }

  /** Whether a value rounds past the largest finite one. */
  boolean overflows(float value) {
    return unboundedCode(value) > maxCode;
  }

  /** The code that the magnitude would round to if the exponent field had no upper end. */
  private int unboundedCode(float value) {
    // Each of these types overflows long before 2^64. The cap keeps the factor below a normal
    // float.
    float magnitude = Math.min(Math.abs(value), 0x1p64f);
    int exponent = Math.max(Math.getExponent(magnitude), minExponent);
    int steps = (int) Math.rint(magnitude * powerOfTwo(mantissaBits - exponent));
    return ((exponent - minExponent) << mantissaBits) + steps;
  }

  private static float powerOfTwo(int exponent) {
    return Float.intBitsToFloat((exponent + Float.MAX_EXPONENT) << (Float.PRECISION - 1));
  }
}
