package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.MAX_ROWS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.DType;
import io.github.narrowcast.Metric;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Floats;
import io.github.narrowcast.tile.RowProducts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FloatRowsTest {
  /** Null stands for products. */
  static final List<Metric> METRICS = Arrays.asList(null, Metric.SQUARED_L2, Metric.COSINE);

  private static final List<DType> DTYPES =
      List.of(DType.F32, DType.BF16, DType.F16, DType.F8E4M3, DType.F8E5M2);

  private final Random random = new Random(5);

  static List<Floats> layouts() {
    List<Floats> layouts = new ArrayList<>();
    for (DType dtype : Arrays.stream(DType.values()).filter(Floats::takes).toList()) {
      for (Metric metric : METRICS) {
        layouts.add(new Floats(dtype, metric));
        int[] groups = metric == null ? new int[] {0, 16, 32, 64, 4096} : new int[] {0, 16, 128};
        for (int i = 0; i < groups.length && dtype.bits() <= 8; i++) {
          boolean scalesTerms = groups[i] == 0;
          layouts.add(new Floats(dtype, metric, groups[i], scalesTerms, dtype.isInteger()));
          if (metric == null && dtype.isInteger()) {
            layouts.add(new Floats(dtype, null, groups[i], scalesTerms, /* zeros= */ false));
          }
        }
      }
    }
    return layouts;
  }

  /** The value of a code, from the widths of its fields. */
  static double value(DType dtype, int code) {
    if (dtype.isInteger()) {
      return dtype.isSigned() ? code << -dtype.bits() >> -dtype.bits() : code;
    }
    int fractionBits = dtype.mantissaBits();
    int ones = (1 << dtype.exponentBits()) - 1;
    int exponent = code >>> fractionBits & ones;
    int fraction = code & ((1 << fractionBits) - 1);
    double size =
        Math.scalb(
            (double) fraction + (exponent == 0 ? 0 : 1 << fractionBits),
            Math.max(exponent, 1) - ones / 2 - fractionBits);
    if (exponent == ones && dtype != DType.F4E2M1 && (dtype != DType.F8E4M3 || fraction == 7)) {
      size = fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
    }
    return (code >>> (dtype.bits() - 1) & 1) == 0 ? size : -size;
  }

  /** Subnormals, infinities and NaN among them, at every place in a row. */
  @ParameterizedTest
  @EnumSource(names = {"AVX2", "AVX512_VNNI", "AVX512_BF16"})
  void everyNarrowCodeKeepsItsValue(Level level) {
    for (DType dtype : DTYPES.subList(1, DTYPES.size())) {
      RowProducts products = Machine.loops(level).rowProducts(new Floats(dtype, null));
      Vectors ones = new Vectors(products);
      int count = 64;
      for (int i = 0; i < count; i++) {
        ones.setFloat(1, i, dtype == DType.BF16, 1);
      }
      int unit = dtype.bits() / 8;
      long[] starts = LongStream.range(0, MAX_ROWS).map(r -> r * count * unit).toArray();
      for (int first = 0; first < 1 << dtype.bits(); first += MAX_ROWS) {
        byte[] rows = new byte[MAX_ROWS * count * unit];
        for (int r = 0; r < MAX_ROWS; r++) {
          for (int b = 0; b < unit; b++) {
            rows[(r * count + r % count) * unit + b] = (byte) ((first + r) >> (8 * b));
          }
        }
        float[] sums = ones.multiply(rows, starts, count, Vectors.NO_SIDES);
        for (int r = 0; r < MAX_ROWS; r++) {
          assertEquals(value(dtype, first + r) + 0.0, sums[r], dtype + " code " + (first + r));
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"AVX2", "AVX512_VNNI", "AVX512_BF16"})
  void everyLengthBetweenGuardPages(Level level) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment page = Machine.guardedPage(arena);
      for (Floats layout : layouts()) {
        boolean anyBytes = layout.storage().isInteger() || layout.storage().bits() == 4;
        page.copyFrom(
            MemorySegment.ofArray(
                anyBytes ? Bytes.RANDOM.array(random, Machine.PAGE) : moderate(Machine.PAGE)));
        int granule = Machine.loops(level).rowProducts(layout).granule();
        // Layouts with scales are many, and take every third length.
        int step = layout.hasScales() ? 3 * granule : granule;
        for (int count = granule; count <= 130; count += step) {
          long last = Machine.PAGE - layout.storage().byteSize(count);
          check(level, layout, page, new long[] {0, last, 4, 8, last}, count);
          long bytes = Machine.PAGE - last;
          check(
              level,
              layout,
              page,
              LongStream.rangeClosed(-4, 0).map(r -> last + r * bytes).toArray(),
              count);
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"AVX2", "AVX512_VNNI", "AVX512_BF16"})
  void theLongestRowsInEachKindOfArray(Level level) {
    MemorySegment bytes = MemorySegment.ofArray(moderate(4 * 4096 + 8));
    List<Object> arrays =
        List.of(
            bytes.toArray(ValueLayout.JAVA_BYTE),
            bytes.toArray(ValueLayout.JAVA_SHORT_UNALIGNED),
            bytes.toArray(ValueLayout.JAVA_FLOAT_UNALIGNED));
    for (Floats layout : layouts()) {
      for (Object array : arrays) {
        check(level, layout, array, new long[] {8, 0}, layout.maxCount());
      }
    }
  }

  /** Bytes that make numbers near 1, in every dtype. */
  private byte[] moderate(int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) (random.nextInt(0x3C, 0x42) | random.nextInt(2) << 7);
    }
    return bytes;
  }

  private void check(Level level, Floats layout, Object memory, long[] starts, int count) {
    RowProducts products = Machine.loops(level).rowProducts(layout);
    DType dtype = layout.storage();
    Vectors vectors = new Vectors(products);
    float[][] x = new float[products.vectors()][count];
    for (int v = 0; v < x.length; v++) {
      for (int i = 0; i < count; i++) {
        x[v][i] = random.nextFloat(-1, 1);
        vectors.setFloat(1 + v, i, dtype == DType.BF16 || dtype.bits() == 4, x[v][i]);
      }
    }
    float[] sides = new float[layout.sideWords(count)];
    for (int g = 0; g < sides.length / 2; g++) {
      sides[g] = random.nextFloat(-1, 1);
      sides[RowLayout.ZEROS + g] = (float) random.nextInt(8);
    }
    float[] sums = vectors.multiply(memory, starts, count, sides);
    RowProducts kept = Machine.loops(level).rowProducts(new RowLayout.Kept(layout.splits()));
    vectors.checkKept(kept, memory, starts, count, sides, sums);
    for (int r = 0; r < starts.length; r++) {
      long start = starts[r];
      double[] w = new double[count];
      Arrays.setAll(
          w, i -> value(dtype, Vectors.code(Vectors.bytes(memory), start, dtype.bits(), i)));
      for (int i = 0; sides.length > 0 && i < count; i++) {
        int g = side(layout, r, i, count);
        w[i] = (float) (w[i] - (layout.zeros() ? sides[RowLayout.ZEROS + g] : 0)) * sides[g];
      }
      for (int v = 0; v < x.length; v++) {
        float[] row = x[v];
        assertSum(
            layout,
            count,
            i -> layout.metric() == Metric.SQUARED_L2 ? Math.pow(row[i] - w[i], 2) : row[i] * w[i],
            sums[v * MAX_ROWS + r]);
      }
      if (layout.metric() == Metric.COSINE) {
        assertSum(layout, count, i -> w[i] * w[i], sums[RowProducts.SQUARES + r]);
      }
    }
  }

  /** Where an element of a row has its scale. */
  private static int side(Floats layout, int row, int i, int count) {
    if (layout.scalesTerms()) {
      return layout.storage().bits() == 4 ? i % 2 * RowProducts.PLANE + i / 2 : i;
    }
    return row * Math.ceilDiv(count, layout.group()) + i / layout.group();
  }

  private static void assertSum(Floats layout, int count, IntToDoubleFunction term, float actual) {
    double[] terms = IntStream.range(0, count).mapToDouble(term).toArray();
    double bound = (count / 8.0 + 8) * 0x1p-24 * Arrays.stream(terms).map(Math::abs).sum();
    assertEquals(Arrays.stream(terms).sum(), actual, bound, layout + ", " + count + " terms");
  }
}
