package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I4;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.narrowcast.Overflow;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.dsl.Bias;
import io.github.narrowcast.dsl.Cast;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.Distance;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Offset;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Quantize;
import io.github.narrowcast.dsl.Rows;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.dsl.Stride;
import io.github.narrowcast.dsl.ZeroPoint;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.scalar.Int32;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A call that cannot be right is refused, by name and number, before anything is written. */
@Tag("portable")
class RefusalTest {
  @Kernels
  interface Checked {
    @Contract("mk,nk->mn")
    void window(
        @In(F32) float[] left,
        @Offset("left") int offset,
        @Stride(value = "left", axis = "m") long pitch,
        @In(F32) float[] right,
        @Out(F32) float[] result,
        @Offset("result") int start,
        @Stride(value = "result", axis = "m") int step,
        int m,
        int n,
        int k);

    @Contract("mk,nk->mn")
    void quantized(
        @In(U8) byte[] left,
        @ZeroPoint("left") int leftZero,
        @In(value = I4, as = I8) byte[] right,
        @ZeroPoint("right") int rightZero,
        @Scale(value = "right", axes = "n") float[] scales,
        @Bias("result") float[] bias,
        @Out(F32) float[] result,
        int m,
        int n,
        int k);

    @Contract(value = "k,nk->n", extents = "k=24")
    void fixed(
        @In Tensor<Float32> query, @In(F32) float[] rows, @Out Tensor<Float32> result, int n);

    @Distance("k,k->")
    @Out(I32)
    int squared(@In(I8) byte[] a, @In(I8) byte[] b, int k);

    @Contract("k,nk->n")
    void listed(
        @In(F32) float[] query,
        @In(F32) float[] table,
        @Rows("table") int[] picks,
        @Out(F32) float[] result,
        int n,
        int k);

    @Cast
    void toBytes(
        @In(F32) float[] from, @Out(value = I8, overflow = Overflow.SATURATE) byte[] to, int n);

    @Cast
    void copy(@In Tensor<Float32> from, @Out Tensor<Float32> to);

    @Quantize("nk")
    void quantize(
        @In(F32) float[] from,
        @Out(I8) byte[] to,
        @Scale(value = "to", axes = "n", computed = true) float[] scales,
        int n,
        int k);
  }

  private static final Class<IllegalArgumentException> ILLEGAL = IllegalArgumentException.class;
  private static final float MARK = 77;

  private final Checked checked = new RefusalTest_CheckedImpl();
  private final Layers layers = new LayersImpl();

  // Operands for m = 5, n = 7 and k = 11.
  private final float[] x = Data.repeat(55, 1f);
  private final float[] w = Data.repeat(77, 1f);
  private final float[] y = Data.repeat(35, MARK);

  /** Each of {@code words} must stand in the message as a word of its own. */
  private void assertRefused(
      Class<? extends RuntimeException> type, Executable call, Object... words) {
    String message = assertThrows(type, call).getMessage();
    for (Object word : words) {
      Pattern whole = Pattern.compile("(?<![\\w-])" + Pattern.quote(word.toString()) + "(?!\\w)");
      assertTrue(whole.matcher(message).find(), "\"" + message + "\" does not name " + word);
    }
    assertArrayEquals(Data.repeat(y.length, MARK), y, "the output");
  }

  private void multiply(MemorySegment left, MemorySegment right, MemorySegment result) {
    layers.f32(left, right, result, 5, 7, 11);
  }

  @Test
  void shortBuffers() {
    assertRefused(
        ILLEGAL, () -> checked.window(new float[54], 0, 11, w, y, 0, 7, 5, 7, 11), "left", 54, 55);
    assertRefused(
        ILLEGAL, () -> checked.window(x, 0, 11, new float[76], y, 0, 7, 5, 7, 11), "right", 76, 77);
    assertRefused(ILLEGAL, () -> checked.window(x, 2, 11, w, y, 0, 7, 5, 7, 11), "left", 55, 57);
    assertRefused(ILLEGAL, () -> checked.window(x, 0, 12, w, y, 0, 7, 5, 7, 11), "left", 55, 59);
    assertRefused(ILLEGAL, () -> checked.window(x, 0, 11, w, y, 1, 7, 5, 7, 11), "result", 35, 36);
    assertRefused(
        ILLEGAL, () -> multiply(Bits.of(x), Bits.of(w).asSlice(1), Bits.of(y)), "w", 307, 77);
    assertRefused(ILLEGAL, () -> layers.toF4(x, new byte[27], 55), "to", 54, 55);
    assertRefused(ILLEGAL, () -> layers.q4(new float[64], new byte[35], y, 1, 1, 64), "w", 35, 64);
  }

  @Test
  void shortSides() {
    byte[] codes = new byte[77];
    assertRefused(
        ILLEGAL,
        () -> checked.quantized(codes, 0, codes, 0, new float[6], w, y, 5, 7, 11),
        "scales",
        6,
        7);
    assertRefused(
        ILLEGAL,
        () -> checked.quantized(codes, 0, codes, 0, w, new float[6], y, 5, 7, 11),
        "bias",
        6,
        7);
    assertRefused(ILLEGAL, () -> checked.quantize(w, codes, new float[6], 7, 11), "scales", 6, 7);
    assertArrayEquals(new byte[77], codes);
  }

  @Test
  void sizesThatOverflowALong() {
    long huge = 1L << 32;
    assertRefused(
        ILLEGAL, () -> layers.f32(Bits.of(x), Bits.of(w), Bits.of(y), huge, huge, huge), "x", 55);
    assertRefused(ILLEGAL, () -> checked.window(x, 0, 1L << 62, w, y, 0, 7, 5, 7, 11), "left", 55);
    assertRefused(
        ILLEGAL, () -> checked.window(x, Integer.MAX_VALUE, 11, w, y, 0, 7, 5, 7, 11), "left", 55);
  }

  @Test
  void nulls() {
    Class<NullPointerException> type = NullPointerException.class;
    byte[] codes = new byte[77];
    assertRefused(type, () -> checked.window(x, 0, 11, null, y, 0, 7, 5, 7, 11), "right");
    assertRefused(type, () -> checked.window(x, 0, 11, w, null, 0, 7, 0, 0, 0), "result");
    assertRefused(type, () -> multiply(null, Bits.of(w), Bits.of(y)), "x");
    assertRefused(
        type, () -> checked.quantized(codes, 0, codes, 0, null, w, y, 5, 7, 11), "scales");
    assertRefused(type, () -> checked.copy(null, Tensor.wrap(Float32.class, y, 35)), "from");
    assertRefused(type, () -> checked.listed(x, w, null, y, 1, 11), "picks");
    assertRefused(type, () -> layers.packedBf16(new short[55], null, y, 5), "w");
    assertRefused(type, () -> layers.dot(null, w, 11), "a");
    assertRefused(type, () -> new LayersImpl(null), "threads");
  }

  @Test
  void negativeExtentsOffsetsAndStrides() {
    assertRefused(ILLEGAL, () -> checked.window(x, 0, 11, w, y, 0, 7, 5, 7, -3), "k", -3);
    assertRefused(ILLEGAL, () -> checked.window(x, 0, 11, w, y, 0, 7, -5, 0, 11), "m", -5);
    assertRefused(ILLEGAL, () -> checked.window(x, -2, 11, w, y, 0, 7, 5, 7, 11), "left", -2);
    assertRefused(ILLEGAL, () -> checked.window(x, 44, -11, w, y, 0, 7, 5, 7, 11), "left", -11);
    assertRefused(ILLEGAL, () -> layers.dot(x, w, -1), "k", -1);
    assertRefused(ILLEGAL, () -> layers.toF8(x, new byte[55], -4), "n", -4);
  }

  @Test
  void aReadOnlyOutput() {
    MemorySegment readOnly = Bits.of(y).asReadOnly();
    assertRefused(ILLEGAL, () -> multiply(Bits.of(x), Bits.of(w), readOnly), "y", "read-only");
    Tensor<Float32> to = Tensor.wrap(Float32.class, readOnly, 35);
    assertRefused(
        ILLEGAL, () -> checked.copy(Tensor.allocate(Float32.class, 35), to), "to", "read-only");
  }

  @Test
  void aClosedSegment() {
    MemorySegment closed;
    try (Arena arena = Arena.ofShared()) {
      closed = arena.allocate(4 * 77);
    }
    assertRefused(IllegalStateException.class, () -> multiply(Bits.of(x), closed, Bits.of(y)), "w");
    assertRefused(IllegalStateException.class, () -> multiply(Bits.of(x), Bits.of(w), closed), "y");
  }

  @Test
  void anotherThreadsSegment() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment mine = arena.allocate(4 * 77);
      Executable call = () -> multiply(Bits.of(x), mine, Bits.of(y));
      CompletableFuture.runAsync(
              () -> assertRefused(WrongThreadException.class, call, "w"),
              Thread::startVirtualThread)
          .join();
    }
  }

  @Test
  void zeroPointsOutOfRange() {
    byte[] codes = new byte[77];
    assertRefused(
        ILLEGAL,
        () -> checked.quantized(codes, 256, codes, 0, w, w, y, 5, 7, 11),
        "leftZero",
        256,
        255);
    assertRefused(
        ILLEGAL, () -> checked.quantized(codes, -1, codes, 0, w, w, y, 5, 7, 11), "leftZero", -1);
    assertRefused(
        ILLEGAL, () -> checked.quantized(codes, 0, codes, 8, w, w, y, 5, 7, 11), "rightZero", 8, 7);
    assertRefused(
        ILLEGAL,
        () -> checked.quantized(codes, 0, codes, -9, w, w, y, 5, 7, 11),
        "rightZero",
        -9,
        -8);
  }

  @Test
  void anOutputThatOverlapsAnInput() {
    byte[] codes = new byte[77];
    assertRefused(ILLEGAL, () -> checked.window(y, 0, 3, w, y, 14, 2, 5, 2, 3), "left", "result");
    assertRefused(
        ILLEGAL,
        () -> layers.f32(Bits.of(x), Bits.of(y).asSlice(4), Bits.of(y), 1, 2, 3),
        "w",
        "y");
    assertRefused(
        ILLEGAL,
        () -> checked.quantized(codes, 0, codes, 0, y, w, y, 5, 7, 11),
        "scales",
        "result");
    assertRefused(
        ILLEGAL, () -> checked.quantized(codes, 0, codes, 0, w, y, y, 5, 7, 11), "bias", "result");
    assertRefused(ILLEGAL, () -> checked.quantize(y, codes, y, 5, 7), "from", "scales");
    Tensor<Float32> square = Tensor.wrap(Float32.class, y, 35).slice(0, 0, 25).reshape(5, 5);
    assertRefused(ILLEGAL, () -> checked.copy(square.transpose(), square), "from", "to");
    MemorySegment memory = Bits.toNative(new float[200]);
    assertRefused(
        ILLEGAL, () -> multiply(memory, Bits.of(w), memory.asSlice(4 * 55 - 1)), "x", "y");
  }

  @Test
  void neighboursInOneBufferDoNotOverlap() {
    float[] both = Data.repeat(90, 1f);
    checked.window(both, 0, 11, w, both, 55, 7, 5, 7, 11);
    assertArrayEquals(Data.floats(90, i -> i < 55 ? 1 : 11), both);
  }

  @Test
  void anOutputThatOverlapsItself() {
    assertRefused(ILLEGAL, () -> checked.window(x, 0, 11, w, y, 0, 6, 5, 7, 11), "result", 6);
    assertRefused(ILLEGAL, () -> checked.window(x, 0, 11, w, y, 0, 0, 5, 7, 11), "result", 0);
  }

  @Test
  void shapesThatDisagree() {
    Tensor<BFloat16> queries = Tensor.allocate(BFloat16.class, 1, 5, 11);
    Tensor<Float32> result = Tensor.wrap(Float32.class, y, 1, 5, 7);
    assertRefused(
        ILLEGAL,
        () -> layers.scores(queries, Tensor.allocate(BFloat16.class, 1, 7, 12), result),
        "d",
        "queries",
        "keys",
        11,
        12);
    assertRefused(
        ILLEGAL,
        () -> layers.scores(queries, Tensor.allocate(BFloat16.class, 1, 8, 11), result),
        "k",
        "scores",
        7,
        8);
    assertRefused(
        ILLEGAL,
        () -> layers.scores(queries, Tensor.allocate(BFloat16.class, 7, 11), result),
        "keys",
        3);
    assertRefused(
        ILLEGAL,
        () -> checked.copy(Tensor.allocate(Float32.class, 1, 7, 5), result),
        "from",
        "to",
        5,
        7);
    Tensor<Float32> three = result.reshape(35).slice(0, 0, 3);
    assertRefused(
        ILLEGAL,
        () -> checked.fixed(Tensor.allocate(Float32.class, 25), w, three, 3),
        "k",
        "query",
        24,
        25);
    assertRefused(
        ILLEGAL,
        () -> checked.fixed(Tensor.allocate(Float32.class, 24), w, three, 2),
        "n",
        "result",
        2,
        3);
  }

  @Test
  @SuppressWarnings("unchecked")
  void aTensorOfAnotherTypeThatSlipsPastJavac() {
    Tensor<Float32> disguised = (Tensor<Float32>) (Tensor<?>) Tensor.allocate(Int32.class, 35);
    assertRefused(
        ILLEGAL,
        () -> checked.copy(disguised, Tensor.wrap(Float32.class, y, 35)),
        "from",
        I32,
        F32);
  }

  @Test
  void aRowThatSplitsABlock() {
    assertRefused(ILLEGAL, () -> layers.q4(x, new byte[36], y, 1, 1, 40), "w", 32, 40);
  }

  @Test
  void theFirstDepthThatCouldOverflow() {
    byte[] lowest = Data.repeat(131_072, Data.bytes(-128));
    byte[] highest = Data.repeat(33_026, Data.bytes(127));
    assertEquals(131_071 * 128 * 128, layers.dot(lowest, lowest, 131_071));
    assertRefused(ILLEGAL, () -> layers.dot(lowest, lowest, 131_072), 131_072, 131_071, "wrapSum");
    assertEquals(33_025 * 255 * 255, checked.squared(lowest, highest, 33_025));
    assertRefused(
        ILLEGAL, () -> checked.squared(lowest, highest, 33_026), 33_026, 33_025, "wrapSum");
  }

  @Test
  void rowsThatAreNotThere() {
    Class<IndexOutOfBoundsException> type = IndexOutOfBoundsException.class;
    assertRefused(
        type, () -> checked.listed(x, w, new int[] {0, 6, 7}, y, 3, 11), "picks", "table", 7);
    assertRefused(type, () -> checked.listed(x, w, new int[] {0, -4, 1}, y, 3, 11), "picks", -4);
    assertRefused(
        type,
        () -> checked.listed(x, w, new int[] {Integer.MAX_VALUE}, y, 1, 11),
        "picks",
        Integer.MAX_VALUE);
    assertRefused(ILLEGAL, () -> checked.listed(x, w, new int[] {0, 1}, y, 3, 11), "picks", 2, 3);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 37, 4999})
  void aNaNWithNowhereToGoIsNamedByItsIndex(int index) {
    float[] from = Data.floats(5000, i -> i == index ? Double.NaN : 1);
    assertRefused(
        ArithmeticException.class, () -> checked.toBytes(from, new byte[5000], 5000), "NaN", index);
    assertRefused(
        ArithmeticException.class, () -> layers.toF4(from, new byte[2500], 5000), "NaN", index);
  }

  @Test
  void aRefusalLeavesTheKernelFitForTheNextCall() {
    assertRefused(ILLEGAL, () -> checked.window(x, 9, 12, w, y, 3, 9, 5, 7, 11), "left");
    multiply(Bits.of(x), Bits.of(w), Bits.of(y));
    assertArrayEquals(Data.repeat(35, 11f), y);
  }
}
