package io.github.narrowcast.samples;

import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I8;

import io.github.narrowcast.Narrowcast;
import io.github.narrowcast.dsl.Distance;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Quantize;
import io.github.narrowcast.dsl.Rows;
import io.github.narrowcast.dsl.Scale;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.LongStream;

/** Finds nearest neighbours by scanning i8 rows, then re-ranking the best few in f32. */
public final class Search {
  private static final int DIMENSIONS = 384;
  private static final int NEIGHBOURS = 10;
  private static final int CANDIDATES = 30;

  @Kernels
  interface Vectors {
    /** All rows share one scale, so distances between their codes keep the order. */
    @Quantize("nk")
    void quantizeRows(
        @In(F32) float[] rows,
        @Out(I8) byte[] codes,
        @Scale(value = "codes", computed = true) float[] scale,
        int n,
        int k);

    @Quantize
    void quantizeQuery(
        @In(F32) float[] query, @Out(I8) byte[] codes, @Scale("codes") float scale, int n);

    @Distance(value = "k,nk->n", extents = "k=" + DIMENSIONS)
    void scanF32(@In(F32) float[] query, @In(F32) float[] rows, @Out(F32) float[] distances, int n);

    @Distance(value = "k,nk->n", extents = "k=" + DIMENSIONS)
    void scanI8(@In(I8) byte[] query, @In(I8) byte[] rows, @Out(I32) int[] distances, int n);

    @Distance(value = "k,nk->n", extents = "k=" + DIMENSIONS)
    void rerank(
        @In(F32) float[] query,
        @In(F32) float[] rows,
        @Rows("rows") int[] candidates,
        @Out(F32) float[] distances);
  }

  private final Vectors vectors = new Search_VectorsImpl();
  private final int count;
  private final float[] rows;
  private final byte[] codes;
  private final float[] scale = new float[1];
  private final float[] rowDistances;
  private final int[] codeDistances;

  Search(float[] rows) {
    this.count = rows.length / DIMENSIONS;
    this.rows = rows;
    this.codes = new byte[rows.length];
    this.rowDistances = new float[count];
    this.codeDistances = new int[count];
    vectors.quantizeRows(rows, codes, scale, count, DIMENSIONS);
  }

  /**
   * Runs the sample on random vectors.
   *
   * @param args nothing
   */
  public static void main(String[] args) {
    if (args.length > 0) {
      CommandLine.fail("Search makes its own data and takes no file");
    }
    Search search = new Search(Floats.gaussian(0, 1, 50_000 * DIMENSIONS));
    List<float[]> queries =
        LongStream.rangeClosed(1, 100)
            .mapToObj(seed -> Floats.gaussian(seed, 1, DIMENSIONS))
            .toList();
    search.report(System.out, queries, Duration.ofMillis(50));
  }

  int[] inF32(float[] query) {
    vectors.scanF32(query, rows, rowDistances, count);
    return smallest(NEIGHBOURS, count, row -> rowDistances[row]);
  }

  int[] inI8(float[] query, int wanted) {
    byte[] queryCodes = new byte[DIMENSIONS];
    vectors.quantizeQuery(query, queryCodes, scale[0], DIMENSIONS);
    vectors.scanI8(queryCodes, codes, codeDistances, count);
    return smallest(wanted, count, row -> codeDistances[row]);
  }

  int[] reranked(float[] query) {
    int[] candidates = inI8(query, CANDIDATES);
    float[] distances = new float[CANDIDATES];
    vectors.rerank(query, rows, candidates, distances);
    int[] best = smallest(NEIGHBOURS, CANDIDATES, i -> distances[i]);
    return Arrays.stream(best).map(i -> candidates[i]).toArray();
  }

  void report(PrintStream out, List<float[]> queries, Duration round) {
    List<int[]> exact = queries.stream().map(this::inF32).toList();
    BiConsumer<String, Function<float[], int[]>> line =
        (method, search) -> {
          int[][] found = new int[queries.size()][];
          double seconds =
              Measure.seconds(round, () -> Arrays.setAll(found, q -> search.apply(queries.get(q))));
          out.printf(
              "%-20s %6.3f %9.3f%n", method, recall(found, exact), seconds * 1e3 / found.length);
        };

    out.printf("The %d nearest of %d vectors of %d dimensions%n", NEIGHBOURS, count, DIMENSIONS);
    out.printf("Path: %s%n%-20s %6s %9s%n", Narrowcast.describe(), "scan", "recall", "ms/query");
    line.accept("f32", this::inF32);
    line.accept("i8", query -> inI8(query, NEIGHBOURS));
    line.accept("i8, best " + CANDIDATES + " in f32", this::reranked);
  }

  /** The share of the exact neighbours that were found. */
  private static double recall(int[][] found, List<int[]> exact) {
    long hits = 0;
    for (int q = 0; q < found.length; q++) {
      List<Integer> neighbours = Arrays.stream(exact.get(q)).boxed().toList();
      hits += Arrays.stream(found[q]).filter(neighbours::contains).count();
    }
    return (double) hits / NEIGHBOURS / found.length;
  }

  /** The indices of the smallest distances, nearest first, by insertion into a short list. */
  private static int[] smallest(int wanted, int count, IntToDoubleFunction distance) {
    int[] best = new int[wanted + 1];
    for (int i = 0; i < count; i++) {
      int place = Math.min(i, wanted);
      while (place > 0 && distance.applyAsDouble(i) < distance.applyAsDouble(best[place - 1])) {
        best[place] = best[place - 1];
        place--;
      }
      best[place] = i;
    }
    return Arrays.copyOf(best, wanted);
  }
}
