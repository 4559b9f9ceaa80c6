package io.github.narrowcast.processor.write;

import static io.github.narrowcast.processor.write.Code.format;

import io.github.narrowcast.DType;
import io.github.narrowcast.processor.plan.LoopPlan.Memory;
import io.github.narrowcast.spi.RowJob;
import java.util.Locale;

/**
 * Elements in a generated loop's memory, and how to spell access to them.
 *
 * @param name the array or segment
 * @param start the variable that locates element 0: an array index, or a byte offset in a segment
 */
record Place(String name, String start, DType dtype, Memory memory, boolean isRow) {
  Place(String name, String start, DType dtype, Memory memory) {
    this(name, start, dtype, memory, false);
  }

  /** This place as a row of at most {@link RowJob#MAX_COUNT} elements, which a loop reads once. */
  Place asRow() {
    return new Place(name, start, dtype, memory, true);
  }

  boolean isSegment() {
    return memory == Memory.SEGMENT;
  }

  Place from(String otherStart) {
    return new Place(name, otherStart, dtype, memory, isRow);
  }

  /** The primitive type of the array, or of one access to the segment. */
  String unit() {
    return memory == Memory.INT_RUN ? "float" : dtype.carrier().getName();
  }

  String type() {
    return isSegment() ? "MemorySegment" : unit() + "[]";
  }

  String startType() {
    return isSegment() ? "long" : "int";
  }

  /** Turns a {@code long} count of elements into a value of {@link #start}. */
  String units(String elements) {
    if (dtype.bits() == 4) {
      return isSegment() ? elements + " >> 1" : format("(int) (%s >> 1)", elements);
    }
    if (isSegment()) {
      return dtype.bits() == 8 ? elements : dtype.bits() / 8 + " * " + elements;
    }
    return "(int) " + elements;
  }

  private String address(String i) {
    String term = Code.term(i);
    if (dtype.bits() == 4) {
      return format("%s + (%s >> 1)", start, term);
    }
    return isSegment() && dtype.bits() > 8
        ? format("%s + %dL * %s", start, dtype.bits() / 8, term)
        : start + " + " + (i.contains("&") ? term : i);
  }

  private String vectorType() {
    return Character.toUpperCase(unit().charAt(0)) + unit().substring(1) + "Vector";
  }

  private String layout() {
    return "Layouts." + unit().toUpperCase(Locale.ROOT);
  }

  /** A vector of the carrier's own lanes, from element {@code i}. */
  String load(String species, String i) {
    if (isSegment()) {
      // The mask changes nothing, but keeps C2 from hoisting the bounds checks of a segment, which
      // costs more for each row than the checks do.
      i = isRow ? Code.term(i) + " & " + Code.hex(RowJob.MAX_COUNT - 1) : i;
      return format(
          "%s.fromMemorySegment(%s, %s, %s, LITTLE_ENDIAN)",
          vectorType(), species, name, address(i));
    }
    if (memory == Memory.INT_RUN) {
      return format("FloatVector.fromArray(FLOATS, %s, %s).reinterpretAsInts()", name, address(i));
    }
    return format("%s.fromArray(%s, %s, %s)", vectorType(), species, name, address(i));
  }

  /** Stores the elements of one vector of 32-bit lanes, narrowed to the carrier's own lanes. */
  void store(Code code, String vector, String i) {
    String exact =
        switch (unit()) {
          case "float" -> "FLOAT_VECTOR";
          case "int" -> "INT_VECTOR";
          case "short" -> "LANE_SHORT_VECTOR";
          default -> dtype.bits() == 8 ? "LANE_BYTE_VECTOR" : "BYTES_8";
        };
    String stored =
        format(
            "%s.cast(%s%s)",
            exact, vector, memory == Memory.INT_RUN ? ".reinterpretAsFloats()" : "");
    if (isSegment()) {
      code.line("%s.intoMemorySegment(%s, %s, LITTLE_ENDIAN)", stored, name, address(i));
    } else {
      code.line("%s.intoArray(%s, %s)", stored, name, address(i));
    }
  }

  private String unitAt(String i) {
    return isSegment()
        ? format("%s.get(%s, %s)", name, layout(), address(i))
        : format("%s[%s]", name, address(i));
  }

  /** Element {@code i} as the carrier's primitive type; a 4-bit code is from 0 to 15. */
  String get(String i) {
    if (memory == Memory.INT_RUN) {
      return format("Float.floatToRawIntBits(%s)", unitAt(i));
    }
    return dtype.bits() == 4 ? format("Spi.nibble(%s, %s)", unitAt(i), i) : unitAt(i);
  }

  void set(Code code, String value, String i) {
    if (memory == Memory.INT_RUN) {
      value = format("Float.intBitsToFloat(%s)", value);
    } else if (dtype.bits() == 4) {
      value = format("Spi.withNibble(%s, %s, %s)", unitAt(i), i, value);
    }
    if (isSegment()) {
      code.line("%s.set(%s, %s, %s)", name, layout(), address(i), value);
    } else {
      code.line("%s = %s", unitAt(i), value);
    }
  }

  /**
   * Opens a vector method. The JIT then knows the segment's class, whatever others the JVM has
   * seen.
   */
  void requireNative(Code code) {
    if (isSegment()) {
      code.open("if (!%s.isNative())", name).line("throw new IllegalArgumentException()").close();
    }
  }
}
