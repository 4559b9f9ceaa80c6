package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import java.math.BigDecimal;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The narrow signed floats, written out from their specifications, with rounding by search. */
enum Grid {
  F4E2M1(DType.F4E2M1, 0x8, 1, 1, 0x7, Float4E2M1::parse),
  F8E4M3(DType.F8E4M3, 0x80, 3, 7, 0x7E, Float8E4M3::parse),
  F8E5M2(DType.F8E5M2, 0x80, 2, 15, 0x7B, Float8E5M2::parse),
  BF16(DType.BF16, 0x8000, 7, 127, 0x7F7F, BFloat16::parse),
  F16(DType.F16, 0x8000, 10, 15, 0x7BFF, Float16::parse);

  final DType dtype;
  final int sign;
  final int largest;
  private final int fractionBits;
  private final int bias;

  @SuppressWarnings("ImmutableEnumChecker") // A reference to a static method.
  final Function<String, Scalar<?>> parser;

  @SuppressWarnings("ImmutableEnumChecker") // Filled by the constructor alone.
  private final TreeMap<Double, Integer> codes = new TreeMap<>();

  Grid(
      DType dtype,
      int sign,
      int fractionBits,
      int bias,
      int largest,
      Function<String, Scalar<?>> parser) {
    this.dtype = dtype;
    this.sign = sign;
    this.fractionBits = fractionBits;
    this.bias = bias;
    this.largest = largest;
    this.parser = parser;
    for (int code = 0; code <= largest + 1; code++) {
      codes.put(magnitude(code), code);
    }
  }

  /** The value of a code with no sign, reading infinity and NaN as ordinary numbers. */
  double magnitude(int code) {
    int exponent = code >> fractionBits;
    double fraction = (code % (1 << fractionBits)) / Math.pow(2, fractionBits);
    return exponent == 0
        ? fraction * Math.pow(2, 1 - bias)
        : (1 + fraction) * Math.pow(2, exponent - bias);
  }

  /** The point halfway from a code to the next. */
  double midpoint(int code) {
    return (magnitude(code) + magnitude(code + 1)) / 2;
  }

  /** The code nearest to a magnitude, with ties to even; {@code largest + 1} means overflow. */
  int nearest(BigDecimal magnitude) {
    Map.Entry<Double, Integer> below = codes.floorEntry(magnitude.doubleValue());
    int code = below.getValue();
    if (code > largest) {
      return code;
    }
    int side = magnitude.compareTo(new BigDecimal(midpoint(code)));
    return side < 0 || (side == 0 && code % 2 == 0) ? code : code + 1;
  }

  /** What the type's default mode makes of a finite number. */
  float round(BigDecimal value) {
    int code = nearest(value.abs());
    double magnitude =
        code <= largest
            ? magnitude(code)
            : sign > 0xFF ? Double.POSITIVE_INFINITY : magnitude(largest);
    return (float) (value.signum() < 0 ? -magnitude : magnitude);
  }
}
