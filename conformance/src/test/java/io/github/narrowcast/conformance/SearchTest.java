package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.Metric;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.Distance;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Rows;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.dsl.ZeroPoint;
import java.lang.foreign.MemorySegment;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Distances, and rows that are listed by index. */
class SearchTest {
  @Kernels
  interface Search {
    @Distance("k,nk->n")
    void squared(@In(F32) float[] query, @In(F32) float[] table, @Out(F32) float[] y, int n, int k);

    @Distance("k,nk->n")
    void squared(
        @In(I8) byte[] query,
        @In(U8) MemorySegment table,
        @Rows("table") int[] rows,
        @Out(I32) int[] y,
        int k);

    @Distance(value = "k,nk->n", metric = Metric.COSINE)
    void cosine(@In(F32) float[] query, @In(F32) float[] table, @Out(F32) float[] y, int n, int k);

    @Distance(value = "k,nk->n", metric = Metric.COSINE_SIMILARITY)
    void similarity(@In(I8) byte[] query, @In(I8) byte[] table, @Out(F32) float[] y, int n, int k);

    @Contract("k,nk->n")
    void scaled(
        @In(I8) byte[] query,
        @In(I8) byte[] table,
        @Rows("table") int[] rows,
        @ZeroPoint(value = "table", axes = "n") byte[] zeros,
        @Scale(value = "table", axes = "n") float[] scales,
        @Out(F32) float[] y,
        int n,
        int k);
  }

  private static final int K = 202;

  private final Search search = new SearchTest_SearchImpl();

  @Test
  void nearNeighboursFarFromTheOriginDoNotCancel() {
    float[] query = Data.floats(K, i -> 4096 + i);
    float[] table = Data.floats(9 * K, i -> query[i % K] + Math.floorDiv(i, K) * 0.125);
    float[] y = new float[9];
    search.squared(query, table, y, 9, K);
    assertArrayEquals(Data.floats(9, row -> K * row * row / 64.0), y);
  }

  @Test
  void cosinesOfKnownAngles() {
    // Against (3, 4): the same direction, a right angle, the opposite, a 3-4-5 angle, and nothing.
    int[][] rows = {{6, 8}, {-4, 3}, {-3, -4}, {5, 0}, {0, 0}};
    float[] similarities = {1, 0, -1, 0.6f, Float.NaN};
    IntToDoubleFunction query = i -> 3 + i % 2;
    IntToDoubleFunction table = i -> rows[i / K][i % 2];
    float[] y = new float[5];
    search.similarity(
        (byte[]) Data.encode(I8, K, query), (byte[]) Data.encode(I8, 5 * K, table), y, 5, K);
    assertArrayEquals(similarities, y, 0x1p-22f);
    search.cosine(Data.floats(K, query), Data.floats(5 * K, table), y, 5, K);
    assertArrayEquals(Data.floats(5, i -> 1 - similarities[i]), y, 0x1p-22f);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0x1p-50, 0x1p50})
  void aCosineNeedsOnlyItsSumsToFit(double size) {
    float[] vector = Data.floats(K, _ -> size);
    float[] y = new float[1];
    search.cosine(vector, vector, y, 1, K);
    assertEquals(0, y[0], 0x1p-22);
  }

  @Test
  void rowsComeInAnyOrderAndMayRepeat() {
    byte[] query = Data.randomBytes(K, 1);
    byte[] table = Data.randomBytes(50 * K, 2);
    int[] rows = {49, 0, 7, 7, 48, 1, 7, 30, 29, 49, 2};
    int[] y = new int[rows.length];
    search.squared(query, Bits.toNative(table), rows, y, K);
    for (int i = 0; i < rows.length; i++) {
      int start = rows[i] * K;
      assertEquals(
          IntStream.range(0, K)
              .map(j -> query[j] - (table[start + j] & 0xFF))
              .map(gap -> gap * gap)
              .sum(),
          y[i]);
    }
  }

  @Test
  void sidesFollowTheirRowsAndAnExtentTakesPartOfTheList() {
    byte[] query = Data.repeat(K, Data.bytes(1));
    byte[] table = (byte[]) Data.encode(I8, 3 * K, i -> 10 * Math.floorDiv(i, K));
    float[] y = {-1, -1, -1, -1};
    search.scaled(
        query,
        table,
        new int[] {2, 0, 1, 99},
        Data.bytes(1, 2, 3),
        new float[] {0.5f, 2, 4},
        y,
        3,
        K);
    assertArrayEquals(new float[] {K * 17 * 4, K * -1 * 0.5f, K * 8 * 2, -1}, y);
  }
}
