package io.github.narrowcast.samples;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SearchTest {
  private static final int ROWS = 300;

  private final float[] rows = Floats.gaussian(1, 1, ROWS * 384);
  private final float[] query = Floats.gaussian(2, 1, 384);
  private final Search search = new Search(rows);

  private double distance(int row) {
    return IntStream.range(0, 384)
        .mapToDouble(i -> Math.pow(query[i] - rows[row * 384 + i], 2))
        .sum();
  }

  @Test
  void rerankingGivesTheExactNeighboursInOrder() {
    int[] nearest =
        IntStream.range(0, ROWS)
            .boxed()
            .sorted(Comparator.comparingDouble(this::distance))
            .limit(10)
            .mapToInt(row -> row)
            .toArray();
    assertArrayEquals(nearest, search.inF32(query));
    assertArrayEquals(nearest, search.reranked(query));
  }

  @Test
  void printsRecall() {
    Printed printed = Printed.by(out -> search.report(out, List.of(query), Duration.ZERO));
    assertEquals(1, printed.number("i8, best 30 in f32", 0));
    assertEquals(1, printed.number("i8", 0), 0.2);
  }
}
