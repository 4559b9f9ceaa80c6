package io.github.narrowcast.processor.write;

import io.github.narrowcast.processor.plan.LoopPlan;
import io.github.narrowcast.processor.plan.LoopPlan.Memory;
import io.github.narrowcast.processor.plan.LoopPlan.Sum;
import io.github.narrowcast.processor.write.Sums.Kind;
import java.util.ArrayList;
import java.util.List;

/** Writes the loop that streams rows along k: four against one x, or each against its own. */
final class RowsClass extends LoopClass {
  private static final String ADD_INT =
      "job.sums[%1$s] =\nFloat.intBitsToFloat(Float.floatToRawIntBits(job.sums[%1$s]) + %2$s)";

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

  private void locateX(Code code) {
    String entry = paired ? "[row]" : "[0]";
    if (sum.depth() == 0) {
      code.let("int", "count", "job.count");
    }
    code.let("int", "xAt", "%s", x.units("job.xStarts" + entry));
    if (sum.x().zero()) {
      code.let("int", "xZero", "(int) job.xZeros%s", entry);
    }
  }

  private Place locateW(Code code, Place w, String row, String suffix) {
    code.let(w.startType(), "wAt" + suffix, "%s", w.units("job.wStarts[" + row + "]"));
    if (sum.w().zero()) {
      code.let("int", "wZero" + suffix, "(int) job.wZeros[%s]", row);
    }
    return w.from("wAt" + suffix);
  }

  private void run(Place w) {
    List<String> parameters = List.of(x.type() + " xs", w.type() + " ws", "RowJob job");
    Code code = code();
    if (sum.sequential()) {
      code.open("for (int row = 0; row < job.rows; row++)");
    } else {
      code.let("int", "done", "0");
      code.open(
          "for (int row = 0; Spi.VECTORS && %s < job.rows; row++)", paired ? "row" : "4 * row");
      code.line("done = Vectors.run(xs, ws, job, row)").close();
      code.open("for (int row = 0; done < job.count && row < job.rows; row++)");
      List<String> withRow = new ArrayList<>(parameters);
      withRow.add("int row");
      addVector(vectors(w).method("int", "run", withRow));
    }
    locateX(code);
    locateW(code, w, "row", "");
    for (Kind kind : Sums.kinds(sum)) {
      String start = sum.integers() ? "0" : "job.sums[" + entry(kind, "row") + "]";
      code.let(sum.integers() ? "int" : "float", kind.variable, "%s", start);
    }
    Sums.scalarLoop(sum, code, x, w, sum.sequential() ? "0" : "done");
    for (Kind kind : Sums.kinds(sum)) {
      code.line(sum.integers() ? ADD_INT : "job.sums[%s] = %s", entry(kind, "row"), kind.variable);
    }
    add(code.close().method("void", "run", parameters));
  }

  private static String spaced(int row) {
    return row == 0 ? "row" : row == 1 ? "row + apart" : "row + " + row + " * apart";
  }

  private Code vectors(Place w) {
    Code code = code();
    locateX(code);
    if (!paired) {
      code.comment(
          "Rows far apart are four steady streams to the prefetcher; neighbours would confuse it.");
      code.let("int", "apart", "(job.rows + 3) / 4");
    }
    List<Place> rows = new ArrayList<>();
    for (int r = 0; r < (paired ? 1 : 4); r++) {
      rows.add(locateW(code, w, spaced(r), paired ? "" : Integer.toString(r)));
    }
    Sums sums = new Sums(sum, code, x, rows);
    sums.write();
    for (Kind kind : Sums.kinds(sum)) {
      List<String> totals = sums.reduce(kind);
      if (totals.size() < rows.size()) {
        totals =
            List.of(
                code.let(sum.integers() ? "int" : "float", kind.variable, "%s", totals.getFirst()));
      }
      for (int r = 0; r < rows.size(); r++) {
        String total = totals.get(Math.min(r, totals.size() - 1));
        code.line(sum.integers() ? ADD_INT : "job.sums[%s] += %s", entry(kind, spaced(r)), total);
      }
    }
    return code.line("return i");
  }
}
