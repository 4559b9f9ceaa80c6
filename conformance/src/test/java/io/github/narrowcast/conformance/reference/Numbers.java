package io.github.narrowcast.conformance.reference;

import static io.github.narrowcast.DType.E8M0;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;

/**
 * Decodes and rounds every dtype by arithmetic on doubles, sharing no code with the runtime. A code
 * is an element's bits, zero-extended.
 */
public final class Numbers {
  private static final int NONE = -1;

  /** The field widths of a float and the codes of its landmarks. */
  private record Fields(int exponent, int fraction, int largest, int infinity, int nan) {
    static final Fields F4E2M1 = new Fields(2, 1, 7, NONE, NONE);
    static final Fields F8E4M3 = new Fields(4, 3, 0x7E, NONE, 0x7F);
    static final Fields F8E5M2 = new Fields(5, 2, 0x7B, 0x7C, 0x7E);
    static final Fields BF16 = new Fields(8, 7, 0x7F7F, 0x7F80, 0x7FC0);
    static final Fields F16 = new Fields(5, 10, 0x7BFF, 0x7C00, 0x7E00);
    static final Fields F32 = new Fields(8, 23, 0x7F7F_FFFF, 0x7F80_0000, 0x7FC0_0000);

    static Fields of(DType type) {
      return switch (type) {
        case F4E2M1 -> F4E2M1;
        case F8E4M3 -> F8E4M3;
        case F8E5M2 -> F8E5M2;
        case BF16 -> BF16;
        case F16 -> F16;
        case F32 -> F32;
        default -> throw new IllegalArgumentException(type + " has no sign and fraction");
      };
    }

    int bias() {
      return (1 << (exponent - 1)) - 1;
    }

    int sign() {
      return 1 << (exponent + fraction);
    }
  }

  private Numbers() {}

  public static double decode(DType type, int code) {
    if (type.isInteger()) {
      int spare = 32 - type.bits();
      return isSigned(type) ? (code << spare) >> spare : code;
    }
    if (type == E8M0) {
      return code == 0xFF ? Double.NaN : Math.scalb(1.0, code - 127);
    }
    Fields fields = Fields.of(type);
    int magnitude = code & ~fields.sign();
    double sign = magnitude == code ? 1 : -1;
    if (magnitude > fields.largest) {
      return magnitude == fields.infinity ? sign * Double.POSITIVE_INFINITY : Double.NaN;
    }
    int binade = Math.max(magnitude >> fields.fraction, 1);
    int steps = magnitude - ((binade - 1) << fields.fraction);
    return sign * Math.scalb((double) steps, binade - fields.bias() - fields.fraction);
  }

  /**
   * Rounds to nearest, ties to even.
   *
   * @param overflow null for a float's default; an integer saturates unless told to wrap
   * @throws ArithmeticException for a NaN that the type cannot hold
   */
  public static int encode(DType type, double value, Overflow overflow) {
    if (Double.isNaN(value) && !holdsNaN(type)) {
      throw new ArithmeticException(type + " has no NaN");
    }
    if (type.isInteger()) {
      double kept = overflow == Overflow.WRAP ? value : Math.clamp(value, min(type), max(type));
      return (int) ((long) Math.rint(kept) & ((1L << type.bits()) - 1));
    }
    return type == E8M0 ? nearestPowerOfTwo(value) : encode(Fields.of(type), value, overflow);
  }

  private static int encode(Fields fields, double value, Overflow overflow) {
    if (Double.isNaN(value)) {
      return fields.nan;
    }
    int sign = Math.copySign(1, value) < 0 ? fields.sign() : 0;
    boolean infinite = Double.isInfinite(value);
    if (!infinite) {
      int exponent = Math.max(Math.getExponent(value), 1 - fields.bias());
      long steps = (long) Math.rint(Math.scalb(Math.abs(value), fields.fraction - exponent));
      long code = ((exponent + fields.bias() - 1L) << fields.fraction) + steps;
      if (code <= fields.largest) {
        return sign | (int) code;
      }
    }
    boolean saturatesByDefault = fields.exponent + fields.fraction < 8 && !infinite;
    boolean saturates = overflow == null ? saturatesByDefault : overflow == Overflow.SATURATE;
    if (saturates || fields.nan == NONE) {
      return sign | fields.largest;
    }
    return sign | (fields.infinity == NONE ? fields.nan : fields.infinity);
  }

  /** As ml_dtypes: ties go up, and code 0 takes nothing above its own value. */
  private static int nearestPowerOfTwo(double value) {
    if (!(value > 0)) {
      return 0xFF;
    }
    if (value <= 0x1p-127) {
      return 0;
    }
    int exponent = Math.getExponent(value);
    return Math.clamp(127L + exponent + (Math.scalb(value, -exponent) >= 1.5 ? 1 : 0), 1, 0xFF);
  }

  /** The value that {@code value} becomes when stored. */
  public static double round(DType type, double value, Overflow overflow) {
    return decode(type, encode(type, value, overflow));
  }

  public static boolean holdsNaN(DType type) {
    return !type.isInteger() && type != DType.F4E2M1;
  }

  public static double max(DType type) {
    if (type.isInteger()) {
      return (double) ((1L << (type.bits() - (isSigned(type) ? 1 : 0))) - 1);
    }
    return decode(type, type == E8M0 ? 0xFE : Fields.of(type).largest);
  }

  public static double min(DType type) {
    if (type.isInteger()) {
      return isSigned(type) ? -max(type) - 1 : 0;
    }
    return type == E8M0 ? decode(type, 0) : -max(type);
  }

  /** The stored value nearest to a positive scale that is neither zero nor beyond the range. */
  public static double roundScale(DType type, double scale) {
    double least = decode(type, type == E8M0 ? 0 : 1);
    return round(type, Math.clamp(scale, least, max(type)), null);
  }

  private static boolean isSigned(DType integer) {
    return integer != DType.U4 && integer != DType.U8;
  }
}
