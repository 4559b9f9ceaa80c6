package io.github.narrowcast.processor.write;

import static io.github.narrowcast.processor.write.Code.format;
import static io.github.narrowcast.processor.write.Code.literal;

import io.github.narrowcast.DType;
import io.github.narrowcast.processor.plan.LoopPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Writes the steps between a sum and its narrowing, once for elements and once for vectors. */
final class EpilogueClass extends LoopClass {
  private static final List<String> PARAMETERS =
      List.of(
          "float[] sums",
          "int at",
          "int count",
          "float[] aScale",
          "float[] bScale",
          "float[] bias",
          "float[] existing",
          "float[] yScale",
          "float[] yZero");
  private static final List<String> METHODS = List.of("add", "sub", "mul", "div");

  private final LoopPlan.Epilogue plan;

  EpilogueClass(Vocabulary vocabulary, LoopPlan.Epilogue plan) {
    super(vocabulary);
    this.plan = plan;
  }

  private List<String> steps() {
    List<String> steps = new ArrayList<>();
    addIf(steps, "Bias", plan.bias() == DType.I32);
    addIf(steps, "Scale", plan.aScale() || plan.bScale());
    addIf(steps, "Bias", plan.bias() == DType.F32);
    addIf(steps, "Add", plan.accumulate());
    addIf(steps, "Clamp", plan.clamps());
    addIf(steps, "Requantize", plan.yScale());
    return steps;
  }

  private static void addIf(List<String> list, String item, boolean condition) {
    if (condition) {
      list.add(item);
    }
  }

  @Override
  String name() {
    return String.join("", steps()) + "Epilogue";
  }

  @Override
  String summary() {
    return "Finishes "
        + plan.sum()
        + " sums: "
        + String.join(", ", steps()).toLowerCase(Locale.ROOT)
        + ".";
  }

  @Override
  String contract() {
    return "Epilogue";
  }

  @Override
  void write() {
    List<String> runs = new ArrayList<>();
    addIf(runs, "aScale", plan.aScale());
    addIf(runs, "bScale", plan.bScale());
    addIf(runs, "bias", plan.bias() != null);
    addIf(runs, "existing", plan.accumulate());
    addIf(runs, "yScale", plan.yScale());
    addIf(runs, "yZero", plan.yZero());
    List<String> parameters = new ArrayList<>(PARAMETERS.subList(0, 3));
    runs.forEach(run -> parameters.add("float[] " + run));
    runs.addFirst("sums, at, count");
    Code code = code();
    code.open("if (Spi.VECTORS)");
    code.line("Vectors.finish(%s)", String.join(", ", runs)).line("return").close();
    code.open("for (int i = 0; i < count; i++)");
    body(code, false);
    add(code.close().override("void", "finish", PARAMETERS));
    Code vectors = code().open("for (int i = 0; i < count; i += LANES)");
    body(vectors, true);
    addVector(vectors.close().method("void", "finish", parameters));
  }

  private static String read(String run, boolean vector) {
    String index = run.equals("sums") ? "at + i" : "i";
    return format(vector ? "FloatVector.fromArray(FLOATS, %s, %s)" : "%s[%s]", run, index);
  }

  private static String apply(String left, char operator, String right, boolean vector) {
    return vector
        ? format("%s.%s(%s)", left, METHODS.get("+-*/".indexOf(operator)), right)
        : format("%s %c %s", left, operator, right);
  }

  private static void update(
      Code code, String variable, char operator, String right, boolean vector) {
    code.line("%s = %s", variable, apply(variable, operator, right, vector));
  }

  private void body(Code code, boolean vector) {
    List<String> terms = new ArrayList<>(List.of("sums"));
    addIf(terms, "bias", plan.bias() == DType.I32);
    addIf(terms, "existing", plan.accumulate() && plan.result() == DType.I32);
    String value = read("sums", vector);
    if (plan.sum() == DType.I32) {
      value = vector ? vectorIntegers(code, terms) : scalarIntegers(code, terms);
    }
    if (plan.result() == DType.F32) {
      value = floats(code, value, vector);
    }
    code.line(
        vector ? "FLOAT_VECTOR.cast(%s).intoArray(sums, at + i)" : "sums[at + i] = %s", value);
  }

  private String scalarIntegers(Code code, List<String> terms) {
    code.let("long", "total", "Float.floatToRawIntBits(sums[at + i])");
    terms.stream()
        .skip(1)
        .forEach(term -> code.line("total += Float.floatToRawIntBits(%s[i])", term));
    if (plan.result() == DType.F32) {
      return "(float) total";
    }
    if (plan.min() > Double.NEGATIVE_INFINITY) {
      code.line("total = Math.max(total, %d)", (int) plan.min());
    }
    if (plan.max() < Double.POSITIVE_INFINITY) {
      code.line("total = Math.min(total, %d)", (int) plan.max());
    }
    return format(
        "Float.intBitsToFloat(%s)",
        plan.wraps() ? "(int) total" : "Math.clamp(total, Integer.MIN_VALUE, Integer.MAX_VALUE)");
  }

  private String vectorIntegers(Code code, List<String> terms) {
    terms.forEach(
        term -> code.let("IntVector", term + "Ints", "%s.reinterpretAsInts()", read(term, true)));
    boolean floats = plan.result() == DType.F32;
    if (floats && terms.size() == 1) {
      return "(FloatVector) sumsInts.convert(I2F, 0)";
    }
    boolean exact = terms.size() > 1 && (floats || plan.clamps() || !plan.wraps());
    if (exact) {
      code.comment("Adding the upper and lower halves apart cannot overflow.");
      code.let("IntVector", "high", "%s", total(terms, ".lanewise(ASHR, 16)"));
      code.let("IntVector", "low", "%s", total(terms, ".and(0xFFFF)"));
    }
    if (floats) {
      return "((FloatVector) high.convert(I2F, 0)).mul(0x1p16f).add(low.convert(I2F, 0))";
    }
    code.let("IntVector", "total", "%s", total(terms, ""));
    String limited = "total";
    if (exact) {
      code.line("high = high.add(low.lanewise(ASHR, 16))");
      limited =
          code.let(
              "IntVector", "limited", "total.blend(Integer.MAX_VALUE, high.compare(GT, 32767))");
      code.line("limited = limited.blend(Integer.MIN_VALUE, high.compare(LT, -32768))");
    }
    String result = code.let("IntVector", "result", "%s", plan.wraps() ? "total" : limited);
    if (plan.min() > Double.NEGATIVE_INFINITY) {
      code.line("result = result.blend(%1$d, %2$s.compare(LE, %1$d))", (int) plan.min(), limited);
    }
    if (plan.max() < Double.POSITIVE_INFINITY) {
      code.line("result = result.blend(%1$d, %2$s.compare(GE, %1$d))", (int) plan.max(), limited);
    }
    return result + ".reinterpretAsFloats()";
  }

  private static String total(List<String> terms, String part) {
    StringBuilder total = new StringBuilder("sumsInts" + part);
    terms.stream().skip(1).forEach(term -> total.append(".add(" + term + "Ints" + part + ")"));
    return total.toString();
  }

  private String floats(Code code, String start, boolean vector) {
    String type = vector ? "FloatVector" : "float";
    code.let(type, "value", "%s", start);
    if (plan.aScale() || plan.bScale()) {
      code.let(type, "scale", "%s", read(plan.aScale() ? "aScale" : "bScale", vector));
      if (plan.aScale() && plan.bScale()) {
        update(code, "scale", '*', read("bScale", vector), vector);
      }
    } else if (plan.foldsScales()) {
      code.let(type, "scale", "%s", vector ? "FloatVector.broadcast(FLOATS, 1f)" : "1f");
    }
    if (plan.foldsScales()) {
      update(code, "scale", '/', read("yScale", vector), vector);
    }
    if (plan.aScale() || plan.bScale() || plan.foldsScales()) {
      update(code, "value", '*', "scale", vector);
    }
    if (plan.bias() == DType.F32) {
      update(code, "value", '+', read("bias", vector), vector);
    }
    if (plan.accumulate()) {
      code.let(type, "old", "%s", read("existing", vector));
      if (plan.yZero()) {
        update(code, "old", '-', read("yZero", vector), vector);
      }
      if (plan.yScale()) {
        update(code, "old", '*', read("yScale", vector), vector);
      }
      update(code, "value", '+', "old", vector);
    }
    clamp(code, vector);
    if (plan.yScale() && !plan.foldsScales()) {
      update(code, "value", '/', read("yScale", vector), vector);
    }
    if (plan.yZero()) {
      code.comment("Round to nearest even first, as an odd zero point would move the ties.");
      code.line(
          "value = %s",
          vector ? "value.add(0x1.8p23f).sub(0x1.8p23f)" : "(float) Math.rint(value)");
      update(code, "value", '+', read("yZero", vector), vector);
    }
    return "value";
  }

  private void clamp(Code code, boolean vector) {
    if (vector) {
      FloatCodec.clamp(code, "value", plan.min(), plan.max());
      return;
    }
    if (plan.min() > Double.NEGATIVE_INFINITY) {
      code.line("value = value < %1$s ? %1$s : value", literal(plan.min()));
    }
    if (plan.max() < Double.POSITIVE_INFINITY) {
      code.line("value = value > %1$s ? %1$s : value", literal(plan.max()));
    }
  }
}
