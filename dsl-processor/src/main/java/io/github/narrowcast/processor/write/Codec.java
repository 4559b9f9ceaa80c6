package io.github.narrowcast.processor.write;

import static io.github.narrowcast.processor.write.Code.format;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import org.jspecify.annotations.Nullable;

/**
 * How to widen and narrow one dtype, a vector or an element at a time. Every generated loop goes
 * through a codec. Widened values are ints for an integer dtype, and otherwise floats.
 */
abstract sealed class Codec permits IntegerCodec, FloatCodec {
  final DType dtype;

  Codec(DType dtype) {
    this.dtype = dtype;
  }

  static Codec of(DType dtype) {
    return dtype.isInteger() ? new IntegerCodec(dtype) : new FloatCodec(dtype);
  }

  /**
   * Widens codes in the low bits of int lanes: sign-extended, or for 4 bits with anything above.
   */
  abstract String widen(Code code, String codes, String name);

  /** Narrows widened values to codes in the low bits of int lanes. */
  abstract String narrow(Code code, String values, @Nullable Overflow overflow);

  /** Widens one element. */
  abstract String widenOne(String element);

  /** Narrows one widened value to the carrier's primitive type. */
  abstract String narrowOne(String value, @Nullable Overflow overflow);

  String vectorType() {
    return dtype.isInteger() ? "IntVector" : "FloatVector";
  }

  /**
   * The elements that a load or store of {@code LANES} may touch, as no vector is under 8 bytes.
   */
  String reach() {
    return dtype.bits() == 4 ? "16" : dtype.bits() == 8 ? "LANE_BYTES.length()" : "LANES";
  }

  /** Loads and widens {@code LANES} elements into a new local. */
  final String load(Code code, Place place, String i, String name) {
    if (dtype.bits() == 32) {
      return code.let(
          vectorType(), name, "%s", place.load(dtype.isInteger() ? "INTS" : "FLOATS", i));
    }
    String codes =
        switch (dtype.bits()) {
          case 16 ->
              format("(IntVector) %s.convertShape(S2I, INTS, 0)", place.load("LANE_SHORTS", i));
          case 8 ->
              format("(IntVector) %s.convertShape(B2I, INTS, 0)", place.load("LANE_BYTES", i));
          default -> {
            code.let(
                "IntVector",
                name + "Pairs",
                "(IntVector) %s.reinterpretShape(INTS, 0)",
                place.load("ByteVector.SPECIES_64", i));
            yield name + "Pairs.rearrange(NIBBLE_WORDS).lanewise(LSHR, NIBBLE_SHIFTS)";
          }
        };
    if (dtype == DType.I8 || dtype == DType.I16) {
      return code.let("IntVector", name, "%s", codes); // The load has extended the sign.
    }
    return widen(code, code.let("IntVector", name + "Codes", "%s", codes), name);
  }

  /** Narrows and stores {@code LANES} elements. */
  final void store(Code code, Place place, String i, String values, @Nullable Overflow overflow) {
    String codes = narrow(code, values, overflow);
    String stored =
        switch (dtype.bits()) {
          case 32 -> codes;
          case 16 ->
              code.let(
                  "ShortVector",
                  "packed",
                  "(ShortVector) %s.convertShape(I2S, LANE_SHORTS, 0)",
                  codes);
          case 8 ->
              code.let(
                  "ByteVector",
                  "packed",
                  "(ByteVector) %s.convertShape(I2B, LANE_BYTES, 0)",
                  codes);
          default -> {
            code.let(
                "ShortVector",
                "pairs",
                "%s.and(15).convertShape(I2B, ByteVector.SPECIES_128, 0).reinterpretAsShorts()",
                codes);
            code.line("pairs = pairs.or(pairs.lanewise(LSHR, 4))");
            yield code.let(
                "ByteVector",
                "packed",
                "(ByteVector) pairs.convertShape(S2B, ByteVector.SPECIES_64, 0)");
          }
        };
    place.store(code, stored, i);
  }

  /** Spells a shift to the left, or for a negative distance an unsigned one to the right. */
  static String shifted(String vector, int distance) {
    return distance == 0
        ? vector
        : format("%s.lanewise(%s, %d)", vector, distance > 0 ? "LSHL" : "LSHR", Math.abs(distance));
  }
}
