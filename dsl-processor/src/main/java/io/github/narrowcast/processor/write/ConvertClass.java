package io.github.narrowcast.processor.write;

import static io.github.narrowcast.processor.write.Code.format;

import io.github.narrowcast.DType;
import io.github.narrowcast.processor.plan.LoopPlan;
import io.github.narrowcast.processor.plan.LoopPlan.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a conversion: widen with one codec, and narrow with another. */
class ConvertClass extends LoopClass {
  private final LoopPlan.Convert plan;

  final DType source;
  final DType target;
  private final Codec reader;
  private final Codec writer;

  ConvertClass(Vocabulary vocabulary, LoopPlan.Convert plan) {
    super(vocabulary);
    this.plan = plan;

    source = plan.from().dtype();
    target = plan.to().dtype();
    reader = Codec.of(source);
    writer = Codec.of(target);
  }

  @Override
  String name() {
    return side(plan.from()) + "To" + side(plan.to());
  }

  private static String side(LoopPlan.Source side) {
    return side.memories().contains(Memory.INT_RUN) ? "Ints" : title(side.dtype());
  }

  @Override
  String summary() {
    return format(
        "%s %s to %s%s.",
        verb(), source, target, plan.overflow() == null ? "" : " with " + plan.overflow());
  }

  @Override
  String contract() {
    return "Convert";
  }

  String verb() {
    return "Converts";
  }

  /** The floats that follow the count: all that the contract has, or those that the loops use. */
  List<String> sides(boolean all) {
    return List.of();
  }

  /** Writes what happens to {@code value} between the two codecs. */
  void rescale(Code code, boolean vector) {}

  /** Whether {@code zero} is added to a value once it is rounded. */
  boolean addsZero() {
    return false;
  }

  private String sides() {
    return sides(false).stream().map(name -> ", " + name).collect(Collectors.joining());
  }

  private List<String> withSides(boolean all, String... parameters) {
    return Stream.concat(Stream.of(parameters), sides(all).stream().map(name -> "float " + name))
        .toList();
  }

  /** Whether values are ints when they reach the target's codec. */
  boolean narrowsInts() {
    return source.isInteger();
  }

  boolean refusesNaN() {
    return plan.refusesNaN();
  }

  @Override
  void write() {
    takesSegments(plan.from().takesSegments() || plan.to().takesSegments());
    Code code = code();
    List<Place[]> variants = new ArrayList<>();
    dispatch(
        code,
        "from",
        new Place("from", "fromAt", source, Memory.ARRAY),
        plan.from().memories(),
        (from, typedFrom) ->
            dispatch(
                code,
                "to",
                new Place("to", "toAt", target, Memory.ARRAY),
                plan.to().memories(),
                (to, typedTo) -> {
                  code.line(
                      "return run(%s, %s, %s, %s, count%s)",
                      typedFrom, from.units("fromIndex"), typedTo, to.units("toIndex"), sides());
                  variants.add(new Place[] {from, to});
                }));
    add(
        code.override(
            "int",
            "convert",
            withSides(
                /* all= */ true,
                "Object from",
                "long fromIndex",
                "Object to",
                "long toIndex",
                "int count")));
    variants.forEach(places -> run(places[0], places[1]));
  }

  /**
   * Whether the JDK converts, in a plain loop that the JIT turns into the processor's f16
   * instructions.
   */
  boolean isHalves() {
    return plan.overflow() == null
        && (source == DType.F16 ? target == DType.F32 : source == DType.F32 && target == DType.F16);
  }

  private boolean hasVectors() {
    return !isHalves() && target != DType.E8M0 && (narrowsInts() || target != DType.I32);
  }

  private void run(Place from, Place to) {
    List<String> parameters =
        withSides(
            /* all= */ false,
            from.type() + " from",
            from.startType() + " fromAt",
            to.type() + " to",
            to.startType() + " toAt",
            "int count");
    Code code = code();
    if (hasVectors()) {
      code.let(
          "int", "done", "Spi.VECTORS ? Vectors.run(from, fromAt, to, toAt, count%s) : 0", sides());
      addVector(vectors(from, to).method("int", "run", parameters));
    }
    code.open("for (int i = %s; i < count; i++)", hasVectors() ? "done" : "0");
    if (isHalves()) {
      to.set(
          code,
          format(
              "Float.%s(%s)",
              target == DType.F16 ? "floatToFloat16" : "float16ToFloat", from.get("i")),
          "i");
    } else {
      String value =
          code.let(
              narrowsInts() ? "int" : "float",
              "value",
              "%s%s",
              source.isInteger() && !narrowsInts() ? "(float) " : "",
              reader.widenOne(from.get("i")));
      rescale(code, false);
      if (refusesNaN()) {
        code.open("if (Float.isNaN(value))").line("return i").close();
      }
      if (narrowsInts() && !target.isInteger()) {
        value = roundsTwice() ? "Spi.roundToOdd(value)" : "(float) value";
      } else if (target.isInteger() && !narrowsInts()) {
        value = "(int) Math.rint(value)";
      }
      to.set(code, writer.narrowOne(value, plan.overflow()), "i");
    }
    add(code.close().line("return count").method("int", "run", parameters));
  }

  /** Whether going through the nearest f32 could change the result. */
  private boolean roundsTwice() {
    return !source.isExactIn(DType.F32) && target != DType.F32;
  }

  private Code vectors(Place from, Place to) {
    Code code = code();
    from.requireNative(code);
    to.requireNative(code);
    code.let("int", "i", "0");
    boolean widens = source.bits() < target.bits();
    code.open(
        "for (%s; i <= count - %s; i += %s)",
        widens ? "" : "int step = Lanes.step()",
        (widens ? reader : writer).reach(),
        widens ? "LANES" : "step");
    String values = "value";
    if (source.isInteger() && !narrowsInts()) {
      code.let(
          "FloatVector",
          values,
          "(FloatVector) %s.convert(I2F, 0)",
          reader.load(code, from, "i", "stored"));
    } else {
      reader.load(code, from, "i", values);
    }
    rescale(code, true);
    if (refusesNaN()) {
      code.open("if (value.compare(NE, value).anyTrue())").line("break").close();
    }
    if (narrowsInts() && !target.isInteger()) {
      if (roundsTwice()) {
        code.comment("Fold the bits that an f32 would round away into the last one that it keeps.");
        code.let("IntVector", "sticky", "value.or(value.and(0xFF).add(0xFF)).and(~0xFF)");
        code.line("value = value.blend(sticky, value.abs().compare(GT, 1 << 24))");
      }
      values = code.let("FloatVector", "real", "(FloatVector) value.convert(I2F, 0)");
    } else if (target.isInteger() && !narrowsInts()) {
      code.comment("Adding 1.5 * 2^23 rounds to nearest even, and leaves bits that clamp as ints.");
      code.let("int", "origin", "0x4B400000%s", addsZero() ? " - (int) zero" : "");
      code.let("IntVector", "bits", "value.add(0x1.8p23f).reinterpretAsInts()");
      code.let(
          "IntVector",
          "whole",
          "bits.max(origin - %d).min(origin + %d).sub(origin)",
          (int) -target.min(),
          (int) target.max());
      writer.store(code, to, "i", "whole", null);
      return code.close().line("return i");
    }
    writer.store(code, to, "i", values, plan.overflow());
    return code.close().line("return i");
  }
}
