package io.github.narrowcast.processor.write;

import static io.github.narrowcast.processor.write.Code.format;

import io.github.narrowcast.processor.plan.LoopPlan;
import io.github.narrowcast.processor.plan.LoopPlan.Memory;
import io.github.narrowcast.processor.plan.LoopPlan.Source;
import java.util.ArrayList;
import java.util.List;

/** Writes the loop that streams rows along n, four at a time. */
final class ColumnsClass extends LoopClass {
  private final Source source;
  private final boolean distance;
  private final boolean sequential;
  private final Codec codec;

  ColumnsClass(Vocabulary vocabulary, LoopPlan.Columns plan) {
    super(vocabulary);
    source = plan.w();
    distance = plan.distance();
    sequential = plan.sequential();
    codec = Codec.of(source.dtype());
  }

  @Override
  String name() {
    return title(source.dtype()) + "Columns";
  }

  @Override
  String summary() {
    return (distance ? "Adds squared distances from " : "Adds multiples of ")
        + source.dtype()
        + " rows to a run of sums.";
  }

  @Override
  String contract() {
    return "ColumnLoop";
  }

  @Override
  void write() {
    takesSegments(source.takesSegments());
    Code code = code();
    List<Place> variants = new ArrayList<>();
    if (!sequential) {
      code.comment(
          "Rows far apart are four steady streams to the prefetcher; neighbours would confuse it.");
    }
    code.let("int", "apart", sequential ? "1" : "depth / 4");
    code.let("long", "gap", "apart * stride");
    code.open(
        sequential ? "for (int k = 0; k < depth; k += 4)" : "for (int k = 0; k < apart; k++)");
    code.let("long", "row", "index + k * stride");
    dispatch(
        code,
        "w",
        new Place("ws", "wAt", source.dtype(), Memory.ARRAY),
        source.memories(),
        (w, typed) -> {
          code.line(
              "run(x, xAt + k, apart, %s, %s, %s, count, %ssums, at)",
              typed, w.units("row"), w.units("gap"), zeros());
          variants.add(w);
        });
    add(
        code.close()
            .override(
                "void",
                "multiply",
                List.of(
                    "float[] x",
                    "int xAt",
                    "Object w",
                    "long index",
                    "long stride",
                    "int depth",
                    "int count",
                    "float[] zeros",
                    "float[] sums",
                    "int at")));
    variants.forEach(this::run);
  }

  private String zeros() {
    return source.zero() ? "zeros, " : "";
  }

  private void run(Place w) {
    List<String> parameters =
        new ArrayList<>(
            List.of(
                "float[] x",
                "int xAt",
                "int apart",
                w.type() + " ws",
                w.startType() + " wAt",
                w.startType() + " stride",
                "int count",
                "float[] sums",
                "int at"));
    if (source.zero()) {
      parameters.add(7, "float[] zeros");
    }
    Code code = code();
    code.let(
        "int",
        "done",
        "Spi.VECTORS ? Vectors.run(x, xAt, apart, ws, wAt, stride, count, %ssums, at) : 0",
        zeros());
    code.open("for (int k = 0; done < count && k < 4; k++)");
    code.let(w.startType(), "row", "wAt + k * stride");
    code.open("for (int j = done; j < count; j++)");
    String value =
        (source.dtype().isInteger() ? "(float) " : "") + codec.widenOne(w.from("row").get("j"));
    code.let("float", "value", "%s%s", value, source.zero() ? " - zeros[j]" : "");
    if (distance) {
      code.line("value -= x[xAt + k * apart]");
    }
    code.let("float", "factor", distance ? "value" : "x[xAt + k * apart]");
    if (sequential) {
      code.line("sums[at + j] += factor * value");
    } else {
      code.comment("A column must get the same bits here as it would in a vector.");
      code.let("float", "sum", "sums[at + j]");
      code.line("sums[at + j] = Spi.VECTORS ? Math.fma(factor, value, sum) : sum + factor * value");
    }
    add(code.close().close().method("void", "run", parameters));
    addVector(vectors(w).method("int", "run", parameters));
  }

  private Code vectors(Place w) {
    Code code = code();
    w.requireNative(code);
    for (int k = 0; k < 4; k++) {
      code.let(
          "FloatVector",
          "x" + k,
          "FloatVector.broadcast(FLOATS, x[xAt%s])",
          k == 0 ? "" : " + " + k + " * apart");
      code.let(w.startType(), "wAt" + k, "%s", k == 0 ? "wAt" : format("wAt%d + stride", k - 1));
    }
    code.let("int", "j", "0");
    code.open("for (; j <= count - %s; j += LANES)", codec.reach());
    code.let("FloatVector", "sum", "FloatVector.fromArray(FLOATS, sums, at + j)");
    if (source.zero()) {
      code.let("FloatVector", "zero", "FloatVector.fromArray(FLOATS, zeros, j)");
    }
    for (int k = 0; k < 4; k++) {
      String value = codec.load(code, w.from("wAt" + k), "j", "w" + k);
      if (source.dtype().isInteger()) {
        value += ".convert(I2F, 0)" + (source.zero() ? ".sub(zero)" : "");
      }
      String factor = "x" + k;
      if (distance) {
        code.let("FloatVector", "gap" + k, "%s.sub(%s)", factor, value);
        factor = "gap" + k;
        value = factor;
      }
      code.line(sequential ? "sum = sum.add(%s.mul(%s))" : "sum = %s.fma(%s, sum)", factor, value);
    }
    return code.line("sum.intoArray(sums, at + j)").close().line("return j");
  }
}
