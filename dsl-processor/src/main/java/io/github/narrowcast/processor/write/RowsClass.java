package io.github.narrowcast.processor.write;

import io.github.narrowcast.processor.plan.LoopPlan;
import io.github.narrowcast.processor.plan.LoopPlan.Memory;
import io.github.narrowcast.processor.plan.LoopPlan.Sum;
import io.github.narrowcast.processor.write.Sums.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Writes the loop that streams rows along k: all against one x, or each against its own. */
final class RowsClass extends LoopClass {
  private static final String ADD_INT =
      "job.sums[%1$s] =\nFloat.intBitsToFloat(Float.floatToRawIntBits(job.sums[%1$s]) + %2$s)";

  /** The vector methods of a row loop. */
  private enum Part {
    /** Takes most elements. */
    RUN,
    /** Stands in for that where a row ends inside a step. */
    RAGGED,
    /** Goes on from the lanes that either left. */
    REST
  }

  private final LoopPlan.Rows plan;
  private final Sum sum;
  private final boolean paired;
  private final Place x;

  RowsClass(Vocabulary vocabulary, LoopPlan.Rows plan) {
    super(vocabulary);
    this.plan = plan;
    sum = plan.sum();
    paired = plan.paired();
    x = new Place("xs", "xAt", sum.x().dtype(), Memory.ARRAY);
  }

  @Override
  String name() {
    return Sums.title(sum) + (paired ? "Pairs" : "Rows");
  }

  @Override
  String summary() {
    return Sums.describe(sum) + (paired ? ", row by row." : ", one vector against many rows.");
  }

  @Override
  String contract() {
    return "RowLoop";
  }

  @Override
  void write() {
    takesSegments(sum.w().takesSegments());
    if (plan.runOfX()) {
      answer("boolean", "takesRunOfX", true);
    }
    if (plan.runsOfW()) {
      answer("boolean", "takesRunsOfW", true);
    }
    if (sum.scalesRows()) {
      answer("int", "group", "RowJob.MAX_COUNT");
    }
    Code code = code();
    List<Place> variants = new ArrayList<>();
    dispatch(
        code,
        "job.w",
        new Place("ws", "wAt", sum.w().dtype(), Memory.ARRAY),
        sum.w().memories(),
        (w, typed) -> {
          code.line("run((%s) job.x, %s, job)", x.type(), typed);
          variants.add(w);
        });
    add(code.override("void", "multiply", List.of("RowJob job")));
    variants.forEach(this::run);
  }

  private String entry(Kind kind, String row) {
    String plane =
        kind == Kind.MAIN ? "" : kind == Kind.W_NORM ? "job.plane + " : "2 * job.plane + ";
    return "job.at + " + plane + row;
  }

  private void locateX(Code code, boolean reads) {
    String entry = paired ? "[row]" : "[0]";
    if (sum.depth() == 0) {
      code.let("int", "count", "job.count");
    }
    if (reads) {
      code.let("int", "xAt", "%s", x.units("job.xStarts" + entry));
    }
    if (reads && sum.x().zero()) {
      code.let("int", "xZero", "(int) job.xZeros%s", entry);
    }
  }

  private Place locateW(Code code, Place w, String row, String suffix, boolean vector) {
    code.let(w.startType(), "wAt" + suffix, "%s", w.units("job.wStarts[" + row + "]"));
    if (sum.scalesRows()) {
      if (sum.w().zero()) {
        side(code, "wZero" + suffix, "job.zeros[" + row + "]", vector);
      }
      side(code, "wScale" + suffix, "job.scales[" + row + "]", vector);
    } else if (sum.w().zero()) {
      code.let("int", "wZero" + suffix, "(int) job.wZeros[%s]", row);
    }
    return w.from("wAt" + suffix);
  }

  private static void side(Code code, String name, String value, boolean vector) {
    code.let(
        vector ? "FloatVector" : "float",
        name,
        vector ? "FloatVector.broadcast(FLOATS, %s)" : "%s",
        value);
  }

  private void run(Place w) {
    List<String> parameters = List.of(x.type() + " xs", w.type() + " ws", "RowJob job");
    Code code = code();
    if (!sum.sequential()) {
      writeVectors(code, w);
      add(Quads.callTail(code).method("void", "run", parameters));
      code = code();
      parameters = Quads.tailParameters(parameters);
    }
    code.open("for (int row = 0; row < job.rows; row++)");
    locateX(code, true);
    locateW(code, w, "row", "", /* vector= */ false);
    for (Kind kind : Sums.kinds(sum)) {
      String start = sum.integers() ? "0" : "job.sums[" + entry(kind, "row") + "]";
      code.let(sum.integers() ? "int" : "float", kind.variable, "%s", start);
    }
    Sums.scalarLoop(sum, code, x, w, sum.sequential() ? "0" : "done");
    for (Kind kind : Sums.kinds(sum)) {
      code.line(sum.integers() ? ADD_INT : "job.sums[%s] = %s", entry(kind, "row"), kind.variable);
    }
    add(code.close().method("void", sum.sequential() ? "run" : "tail", parameters));
  }

  private void writeVectors(Code code, Place w) {
    int rows = paired ? 1 : Quads.rows(count -> vectors(w, count, Part.RAGGED));
    Code split = code();
    Sums sums = new Sums(sum, split, x, Collections.nCopies(rows, w), !paired);
    String leftOver = sums.finishes() ? "done < job.count" : "done <= job.count - 16";
    String rest = sums.leavesVectors() ? leftOver : null;
    if (sums.splitsX()) {
      code.open("if (Spi.VECTORS)").line("Vectors.split(xs, job)").close();
    }
    if (sums.splitsX() && !w.isSegment()) {
      locateX(split, true);
      sums.splitX();
      addVector(split.method("void", "split", List.of(x.type() + " xs", "RowJob job")));
    }
    String ragged = sums.raggedTest();
    Quads.loop(code, rows, !sums.splitsX(), ragged, rest, sum.integers(), Sums.kinds(sum).size());
    String xType = sums.splitsX() ? null : x.type();
    List<String> first = Quads.parameters(xType, w.type(), rows);
    addVector(vectors(w, rows, Part.RUN).method("int", "run", first));
    if (ragged != null) {
      addVector(vectors(w, rows, Part.RAGGED).method("int", "ragged", first));
    }
    if (rest != null) {
      List<String> parameters = Quads.parameters(x.type(), w.type(), rows);
      parameters.add("int done");
      addVector(vectors(w, rows, Part.REST).method("int", "rest", parameters));
    }
  }

  private static String lanes(Kind kind, int row) {
    return Quads.lanes(List.of(Kind.values()).indexOf(kind), row);
  }

  private Code vectors(Place w, int count, Part part) {
    boolean main = part != Part.REST;
    Code code = code();
    locateX(code, !main || !new Sums(sum, code, x, List.of(w), !paired).splitsX());
    List<Place> rows = new ArrayList<>();
    for (int r = 0; r < count; r++) {
      rows.add(
          locateW(
              code, w, Quads.row(r), count == 1 ? "" : Integer.toString(r), /* vector= */ true));
    }
    Sums sums = new Sums(sum, code, x, rows, !paired);
    if (main) {
      sums.mainLoop(part == Part.RAGGED);
    } else {
      String ints = sum.integers() ? ".reinterpretAsInts()" : "";
      sums.start(
          "done", (kind, r) -> "FloatVector.fromArray(FLOATS, " + lanes(kind, r) + ")" + ints);
      sums.restLoop();
    }
    for (Kind kind : Sums.kinds(sum)) {
      for (int r = 0; r < count; r++) {
        code.line(
            "FLOAT_VECTOR.cast(%s%s).intoArray(%s)",
            sums.total(kind, r), sum.integers() ? ".reinterpretAsFloats()" : "", lanes(kind, r));
      }
    }
    return code.line("return i");
  }
}
