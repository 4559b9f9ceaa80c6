package io.github.narrowcast.benchmarks;

import io.github.narrowcast.benchmarks.Buffer.Placement;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import org.apache.lucene.util.VectorUtil;

/** A loop over Lucene's function for two vectors, for the cases that have one query. */
final class LucenePeers {
  static final String NAME = "Lucene";

  /** Each function has a lambda of its own around {@link #score}, so that the JIT inlines it. */
  private static final class Rows<T> {
    private final T query;
    private final ArrayList<T> rows;
    private final double[] scores;

    Rows(T query, List<T> rows) {
      this.query = query;
      this.rows = new ArrayList<>(rows);
      this.scores = new double[rows.size()];
    }

    void score(ToDoubleBiFunction<T, T> function) {
      for (int j = 0; j < scores.length; j++) {
        scores[j] = function.applyAsDouble(query, rows.get(j));
      }
    }
  }

  private LucenePeers() {}

  static List<Contender> of(Problem problem) {
    Shape shape = problem.shape();
    if (shape.m() > 1 || shape.batch() > 1) {
      return List.of();
    }
    Formula formula = problem.formula() == Formula.LISTED_DOT ? Formula.DOT : problem.formula();
    Function<Resources, Call> setup =
        switch (problem.pairing() + " " + formula) {
          case "f32 DOT" -> floats(problem, rows -> rows.score(VectorUtil::dotProduct));
          case "f32 SQUARED_L2" -> floats(problem, rows -> rows.score(VectorUtil::squareDistance));
          case "f32 COSINE" -> floats(problem, rows -> rows.score(VectorUtil::cosine));
          case "i8 DOT" -> bytes(problem, rows -> rows.score(VectorUtil::dotProduct));
          case "i8 SQUARED_L2" -> bytes(problem, rows -> rows.score(VectorUtil::squareDistance));
          case "i8 COSINE" -> bytes(problem, rows -> rows.score(VectorUtil::cosine));
          case "u8 DOT" -> bytes(problem, rows -> rows.score(VectorUtil::uint8DotProduct));
          case "u8 SQUARED_L2" ->
              bytes(problem, rows -> rows.score(VectorUtil::uint8SquareDistance));
          case "u4 DOT" -> bytes(problem, rows -> rows.score(VectorUtil::int4DotProductBothPacked));
          case "u4 SQUARED_L2" ->
              bytes(problem, rows -> rows.score(VectorUtil::int4SquareDistanceBothPacked));
          default -> null;
        };
    return setup == null
        ? List.of()
        : List.of(
            new Contender(
                NAME + " " + Case.path(problem.pairing(), problem.formula()),
                Engine.JAVA,
                shape.ops(),
                setup));
  }

  private static Function<Resources, Call> floats(Problem problem, Consumer<Rows<float[]>> scorer) {
    return resources ->
        loop(problem, row -> row.toArray(ValueLayout.JAVA_FLOAT), scorer, resources);
  }

  private static Function<Resources, Call> bytes(Problem problem, Consumer<Rows<byte[]>> scorer) {
    return resources -> loop(problem, row -> row.toArray(ValueLayout.JAVA_BYTE), scorer, resources);
  }

  private static <T> Call loop(
      Problem problem,
      Function<MemorySegment, T> toArray,
      Consumer<Rows<T>> scorer,
      Resources resources) {
    requireVectorApi();
    int n = problem.shape().n();
    Encoding encoding = problem.pairing().w();
    T query = toArray.apply(encoding.store(problem.x(), Placement.HEAP, resources).segment());
    MemorySegment stored = encoding.store(problem.w(), Placement.HEAP, resources).segment();
    long rowBytes = encoding.byteSize(problem.shape().k());
    List<T> all =
        IntStream.range(0, n)
            .mapToObj(j -> toArray.apply(stored.asSlice(j * rowBytes, rowBytes)))
            .toList();
    Rows<T> rows =
        new Rows<>(
            query,
            IntStream.range(0, n).mapToObj(j -> all.get(problem.formula().row(j, n))).toList());
    return new Call(
        () -> scorer.accept(rows), problem.check(problem.output(), j -> rows.scores[(int) j]));
  }

  /** Lucene falls back to scalar loops with no more than a log line, and has no way to ask. */
  private static void requireVectorApi() {
    try {
      Field field = VectorUtil.class.getDeclaredField("IMPL");
      field.setAccessible(true);
      String implementation = field.get(null).getClass().getSimpleName();
      if (!implementation.startsWith("Panama")) {
        throw new IllegalStateException("Lucene chose " + implementation + ", not the Vector API");
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot tell whether Lucene uses the Vector API", e);
    }
  }
}
