package io.github.narrowcast.processor.write;

import static io.github.narrowcast.processor.write.Code.format;

import io.github.narrowcast.Metric;
import io.github.narrowcast.processor.model.Range;
import io.github.narrowcast.processor.plan.LoopPlan.Source;
import io.github.narrowcast.processor.plan.LoopPlan.Sum;
import io.github.narrowcast.processor.write.Sums.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the main loop of {@link Sums} for small integers, which are multiplied in 16-bit lanes.
 */
final class ShortSums {
  private final Sums sums;
  private final Sum sum;
  private final Code code;
  private final Place x;
  private final List<Place> rows;

  /** Whether the loop being written takes a last step that is not whole. */
  private boolean overlapping;

  ShortSums(Sums sums, Sum sum, Code code, Place x, List<Place> rows) {
    this.sums = sums;
    this.sum = sum;
    this.code = code;
    this.x = x;
    this.rows = rows;
  }

  private Range range(Kind kind) {
    Range xs = sum.x().range();
    Range ws = sum.w().range();
    return switch (kind) {
      case MAIN -> sum.metric() == Metric.SQUARED_L2 ? xs.minus(ws).squared() : xs.times(ws);
      case W_NORM -> ws.squared();
      case X_NORM -> xs.squared();
    };
  }

  /** How many terms an unsigned 16-bit lane holds, once they are raised to be non-negative. */
  private int termsPerShort(Kind kind) {
    return (int) (0xFFFF / (range(kind).max() - range(kind).min()));
  }

  /** Whether both operands have one narrow width, and every term fits 16 bits. */
  boolean fits() {
    int bits = x.dtype().bits();
    return sum.integers()
        && bits <= 8
        && bits == sum.w().dtype().bits()
        && (bits == 8 || !sum.isCosine()) // Three sums of four fields make too long a method.
        && Sums.kinds(sum).stream().allMatch(kind -> termsPerShort(kind) > 0);
  }

  /**
   * Whether a last step that is not whole can be moved back, with zeros for the codes that are
   * done. That takes zeros which add nothing, so only a product may have a zero point, and only for
   * w.
   */
  private boolean canOverlap() {
    return sums.splitsX()
        && !sums.leavesNoTail()
        && !sum.x().zero()
        && (sum.metric() == null || !sum.w().zero());
  }

  /** Whether such a step masks an operand. A product needs zeros in x alone. */
  private boolean masks(Place operand) {
    return operand.equals(x) || sum.metric() != null;
  }

  /** Masking w slows each step, so only rows that end inside one get a loop which does. */
  @Nullable String raggedTest() {
    return canOverlap() && masks(rows.getFirst()) ? "job.count % (" + step() + ") != 0" : null;
  }

  /** Spells the elements that one step takes. */
  private String step() {
    return 32 / x.dtype().bits() + " * LANES";
  }

  /** Opens a loop that reads the codes of this operand. */
  private void openLoop(Place operand, boolean ragged) {
    overlapping = canOverlap() && (ragged || raggedTest() == null);
    if (sums.sharesX()) {
      code.let("short[]", "fields", "job.fields");
    }
    String step = step();
    if (!overlapping) {
      code.open("for (; i <= %s - %s; i += %2$s)", sums.count(), step);
      return;
    }
    boolean nibbles = x.dtype().bits() == 4;
    String odd = nibbles ? format(" || %s %% 2 != 0", sums.count()) : "";
    code.comment("A last step that is not whole starts early, and takes zeros for what is done.");
    code.let("int", "end", "%1$s < %2$s%3$s ? %1$s & -%2$s : %1$s", sums.count(), step, odd);
    code.open("for (; i < end; i += %s)", step);
    code.let("int", "at", "Math.min(i, end - %s)", step);
    if (masks(operand)) {
      code.let(
          "ShortVector",
          "fresh",
          "%s.reinterpretAsShorts()",
          Sums.maskAfter(nibbles ? "((i - at) >> 1)" : "(i - at)"));
    }
  }

  private static String field(int f) {
    return f == 0 ? "i" : "i + " + 2 * f + " * LANES";
  }

  /**
   * Writes the loop that splits an x which many rows share into its fields, once for all of them.
   */
  void split() {
    code.let("int", "i", "0");
    openLoop(x, /* ragged= */ true);
    List<String> xs = fields(sum.x(), x, "x", "xZero", false);
    for (int f = 0; f < xs.size(); f++) {
      code.line("%s.intoArray(fields, %s)", xs.get(f), field(f));
    }
    if (liftsW()) {
      code.comment(
          "Flipping a sign bit of w is cheaper than extending it; this takes out what that adds.");
      for (int first = 0; first < xs.size(); first += termsPerPair(Kind.MAIN)) {
        List<String> lifted =
            xs.subList(first, Math.min(first + termsPerPair(Kind.MAIN), xs.size() - 1));
        String total =
            lifted.stream()
                .reduce((left, right) -> left + ".add(" + right + ")")
                .orElse("ShortVector.zero(SHORTS)");
        code.let(
            "ShortVector",
            "raise" + first,
            "%s.mul((short) %d).add(%s)",
            total,
            (int) sum.w().dtype().min(),
            raise(Kind.MAIN));
        code.line("raise%d.intoArray(fields, RowJob.MAX_COUNT + %s)", first, field(first));
      }
    }
    code.close();
  }

  void write(boolean ragged) {
    code.comment(
        "Products are raised to be non-negative and summed in 16-bit lanes. Each pair of those");
    code.comment("is added as one int, and its upper half again, from which the lower follows.");
    for (Kind kind : Sums.kinds(sum)) {
      sums.rowsOf(kind)
          .forEach(
              row -> code.let("IntVector", sums.total(kind, row) + "High", "IntVector.zero(INTS)"));
    }
    openLoop(rows.getFirst(), ragged);
    List<String> xs = new ArrayList<>();
    if (sums.sharesX()) {
      for (int f = 0; f < 16 / x.dtype().bits(); f++) {
        xs.add(
            code.let(
                "ShortVector",
                "x" + (char) ('a' + f),
                "ShortVector.fromArray(SHORTS, fields, %s)",
                field(f)));
      }
      for (int first = 0; liftsW() && first < xs.size(); first += termsPerPair(Kind.MAIN)) {
        code.let(
            "ShortVector",
            "raise" + first,
            "ShortVector.fromArray(SHORTS, fields, RowJob.MAX_COUNT + %s)",
            field(first));
      }
    } else {
      xs = fields(sum.x(), x, "x", "xZero", false);
    }
    for (int row = 0; row < rows.size(); row++) {
      List<String> ws =
          fields(
              sum.w(), rows.get(row), "w" + sums.suffix(row), "wZero" + sums.suffix(row), liftsW());
      for (Kind kind : Sums.kinds(sum)) {
        if (sums.rowsOf(kind).contains(row)) {
          addShorts(kind, sums.total(kind, row), xs, ws);
        }
      }
    }
    code.close();
    for (Kind kind : Sums.kinds(sum)) {
      int least = (int) range(kind).min();
      String lowered = least == 0 ? "" : format(".sub(i / LANES * %d)", -least);
      sums.rowsOf(kind)
          .forEach(row ->
              code.line(
                  "%1$s = %1$s.sub(%1$sHigh.mul(0xFFFF))%2$s", sums.total(kind, row), lowered));
    }
  }

  /**
   * Whether the lower fields of w are read as unsigned, which pays when rows share the correction.
   */
  private boolean liftsW() {
    return sums.sharesX() && sum.metric() == null && sum.w().dtype().isSigned() && !sum.w().zero();
  }

  private int termsPerPair(Kind kind) {
    return Math.min(16 / x.dtype().bits(), Integer.highestOneBit(termsPerShort(kind)));
  }

  private String raise(Kind kind) {
    return "(short) " + -termsPerPair(kind) * (int) range(kind).min();
  }

  private List<String> fields(
      Source source, Place place, String name, String zero, boolean lifted) {
    IntegerCodec codec = new IntegerCodec(source.dtype());
    code.let(
        "ShortVector",
        name,
        "%s.reinterpretAsShorts()%s",
        place.load("BYTES", overlapping ? "at" : "i"),
        overlapping && masks(place) ? ".and(fresh)" : "");
    List<String> fields = new ArrayList<>();
    for (int low = 0; low < 16; low += source.dtype().bits()) {
      String centered = source.zero() ? ".sub((short) " + zero + ")" : "";
      fields.add(
          code.let(
              "ShortVector",
              name + (char) ('a' + fields.size()),
              "%s%s",
              lifted ? codec.lifted(name, low) : codec.field(name, 16, low),
              centered));
    }
    return fields;
  }

  private void addShorts(Kind kind, String total, List<String> xs, List<String> ws) {
    int group = termsPerPair(kind);
    for (int first = 0; first < xs.size(); first += group) {
      StringBuilder terms = new StringBuilder();
      for (int f = first; f < first + group; f++) {
        List<String> factors = sums.factors(kind, xs.get(f), ws.get(f), "ShortVector");
        terms.append(
            format(f == first ? "%s.mul(%s)" : ".add(%s.mul(%s))", factors.get(0), factors.get(1)));
      }
      String pair = total + "Pair" + (first == 0 ? "" : Integer.toString(first));
      code.let(
          "IntVector",
          pair,
          "%s%s.reinterpretAsInts()",
          terms,
          liftsW()
              ? ".add(raise" + first + ")"
              : range(kind).min() == 0 ? "" : ".add(" + raise(kind) + ")");
      code.line("%1$s = %2$s.add(%1$s)", total, pair);
      code.line("%1$sHigh = %2$s.lanewise(LSHR, 16).add(%1$sHigh)", total, pair);
    }
  }
}
