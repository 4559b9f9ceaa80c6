package io.github.narrowcast.processor.write;

import static io.github.narrowcast.processor.write.Code.format;
import static io.github.narrowcast.processor.write.Code.hex;
import static io.github.narrowcast.processor.write.Code.literal;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import org.jspecify.annotations.Nullable;

/** The codec of every float dtype, derived from its field widths and special values. */
final class FloatCodec extends Codec {
  private static final int INFINITY = 0x7F800000;

  /** How far the fraction lies below that of an f32. */
  private final int dropped;

  /** What to add to the exponent field to make it an f32's. */
  private final int rebias;

  FloatCodec(DType dtype) {
    super(dtype);
    dropped = 23 - dtype.mantissaBits();
    rebias = (127 - dtype.exponentBias()) << 23;
  }

  private double minNormal() {
    return Math.scalb(1.0, 1 - dtype.exponentBias());
  }

  private int maxCode() {
    return (Float.floatToRawIntBits((float) dtype.max()) - rebias) >> dropped;
  }

  private int magnitudeMask() {
    return (1 << (dtype.exponentBits() + dtype.mantissaBits())) - 1;
  }

  @Override
  String widen(Code code, String codes, String name) {
    if (dtype == DType.BF16) {
      return code.let("FloatVector", name, "%s.reinterpretAsFloats()", shifted(codes, 16));
    }
    if (dtype != DType.F4E2M1) {
      return compute(code, codes, name);
    }
    code.comment(
        "Under 16 lanes the table has only magnitudes, and the code itself adds the sign.");
    String bits =
        code.let(
            "IntVector",
            name + "Bits",
            "LANES == 4 ? %1$s.selectFrom(F4_VALUES, F4_MORE) : %1$s.selectFrom(F4_VALUES)",
            codes);
    return code.let(
        "FloatVector",
        name,
        "(LANES == 16 ? %1$s : %1$s.lanewise(XOR, %2$s)).reinterpretAsFloats()",
        bits,
        shifted(codes, 28));
  }

  private String compute(Code code, String codes, String name) {
    String moved = code.let("IntVector", name + "Moved", "%s", shifted(codes, dropped));
    String field = format("%s.and(%s)", moved, hex(magnitudeMask() << dropped));
    String bits = name + "Bits";
    if (dtype == DType.E8M0) {
      code.let("IntVector", bits, "%s.max(0x400000)", field);
      return code.let(
          "FloatVector",
          name,
          "%1$s.reinterpretAsFloats().blend(Float.NaN, %1$s.eq(%2$s).cast(FLOATS))",
          bits,
          hex(INFINITY));
    }
    // Read as a normal number n, a subnormal code is worth 2n - minNormal, which is less than n
    // just
    // when the code is subnormal. No step has a subnormal operand, which some processors are slow
    // on.
    String normal = name + "Normal";
    if (dtype.hasInfinity()) {
      // Filling the exponent with ones makes infinity and NaN what they are in f32.
      int ones = INFINITY & ~(magnitudeMask() << dropped);
      code.let(
          "FloatVector",
          normal,
          "%s.or(%s).reinterpretAsFloats().mul(%s)",
          field,
          hex(ones),
          literal(Math.scalb(1.0, (rebias - ones) >> 23)));
    } else {
      code.let("FloatVector", normal, "%s.add(%s).reinterpretAsFloats()", field, hex(rebias));
    }
    code.let(
        "IntVector",
        bits,
        "%s.fma(2f, -%s).reinterpretAsInts().min(%1$s.reinterpretAsInts())",
        normal,
        literal(minNormal()));
    if (!dtype.hasInfinity()) {
      code.line(
          "%1$s = %1$s.lanewise(OR, %2$s, %1$s.compare(GT, %3$s))",
          bits, hex(INFINITY), bitsOf(dtype.max()));
    }
    // Loads extend the sign of a byte or a short.
    return code.let(
        "FloatVector", name, "%s.or(%s.and(0x80000000)).reinterpretAsFloats()", bits, moved);
  }

  @Override
  String narrow(Code code, String values, @Nullable Overflow overflow) {
    if (dtype == DType.F32) {
      return overflow == Overflow.SATURATE
          ? clamp(code, values, -dtype.max(), dtype.max())
          : values;
    }
    code.let("IntVector", "bits", "%s.reinterpretAsInts()", values);
    if (dtype == DType.BF16 && overflow != Overflow.SATURATE) {
      code.comment(
          "Round to nearest even. A NaN only gets its quiet bit, so that it cannot carry.");
      code.let("IntVector", "codes", "bits.add(0x7FFF).add(bits.lanewise(LSHR, 16).and(1))");
      code.line(
          "codes = codes.blend(bits.or(0x400000), bits.and(0x7FFFFFFF).compare(GT, %s))",
          hex(INFINITY));
      return shifted("codes", -16);
    }
    code.let("IntVector", "size", "bits.and(0x7FFFFFFF)");
    code.comment("Round to nearest even, and move the exponent to its new bias.");
    code.let("IntVector", "odd", "size.lanewise(LSHR, %d).and(1)", dropped);
    code.let(
        "IntVector",
        "codes",
        "size.add(%s).add(odd).lanewise(LSHR, %d)",
        hex((1 << (dropped - 1)) - 1 - rebias),
        dropped);
    if (rebias != 0) {
      double rounder = Math.scalb(dtype.minPositive(), 23);
      code.comment(
          "A subnormal is rounded by adding a number whose last place is the smallest one.");
      code.let(
          "IntVector",
          "tiny",
          "size.reinterpretAsFloats().add(%s).reinterpretAsInts().sub(%s)",
          literal(rounder),
          bitsOf(rounder));
      code.line("codes = codes.blend(tiny, size.compare(LT, %s))", bitsOf(minNormal()));
    }
    boolean saturates =
        overflow == null ? dtype.bits() <= 8 : overflow == Overflow.SATURATE || !dtype.hasNaN();
    code.line("codes = codes.min(%s)", hex(saturates ? maxCode() : maxCode() + 1));
    if (dtype.hasNaN()) {
      if (saturates && overflow == null) {
        code.line("codes = codes.blend(%s, size.eq(%s))", hex(maxCode() + 1), hex(INFINITY));
      }
      code.line(
          "codes = codes.blend(%s, size.compare(GT, %s))", hex(magnitudeMask()), hex(INFINITY));
    }
    code.line(
        "codes = codes.or(%s.and(%s))",
        shifted("bits", dtype.bits() - 32), hex(magnitudeMask() + 1));
    return "codes";
  }

  private static String bitsOf(double value) {
    return hex(Float.floatToRawIntBits((float) value));
  }

  /**
   * Clamps a vector in place, keeping NaN. Blends are several times cheaper than float min and max.
   */
  static String clamp(Code code, String values, double min, double max) {
    if (min > Double.NEGATIVE_INFINITY) {
      code.line("%1$s = %1$s.blend(%2$s, %1$s.compare(LT, %2$s))", values, literal(min));
    }
    if (max < Double.POSITIVE_INFINITY) {
      code.line("%1$s = %1$s.blend(%2$s, %1$s.compare(GT, %2$s))", values, literal(max));
    }
    return values;
  }

  @Override
  String widenOne(String element) {
    return dtype == DType.F32 ? element : format("%s.toFloat(%s)", dtype.typeName(), element);
  }

  @Override
  String narrowOne(String value, @Nullable Overflow overflow) {
    if (dtype == DType.F32) {
      return overflow == Overflow.SATURATE
          ? format("Math.clamp(%s, -Float.MAX_VALUE, Float.MAX_VALUE)", value)
          : value;
    }
    String mode = overflow == null ? "" : ", Overflow." + overflow;
    return format("%s.fromFloat(%s%s)", dtype.typeName(), value, mode);
  }
}
