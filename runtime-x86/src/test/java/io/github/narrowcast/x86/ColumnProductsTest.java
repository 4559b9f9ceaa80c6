package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.ColumnProducts.PITCH;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.narrowcast.DType;
import io.github.narrowcast.Metric;
import io.github.narrowcast.tile.ColumnProducts;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Moments;
import io.github.narrowcast.x86.FloatColumnsLoop.Scales;
import io.github.narrowcast.x86.Machine.AtEachLevel;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnProductsTest {
  static final List<RowLayout.Floats> FLOATS =
      Stream.of(DType.values())
          .filter(RowLayout.Floats::takes)
          .flatMap(dtype ->
              Stream.of(
                  new RowLayout.Floats(dtype, null),
                  new RowLayout.Floats(dtype, Metric.SQUARED_L2)))
          .toList();

  private final Random random = new Random(7);

  static List<RowLayout.Bytes> layouts() {
    return ByteRowsTest.layouts().stream()
        .filter(layout -> layout.storage().bits() == 8 && layout.moments() == Moments.PRODUCTS)
        .toList();
  }

  @AtEachLevel
  void rowsThatFillThePageBetweenTwoGuards(Level level) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment page = Machine.guardedPage(arena);
      page.copyFrom(MemorySegment.ofArray(Bytes.RANDOM.array(random, Machine.PAGE)));
      for (int vectors = 1; vectors <= 3; vectors++) {
        check(level, page, 0, 64, 64, 64, vectors, Bytes.RANDOM);
        check(level, page, 0, 256, 16, 256, vectors, Bytes.RANDOM);
        check(level, page, Machine.PAGE - 31 * 99 - 64, 99, 32, 64, vectors, Bytes.RANDOM);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"AVX2, 32, 127", "AVX512_VNNI, 1, 199"})
  void transposedRowsOfEveryLengthBetweenTwoGuards(Level level, int least, int most) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment page = Machine.guardedPage(arena);
      byte[] array = Bytes.RANDOM.array(random, 128 * 200);
      page.copyFrom(MemorySegment.ofArray(array).asSlice(0, Machine.PAGE));
      for (int depth = least; depth <= most; depth++) {
        int stride = Math.min(depth + depth % 3, 61);
        long last = Machine.PAGE - 63L * stride - depth;
        checkTransposed(level, page, 0, stride, depth, 64, 1, Bytes.RANDOM);
        checkTransposed(level, page, last, stride, depth, 64, 2, Bytes.RANDOM);
        checkTransposed(level, array, 1, 199, depth, 128, 3, Bytes.RANDOM);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"AVX2", "AVX512_VNNI"})
  void transposedExtremeCodesDoNotSaturate(Level level) {
    int vectors = transposed(level, layouts().getFirst()).fewVectors();
    for (Bytes codes : Bytes.values()) {
      for (Bytes x : Bytes.values()) {
        checkTransposed(level, codes.array(random, 127), 0, 0, 127, 64, vectors, x);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"AVX2, 31, 128, 14", "AVX512_VNNI, 0, 4097, 65"})
  void transposedRowsThatWouldLeaveTheirMemoryAreRefused(
      Level level, int shallow, int deep, int many) {
    ColumnProducts products = transposed(level, layouts().getFirst());
    float[] x = new float[16];
    byte[] rows = new byte[63 * 7 + 37];
    float[] sums = new float[64];
    products.multiply(x, 0, 1, rows, 0, 7, 37, 64, sums, 0, 0);
    RefusalTest.refused(
        "memory needs", () -> products.multiply(x, 0, 1, rows, 0, 7, 38, 64, sums, 0, 0));
    RefusalTest.refused(
        "stride needs", () -> products.multiply(x, 0, 1, rows, 0, 8, 37, 64, sums, 0, 0));
    RefusalTest.refused(
        "x needs 16", () -> products.multiply(x, 1, 1, rows, 0, 7, 37, 64, sums, 0, 0));
    RefusalTest.refused(
        "vectors is", () -> products.multiply(x, 0, many, rows, 0, 7, 37, 64, sums, 0, 0));
    for (int depth : new int[] {shallow, deep}) {
      RefusalTest.refused(
          "depth is", () -> products.multiply(x, 0, 1, rows, 0, 7, depth, 64, sums, 0, 0));
    }
  }

  private static ColumnProducts transposed(Level level, RowLayout layout) {
    return Machine.loops(level).columnProducts(layout).transposed();
  }

  private void checkTransposed(
      Level level,
      Object memory,
      long start,
      long stride,
      int depth,
      int columns,
      int vectors,
      Bytes terms) {
    Rows rows = new Rows(memory, start, stride, depth, columns, /* transposed= */ true);
    for (RowLayout.Bytes layout : layouts()) {
      float[] x = new float[1 + vectors * PITCH];
      for (int v = 0; v < vectors; v++) {
        MemorySegment.ofArray(x)
            .asSlice((1 + (long) v * PITCH) * Float.BYTES)
            .copyFrom(MemorySegment.ofArray(terms.array(random, depth)));
      }
      compare(transposed(level, layout), layout, x, vectors, rows);
    }
  }

  /** Stored bytes: a row for each k, or if transposed for each column. */
  private record Rows(
      Object memory, long start, long stride, int depth, int columns, boolean transposed) {
    int code(int k, int j) {
      return Vectors.code(
          Vectors.bytes(memory), start + (transposed ? j : k) * stride, 8, transposed ? k : j);
    }
  }

  private void compare(
      ColumnProducts products, RowLayout.Bytes layout, float[] x, int vectors, Rows rows) {
    int pitch = rows.columns + 3;
    float[] sums = Bytes.RANDOM.words(random, 2 + vectors * pitch);
    int[] expected = Bytes.bits(sums);
    for (int v = 0; v < vectors; v++) {
      for (int j = 0; j < rows.columns; j++) {
        for (int k = 0; k < rows.depth; k++) {
          expected[2 + v * pitch + j] +=
              term(layout, Bytes.at(x, 1 + v * PITCH, k), rows.code(k, j));
        }
      }
    }
    products.multiply(
        x,
        1,
        vectors,
        rows.memory,
        rows.start,
        rows.stride,
        rows.depth,
        rows.columns,
        sums,
        2,
        pitch);
    assertArrayEquals(expected, Bytes.bits(sums), layout + ", depth " + rows.depth);
  }

  private static int term(RowLayout.Bytes layout, int x, int code) {
    int unsigned = layout.storage().isSigned() ? code ^ 128 : code;
    return layout.unsignedX() ? (x & 0xFF) * (unsigned - 128) : x * unsigned;
  }

  @AtEachLevel
  void extremeCodesDoNotSaturate(Level level) {
    for (Bytes codes : Bytes.values()) {
      for (Bytes x : Bytes.values()) {
        check(level, codes.array(random, 64), 0, 0, 4 * ColumnProducts.MAX_WORDS, 64, 1, x);
      }
    }
  }

  @AtEachLevel
  void floatsHaveTheBitsOfOneChainBetweenTwoGuards(Level level) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment page = Machine.guardedPage(arena);
      for (int i = 0; i < Machine.PAGE; i++) {
        page.set(
            ValueLayout.JAVA_BYTE, i, (byte) (random.nextInt(0x3C, 0x42) | random.nextInt(2) << 7));
      }
      for (RowLayout.Floats layout : FLOATS) {
        int bytes = (int) layout.storage().byteSize(128);
        for (Scales scaled : Scales.values()) {
          checkFloats(level, layout, scaled, page, 0, 1, ColumnProducts.MAX_WORDS, 1);
          checkFloats(level, layout, scaled, page, Machine.PAGE - 31 * 99 - bytes, 99, 32, 3);
        }
      }
    }
  }

  @AtEachLevel
  void everyNarrowCodeHasItsValue(Level level) {
    for (RowLayout.Floats layout : FLOATS) {
      for (int first = 0; first < 256 && layout.storage().bits() <= 8; first += 128) {
        // The other rows are zeros, so that a NaN hides no code but its own.
        byte[] rows = new byte[16 * 128];
        for (int j = 0; j < 128; j++) {
          rows[j] = (byte) (first + j);
        }
        checkFloats(
            level,
            layout,
            Scales.NONE,
            Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, rows),
            0,
            128,
            16,
            1);
      }
    }
  }

  private void checkFloats(
      Level level,
      RowLayout.Floats layout,
      Scales scaled,
      MemorySegment memory,
      long start,
      long stride,
      int depth,
      int vectors) {
    int columns = 128;
    int pitch = columns + 3;
    int xAt = 1 + ColumnProducts.ZEROS_BEFORE;
    float[] x = new float[xAt + vectors * PITCH];
    int sumsAt = 2 + 2 * pitch;
    float[] sums = new float[sumsAt + vectors * pitch];
    for (float[] floats : List.of(x, sums)) {
      for (int i = 0; i < floats.length; i++) {
        floats[i] = random.nextFloat(-1, 1);
      }
    }
    float[] expected = sums.clone();
    DType dtype = layout.storage();
    for (int v = 0; v < vectors; v++) {
      for (int k = 0; k < depth; k++) {
        for (int j = 0; j < columns; j++) {
          int code = Vectors.code(memory, start + k * stride, dtype.bits(), j);
          int at = sumsAt + v * pitch + j;
          float value = (float) FloatRowsTest.value(dtype, code);
          if (scaled == Scales.BY_COLUMN) {
            float zero = dtype.isInteger() ? sums[sumsAt - 2 * pitch + j] : 0;
            value = (value - zero) * sums[sumsAt - pitch + j];
          } else if (scaled == Scales.BY_ROW) {
            float zero = dtype.isInteger() ? x[xAt - ColumnProducts.ZEROS_BEFORE + k] : 0;
            value = (value - zero) * x[xAt - ColumnProducts.SCALES_BEFORE + k];
          }
          float term = x[xAt + v * PITCH + k];
          expected[at] =
              layout.metric() == null
                  ? Math.fma(term, value, expected[at])
                  : Math.fma(term - value, term - value, expected[at]);
        }
      }
    }
    ColumnProducts plain = Machine.loops(level).columnProducts(layout);
    ColumnProducts products =
        switch (scaled) {
          case NONE -> plain;
          case BY_ROW -> plain.scaledRows();
          case BY_COLUMN -> plain.scaledColumns();
        };
    products.multiply(x, xAt, vectors, memory, start, stride, depth, columns, sums, sumsAt, pitch);
    assertArrayEquals(expected, sums, layout.toString());
  }

  @Test
  void aRowOfFloatsCountsItsBytes() {
    ColumnProducts products =
        Machine.loops(Level.AVX2).columnProducts(new RowLayout.Floats(DType.F32, null));
    float[] x = new float[16];
    float[] sums = new float[64];
    products.multiply(x, 0, 1, new float[64], 0, 0, 16, 64, sums, 0, 0);
    RefusalTest.refused(
        "memory needs 256",
        () -> products.multiply(x, 0, 1, new float[63], 0, 0, 16, 64, sums, 0, 0));
    RefusalTest.refused(
        "x needs 16", () -> products.multiply(x, 1, 1, new float[64], 0, 0, 16, 64, sums, 0, 0));
    RefusalTest.refused(
        "x needs",
        () -> products.scaledRows().multiply(x, 0, 1, new float[64], 0, 0, 16, 64, sums, 0, 0));
    RefusalTest.refused(
        "sums needs",
        () -> products.scaledColumns().multiply(x, 0, 1, new float[64], 0, 0, 16, 64, sums, 0, 1));
    RefusalTest.refused(
        "layout is", () -> Machine.loops(Level.AVX2).columnProducts(new RowLayout.Ints(DType.I32)));
  }

  /** The arrays are just long enough for two vectors, and 16 rows of 64 that are 70 apart. */
  @ParameterizedTest
  @CsvSource({
    "x needs, 1, 2, 0, 70, 16, 64, 0, 64",
    "x needs, -1, 2, 0, 70, 16, 64, 0, 64",
    "vectors is, 0, 0, 0, 70, 16, 64, 0, 64",
    "memory needs, 0, 2, 1, 70, 16, 64, 0, 64",
    "memory needs, 0, 2, -1, 70, 16, 64, 0, 64",
    "memory needs, 0, 2, 0, 71, 16, 64, 0, 64",
    "stride needs, 0, 2, 0, -1, 16, 64, 0, 64",
    "stride needs, 0, 2, 0, 1229782938247303442, 16, 64, 0, 64",
    "depth is, 0, 2, 0, 70, 20, 64, 0, 64",
    "depth is, 0, 2, 0, 70, 0, 64, 0, 64",
    "columns is, 0, 2, 0, 70, 16, 48, 0, 64",
    "sums needs, 0, 2, 0, 70, 16, 64, 1, 64",
    "sums needs, 0, 2, 0, 70, 16, 64, 0, 65",
    "pitch is, 0, 2, 0, 70, 16, 64, 0, 63",
    "pitch is, 0, 2, 0, 70, 16, 64, 64, -1"
  })
  void refusesWhatWouldLeaveAnArray(
      String culprit,
      int xAt,
      int vectors,
      long start,
      long stride,
      int depth,
      int columns,
      int at,
      int pitch) {
    ColumnProducts products = Machine.loops(Level.AVX2).columnProducts(layouts().getFirst());
    float[] x = new float[PITCH + 4];
    byte[] memory = new byte[15 * 70 + 64];
    float[] sums = new float[128];
    products.multiply(x, 0, 2, memory, 0, 70, 16, 64, sums, 0, 64);
    RefusalTest.refused(
        culprit,
        () ->
            products.multiply(
                x, xAt, vectors, memory, start, stride, depth, columns, sums, at, pitch));
  }

  private void check(
      Level level,
      Object memory,
      long start,
      long stride,
      int depth,
      int columns,
      int vectors,
      Bytes fill) {
    Rows rows = new Rows(memory, start, stride, depth, columns, /* transposed= */ false);
    for (RowLayout.Bytes layout : layouts()) {
      float[] x = fill.words(random, 1 + vectors * PITCH);
      compare(Machine.loops(level).columnProducts(layout), layout, x, vectors, rows);
    }
  }
}
