package io.github.narrowcast.processor.write;

import static io.github.narrowcast.processor.write.Code.format;

import io.github.narrowcast.DType;
import io.github.narrowcast.Metric;
import io.github.narrowcast.processor.plan.LoopPlan.Source;
import io.github.narrowcast.processor.plan.LoopPlan.Sum;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the loops that sum a vector x against one, two or four rows of w, in registers.
 *
 * <p>Where both have the same narrow width, the main loop takes whole vectors of stored bits and
 * splits them into fields, which line up without a shuffle. Small integers are then multiplied in
 * 16-bit lanes. Otherwise, and for what the main loop leaves, elements are widened in order.
 */
final class Sums {
  /** What is added up. A plain product has only the first; a cosine has all three. */
  enum Kind {
    MAIN("sum"),
    W_NORM("wNorm"),
    X_NORM("xNorm");

    final String variable;

    Kind(String variable) {
      this.variable = variable;
    }
  }

  private static final String MASKED_FLOATS =
      "%s.reinterpretAsInts().and(fresh).reinterpretAsFloats()";

  private final Sum sum;
  private final Code code;
  private final Place x;
  private final List<Place> rows;
  private final ShortSums shorts;
  private final boolean sharesX;

  Sums(Sum sum, Code code, Place x, List<Place> rows, boolean sharesX) {
    this.sharesX = sharesX;
    this.sum = sum;
    this.code = code;
    this.x = x.asRow();
    this.rows = rows.stream().map(Place::asRow).toList();
    shorts = new ShortSums(this, sum, code, this.x, this.rows);
  }

  /** Whether the loop runs on many rows with the same x. */
  boolean sharesX() {
    return sharesX;
  }

  /** Whether the main loop reads x as {@link #splitX} left it, and not where it lies. */
  boolean splitsX() {
    return sharesX && shorts.fits();
  }

  void splitX() {
    shorts.split();
  }

  /** Spells the test for a row that needs a main loop of its own, if any row does. */
  @Nullable String raggedTest() {
    return shorts.raggedTest();
  }

  String count() {
    return sum.depth() > 0 ? Integer.toString(sum.depth()) : "count";
  }

  static List<Kind> kinds(Sum sum) {
    return sum.isCosine() ? List.of(Kind.values()) : List.of(Kind.MAIN);
  }

  private String vectorType() {
    return sum.integers() ? "IntVector" : "FloatVector";
  }

  String suffix(int row) {
    return rows.size() == 1 ? "" : Integer.toString(row);
  }

  /** The vector that holds a sum once the loops are done. All rows share the norm of x. */
  String total(Kind kind, int row) {
    return kind.variable + "s" + (kind == Kind.X_NORM ? "" : suffix(row));
  }

  List<Integer> rowsOf(Kind kind) {
    return IntStream.range(0, kind == Kind.X_NORM ? 1 : rows.size()).boxed().toList();
  }

  private boolean usesHalves() {
    return x.dtype() == DType.BF16 && sum.w().dtype() == DType.BF16 && !sum.scalesRows();
  }

  /**
   * One float sum needs several chains to hide the latency of its additions, unless widening does.
   */
  private int chains() {
    boolean cheap = x.dtype().exponentBits() == 8 && sum.w().dtype().exponentBits() == 8;
    return rows.size() == 1 && cheap && !sum.integers() && !sum.isCosine() ? 4 : 1;
  }

  /** The vectors of 32-bit lanes that one pass of the main loop stands for. */
  private int mainVectors() {
    return shorts.fits() ? 32 / x.dtype().bits() : Math.max(chains(), usesHalves() ? 2 : 1);
  }

  private Codec narrowest() {
    return Codec.of(x.dtype().bits() < sum.w().dtype().bits() ? x.dtype() : sum.w().dtype());
  }

  /** Whether a fixed depth lets the main loop take every element, at every vector width. */
  boolean leavesNoTail() {
    return sum.depth() > 0
        && sum.depth() % (16 * mainVectors()) == 0
        && (shorts.fits() || narrowest().dtype.bits() >= 16);
  }

  /** Whether the main loop may leave elements that {@link #restLoop} can take. */
  boolean leavesVectors() {
    return (mainVectors() > 1 || finishes()) && !leavesNoTail();
  }

  /**
   * Declares the sums, and {@code i}, which each loop leaves at the first element it did not take.
   */
  void start(String first, BiFunction<Kind, Integer, String> value) {
    x.requireNative(code);
    rows.getFirst().requireNative(code);
    code.let("int", "i", "%s", first);
    for (Kind kind : kinds(sum)) {
      rowsOf(kind)
          .forEach(row -> code.let(vectorType(), total(kind, row), "%s", value.apply(kind, row)));
    }
  }

  /**
   * Starts from zero, and writes the loop that takes most elements.
   *
   * @param ragged whether it is the one for rows that pass {@link #raggedTest}
   */
  void mainLoop(boolean ragged) {
    start("0", (kind, row) -> sum.integers() ? "IntVector.zero(INTS)" : "FloatVector.zero(FLOATS)");
    if (shorts.fits()) {
      shorts.write(ragged);
    } else if (mainVectors() > 1) {
      floatLoop();
    } else {
      vectorLoop();
    }
  }

  /** Writes the loop that takes one vector at a time. */
  private void vectorLoop() {
    code.open("for (; i <= %s - %s; i += LANES)", count(), narrowest().reach());
    inOrder("i", "", "", _ -> {});
    code.close();
  }

  /** Whether {@link #restLoop} leaves nothing of a row that holds at least one vector. */
  boolean finishes() {
    return narrowest().dtype.bits() >= 16;
  }

  /** Writes the loop that goes on where the main one ended. */
  void restLoop() {
    if (!finishes()) {
      vectorLoop();
      return;
    }
    code.comment("A last vector that is not whole starts early, and takes zeros for what is done.");
    code.open("for (; i < %1$s && %1$s >= LANES; i += LANES)", count());
    code.let("int", "at", "Math.min(i, %s - LANES)", count());
    code.let("IntVector", "fresh", "%s.reinterpretAsInts()", maskAfter("4 * (i - at)"));
    String masked = sum.integers() ? "%s.and(fresh)" : MASKED_FLOATS;
    inOrder("at", "", "", name -> code.line("%s = %s", name, format(masked, name)));
    code.close();
  }

  /** Spells a vector of ones that follow so many bytes of zeros. */
  static String maskAfter(String bytes) {
    return format("ByteVector.fromArray(BYTES, Lanes.masks(), 4 * LANES - %s)", bytes);
  }

  private void floatLoop() {
    for (int chain = 1; chain < chains(); chain++) {
      code.let("FloatVector", "sums" + chain, "sums");
    }
    int vectors = mainVectors();
    String reach = narrowest().reach();
    String limit =
        reach.equals("LANES") ? vectors + " * LANES" : (vectors - 1) + " * LANES - " + reach;
    code.open("for (; i <= %s - %s; i += %d * LANES)", count(), limit, vectors);
    for (int v = 0; v < vectors; v += usesHalves() ? 2 : 1) {
      String i = v == 0 ? "i" : v == 1 ? "i + LANES" : format("i + %d * LANES", v);
      String tag = chains() == 1 ? "" : String.valueOf((char) ('A' + v));
      if (usesHalves()) {
        halves(i, tag, v);
      } else {
        inOrder(i, tag, chain(v), _ -> {});
      }
    }
    code.close();
    if (chains() > 1) {
      code.line("sums = sums.add(sums1).add(sums2.add(sums3))");
    }
  }

  private String chain(int vector) {
    return chains() == 1 || vector == 0 ? "" : Integer.toString(vector);
  }

  /**
   * A bf16 is the upper half of a float, so a lane of two gives one by a shift and one by a mask.
   */
  private void halves(String i, String tag, int firstChain) {
    List<String> fields =
        List.of(
            "%s.lanewise(LSHL, 16).reinterpretAsFloats()",
            "%s.and(0xFFFF0000).reinterpretAsFloats()");
    List<String> parts = List.of("Even", "Odd");
    code.let("IntVector", "x" + tag, "%s.reinterpretAsInts()", x.load("SHORTS", i));
    for (int f = 0; f < 2; f++) {
      code.let("FloatVector", "x" + tag + parts.get(f), fields.get(f), "x" + tag);
    }
    for (int row = 0; row < rows.size(); row++) {
      String w =
          code.let(
              "IntVector",
              "w" + suffix(row) + tag,
              "%s.reinterpretAsInts()",
              rows.get(row).load("SHORTS", i));
      for (int f = 0; f < 2; f++) {
        String field = code.let("FloatVector", w + parts.get(f), fields.get(f), w);
        accumulate(row, "x" + tag + parts.get(f), field, chain(firstChain + f));
      }
    }
  }

  private void inOrder(String i, String tag, String chain, Consumer<String> widened) {
    String xs = widen(sum.x(), x, i, "x" + tag, "xZero");
    widened.accept(xs);
    for (int row = 0; row < rows.size(); row++) {
      String ws = widen(sum.w(), rows.get(row), i, "w" + suffix(row) + tag, "wZero" + suffix(row));
      if (sum.scalesRows()) {
        code.line("%1$s = %1$s.mul(wScale%2$s)", ws, suffix(row));
      }
      widened.accept(ws);
      accumulate(row, xs, ws, chain);
    }
  }

  private String widen(Source source, Place place, String i, String name, String zero) {
    Codec codec = Codec.of(source.dtype());
    if (source.dtype().isInteger() != sum.integers()) {
      String stored = codec.load(code, place, i, name + "Stored");
      code.let(
          vectorType(),
          name,
          "(%s) %s.convert(%s, 0)",
          vectorType(),
          stored,
          sum.integers() ? "F2I" : "I2F");
    } else {
      codec.load(code, place, i, name);
    }
    if (source.zero()) {
      code.line("%1$s = %1$s.sub(%2$s)", name, zero);
    }
    return name;
  }

  private void accumulate(int row, String xs, String ws, String chain) {
    for (Kind kind : kinds(sum)) {
      if (rowsOf(kind).contains(row)) {
        List<String> factors = factors(kind, xs, ws, vectorType());
        code.line(
            sum.integers() ? "%1$s = %2$s.mul(%3$s).add(%1$s)" : "%1$s = %2$s.fma(%3$s, %1$s)",
            total(kind, row) + chain,
            factors.get(0),
            factors.get(1));
      }
    }
  }

  List<String> factors(Kind kind, String xs, String ws, String type) {
    if (kind == Kind.MAIN && sum.metric() == Metric.SQUARED_L2) {
      String gap = code.let(type, ws + "Gap", "%s.sub(%s)", xs, ws);
      return List.of(gap, gap);
    }
    return List.of(kind == Kind.W_NORM ? ws : xs, kind == Kind.X_NORM ? xs : ws);
  }

  /** Adds up the lanes of a single row's sum, in the order of the runtime's folds. */
  String reduce(Kind kind) {
    String vector = total(kind, 0);
    if (sum.integers()) {
      return vector + ".reduceLanes(ADD)";
    }
    for (int distance = 1; distance < 16; distance *= 2) {
      String step = format("%1$s.add(%1$s.rearrange(SWAP_%2$d))", vector, distance);
      code.line(
          "%s = %s",
          vector, distance < 4 ? step : format("LANES > %d ? %s : %s", distance, step, vector));
    }
    return vector + ".lane(0)";
  }

  /** Writes the scalar loop from element {@code from}, adding to locals named after the kinds. */
  static void scalarLoop(Sum sum, Code code, Place x, Place w, String from) {
    String type = sum.integers() ? "int" : "float";
    code.open("for (int j = %s; j < %s; j++)", from, sum.depth() > 0 ? sum.depth() : "count");
    code.let(type, "a", "%s", scalar(sum, sum.x(), x, "xZero"));
    code.let(
        type, "b", sum.scalesRows() ? "(%s) * wScale" : "%s", scalar(sum, sum.w(), w, "wZero"));
    code.line("sum += %s", sum.metric() == Metric.SQUARED_L2 ? "(a - b) * (a - b)" : "a * b");
    if (sum.isCosine()) {
      code.line("wNorm += b * b").line("xNorm += a * a");
    }
    code.close();
  }

  private static String scalar(Sum sum, Source source, Place place, String zero) {
    String value = Codec.of(source.dtype()).widenOne(place.get("j"));
    if (source.dtype().isInteger() != sum.integers()) {
      value = (sum.integers() ? "(int) " : "(float) ") + value;
    }
    return source.zero() ? value + " - " + zero : value;
  }

  /** Names a loop after its operands and what it measures. */
  static String title(Sum sum) {
    String measure = sum.isCosine() ? "Cosine" : sum.metric() == null ? "" : "Distance";
    return LoopClass.title(sum.x().dtype())
        + (sum.scalesRows() ? "ByScaled" : "By")
        + LoopClass.title(sum.w().dtype())
        + measure;
  }

  static String describe(Sum sum) {
    String terms =
        sum.isCosine()
            ? "products and squares"
            : sum.metric() == null ? "products" : "squared differences";
    return format("Sums the %s of %s and %s", terms, sum.x().dtype(), sum.w().dtype());
  }
}
