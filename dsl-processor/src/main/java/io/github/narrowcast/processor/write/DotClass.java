package io.github.narrowcast.processor.write;

import io.github.narrowcast.processor.plan.LoopPlan;
import io.github.narrowcast.processor.plan.LoopPlan.Memory;
import io.github.narrowcast.processor.plan.LoopPlan.Sum;
import io.github.narrowcast.processor.write.Sums.Kind;
import java.util.ArrayList;
import java.util.List;

/** Writes one whole sum as a static method, for calls too short to be worth a schedule. */
final class DotClass extends LoopClass {
  private final Sum sum;

  DotClass(Vocabulary vocabulary, LoopPlan.Dot plan) {
    super(vocabulary);
    sum = plan.sum();
  }

  /** The kinds of memory that the two operands come in. Two tensors get only the like pairs. */
  static List<List<Memory>> variants(Sum sum) {
    List<List<Memory>> variants = new ArrayList<>();
    boolean tensors = sum.x().memories().size() > 1 && sum.w().memories().size() > 1;
    for (Memory x : sum.x().memories()) {
      for (Memory w : sum.w().memories()) {
        if (!tensors || x == w) {
          variants.add(List.of(x, w));
        }
      }
    }
    return variants;
  }

  @Override
  String name() {
    return Sums.title(sum) + "Dot";
  }

  @Override
  String summary() {
    return Sums.describe(sum) + (sum.depth() > 0 ? ", " + sum.depth() + " of them." : ".");
  }

  @Override
  String contract() {
    return "";
  }

  @Override
  void write() {
    for (List<Memory> memories : variants(sum)) {
      run(
          new Place("xs", "xAt", sum.x().dtype(), memories.get(0)),
          new Place("ws", "wAt", sum.w().dtype(), memories.get(1)));
    }
  }

  private void run(Place x, Place w) {
    List<String> parameters =
        new ArrayList<>(
            List.of(
                x.type() + " xs",
                x.startType() + " xAt",
                w.type() + " ws",
                w.startType() + " wAt"));
    if (sum.depth() == 0) {
      parameters.add("int count");
    }
    String type = sum.integers() ? "int" : "float";
    String returns = sum.isCosine() ? "float" : type;
    List<Kind> kinds = Sums.kinds(sum);
    String operands = "xs, xAt, ws, wAt" + (sum.depth() == 0 ? ", count" : "");
    String totals = String.join(", ", kinds.stream().map(kind -> kind.variable).toList());
    String result =
        sum.isCosine()
            ? "Spi.cosine(Metric."
                + sum.metric()
                + ", "
                + (sum.integers() ? totals.replaceAll("\\w+", "(float) $0") : totals)
                + ")"
            : totals;
    String scalar = "finish(" + operands + ", 0" + ", 0".repeat(kinds.size()) + ")";
    Code code =
        code()
            .line(
                "return %s%s",
                sum.sequential() ? "" : "Spi.VECTORS ? Vectors.run(" + operands + ") : ", scalar);
    add(code.method(returns, "run", parameters));

    if (!sum.sequential()) {
      Code vectors = code();
      Sums sums = new Sums(sum, vectors, x, List.of(w), false);
      sums.mainLoop(/* ragged= */ false);
      if (sums.leavesVectors()) {
        sums.restLoop();
      }
      kinds.forEach(kind -> vectors.let(type, kind.variable, "%s", sums.reduce(kind)));
      if (!sums.leavesNoTail()) {
        vectors.open("if (i < %s)", sum.depth() == 0 ? "count" : sum.depth());
        vectors.line("return finish(%s, i, %s)", operands, totals).close();
      }
      addVector(vectors.line("return %s", result).method(returns, "run", parameters));
    }

    parameters.add("int done");
    kinds.forEach(kind -> parameters.add(type + " " + kind.variable));
    Code finish = code();
    Sums.scalarLoop(sum, finish, x, w, "done");
    add(finish.line("return %s", result).method(returns, "finish", parameters));
  }
}
