package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.MAX_ROWS;
import static io.github.narrowcast.tile.RowProducts.PITCH;
import static io.github.narrowcast.tile.RowProducts.PLANE;
import static io.github.narrowcast.tile.RowProducts.RESULTS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.narrowcast.tile.RowLayout.Kept;
import io.github.narrowcast.tile.RowProducts;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The vectors of some row products, numbered from 1 so that a call has to find the first. */
final class Vectors {
  static final float[] NO_SIDES = {};

  /** What each result holds before a call. */
  static final float BEFORE = 77;

  final float[] words;
  private final RowProducts products;

  Vectors(RowProducts products) {
    this.products = products;
    words = new float[(1 + products.vectors()) * PITCH];
  }

  int count() {
    return products.vectors();
  }

  private static int start(int vector, int element, boolean split) {
    return vector * PITCH + (split ? element % 2 * PLANE : 0);
  }

  void setByte(int vector, int element, boolean split, byte value) {
    long at = 4L * start(vector, element, split) + (split ? element / 2 : element);
    MemorySegment.ofArray(words).set(JAVA_BYTE, at, value);
  }

  void setFloat(int vector, int element, boolean split, float value) {
    words[start(vector, element, split) + (split ? element / 2 : element)] = value;
  }

  /**
   * Runs the products with every number of vectors, which must not change the bits of a sum, and
   * returns the results of the last call.
   */
  float[] multiply(Object memory, long[] starts, int count, float[] sides) {
    float[] results = new float[RESULTS];
    long stride = stride(starts);
    // Only the first start may count, if there is a stride.
    long[] given =
        Arrays.copyOf(stride == RowProducts.LISTED ? starts : new long[] {starts[0], -1}, MAX_ROWS);
    for (int vectors = 1; vectors <= products.vectors(); vectors++) {
      float[] before = results;
      results = new float[RESULTS];
      Arrays.fill(results, BEFORE);
      products.multiply(
          words, PITCH, vectors, memory, given, stride, starts.length, count, sides, results);
      for (int at = 0; at < (vectors - 1) * MAX_ROWS; at += MAX_ROWS) {
        assertSameWords(before, results, at, starts.length);
      }
    }
    return results;
  }

  /** If the products can keep these rows, checks that doing so and reading them give the sums. */
  void checkKept(
      RowProducts kept, Object memory, long[] starts, int count, float[] sides, float[] sums) {
    RowProducts keeping = products.keeping();
    if (keeping == null || starts.length > Kept.MAX_ROWS || count > Kept.MAX_COUNT) {
      return;
    }
    float[] x = new float[Kept.WORDS + RowProducts.MAX_VECTORS * PITCH];
    System.arraycopy(words, PITCH, x, Kept.WORDS, count() * PITCH);
    long[] listed = Arrays.copyOf(starts, MAX_ROWS);
    int rows = starts.length;
    int padded = Math.ceilDiv(count, kept.granule()) * kept.granule();
    for (int vectors = 1; vectors <= count(); vectors++) {
      Arrays.fill(x, 0, Kept.WORDS, Float.NaN);
      float[] first = new float[RESULTS];
      float[] again = new float[RESULTS];
      keeping.multiply(
          x, Kept.WORDS, vectors, memory, listed, RowProducts.LISTED, rows, count, sides, first);
      kept.multiply(
          x,
          Kept.WORDS,
          vectors,
          x,
          new long[MAX_ROWS],
          Kept.PITCH * Float.BYTES,
          rows,
          padded,
          sides,
          again);
      for (int at = 0; at < vectors * MAX_ROWS; at += MAX_ROWS) {
        assertSameWords(sums, first, at, rows);
        assertSameWords(sums, again, at, rows);
      }
    }
  }

  /** The bytes between rows that are evenly spaced in order. */
  private static long stride(long[] starts) {
    long stride = starts[Math.min(1, starts.length - 1)] - starts[0];
    boolean even =
        IntStream.range(0, starts.length).allMatch(r -> starts[r] == starts[0] + r * stride);
    return even && stride >= 0 ? stride : RowProducts.LISTED;
  }

  private static void assertSameWords(float[] expected, float[] actual, int at, int count) {
    assertArrayEquals(
        Bytes.bits(Arrays.copyOfRange(expected, at, at + count)),
        Bytes.bits(Arrays.copyOfRange(actual, at, at + count)),
        "the bits of a sum depend on the loop");
  }

  /** Stored bytes, whatever holds them. */
  static MemorySegment bytes(Object memory) {
    return switch (memory) {
      case byte[] array -> MemorySegment.ofArray(array);
      case short[] array -> MemorySegment.ofArray(array);
      case float[] array -> MemorySegment.ofArray(array);
      default -> (MemorySegment) memory;
    };
  }

  /** An unsigned code of 4, 8, 16 or 32 bits. */
  static int code(MemorySegment bytes, long start, int bits, int element) {
    int code = 0;
    for (int bit = 0; bit < bits; bit += 4) {
      long nibble = ((long) element * bits + bit) / 4;
      code |= (bytes.get(JAVA_BYTE, start + nibble / 2) >> (nibble % 2 * 4) & 15) << bit;
    }
    return code;
  }
}
