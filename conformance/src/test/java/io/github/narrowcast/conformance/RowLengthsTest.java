package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.F16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.I16;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U4;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.DType;
import io.github.narrowcast.Metric;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.Distance;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import org.junit.jupiter.api.Test;

/** A row that ends inside a vector is read with an overlap, yet each element must count once. */
class RowLengthsTest {
  @Kernels
  interface Rows {
    @Contract("k,nk->n")
    void bytes(@In(I8) byte[] x, @In(I8) MemorySegment w, @Out(I32) int[] y, int n, int k);

    @Distance("k,nk->n")
    void byteGaps(@In(I8) byte[] x, @In(I8) MemorySegment w, @Out(I32) int[] y, int n, int k);

    @Distance(value = "k,nk->n", metric = Metric.COSINE_SIMILARITY)
    void byteCosines(@In(I8) byte[] x, @In(I8) byte[] w, @Out(F32) float[] y, int n, int k);

    @Contract("k,nk->n")
    void nibbles(@In(U4) byte[] x, @In(U4) byte[] w, @Out(I32) int[] y, int n, int k);

    @Distance("k,nk->n")
    void nibbleGaps(@In(U4) byte[] x, @In(U4) byte[] w, @Out(I32) int[] y, int n, int k);

    @Contract(value = "k,nk->n", wrapSum = true)
    void shorts(@In(I16) short[] x, @In(I16) short[] w, @Out(I32) int[] y, int n, int k);

    @Contract("k,nk->n")
    void floats(@In(F32) float[] x, @In(F32) float[] w, @Out(F32) float[] y, int n, int k);

    @Distance("k,nk->n")
    void bf16Gaps(
        @In(BF16) short[] x, @In(BF16) MemorySegment w, @Out(F32) float[] y, int n, int k);

    @Contract("k,k->")
    @Out(F32)
    float halfDot(@In(F16) short[] x, @In(F16) short[] w, int k);
  }

  /** Calls a kernel, which fills {@link #ints} or {@link #floats}. */
  private interface Call {
    void run(Object x, Object w, int k);
  }

  private static final int N = 5;

  /** Past two steps of the widest loop, which takes 128 nibbles. */
  private static final int LONGEST = 270;

  private final Rows rows = new RowLengthsTest_RowsImpl();
  private final int[] ints = new int[N];
  private final float[] floats = new float[N];

  private double product(double a, double b) {
    return a * b;
  }

  private double gap(double a, double b) {
    return (a - b) * (a - b);
  }

  /** Whole numbers, so that a float sum is exact in any order. */
  private static double[] draw(DType type, int length) {
    int least = (int) Math.max(type.min(), type.isInteger() ? -128 : -64);
    int most = (int) Math.min(type.max(), type.isInteger() ? 127 : 64);
    return new SplittableRandom(length).ints(length, least, most + 1).asDoubleStream().toArray();
  }

  private static Object store(DType type, double[] values) {
    return Data.encode(type, values.length, i -> values[i]);
  }

  private void check(DType type, DoubleBinaryOperator term, Call call) {
    for (int k = 1; k <= LONGEST; k++) {
      double[] x = draw(type, k);
      double[] w = draw(type, N * k);
      call.run(store(type, x), store(type, w), k);
      double[] y = type.isInteger() ? Data.decode(I32, ints) : Data.decode(F32, floats);
      assertArrayEquals(Data.sums(x, w, k, term), y, type + ", k = " + k);
    }
  }

  @Test
  void integers() {
    check(I8, this::product, (x, w, k) -> rows.bytes((byte[]) x, Bits.toNative(w), ints, N, k));
    check(I8, this::gap, (x, w, k) -> rows.byteGaps((byte[]) x, Bits.toNative(w), ints, N, k));
    check(U4, this::product, (x, w, k) -> rows.nibbles((byte[]) x, (byte[]) w, ints, N, k));
    check(U4, this::gap, (x, w, k) -> rows.nibbleGaps((byte[]) x, (byte[]) w, ints, N, k));
    check(I16, this::product, (x, w, k) -> rows.shorts((short[]) x, (short[]) w, ints, N, k));
  }

  @Test
  void floats() {
    check(F32, this::product, (x, w, k) -> rows.floats((float[]) x, (float[]) w, floats, N, k));
    check(BF16, this::gap, (x, w, k) -> rows.bf16Gaps((short[]) x, Bits.toNative(w), floats, N, k));
  }

  @Test
  void cosines() {
    for (int k = 1; k <= LONGEST; k++) {
      double[] x = draw(I8, k);
      double[] w = draw(I8, N * k);
      rows.byteCosines((byte[]) store(I8, x), (byte[]) store(I8, w), floats, N, k);
      double[] products = Data.product(x, w, k);
      double[] squares = Data.sums(x, w, k, (_, b) -> b * b);
      double norm = Data.product(x, x, k)[0];
      assertArrayEquals(
          Data.floats(N, j -> products[j] / Math.sqrt(norm * squares[j])),
          floats,
          0x1p-21f,
          "k = " + k);
    }
  }

  @Test
  void oneDotProduct() {
    for (int k = 1; k <= LONGEST; k++) {
      double[] x = draw(F16, k);
      double[] w = Arrays.copyOf(draw(F16, k + 1), k);
      float y = rows.halfDot((short[]) store(F16, x), (short[]) store(F16, w), k);
      assertEquals(Data.product(x, w, k)[0], y, 0, "k = " + k);
    }
  }

  @Test
  void anInfinityThatIsReadTwiceStaysOne() {
    int k = 17;
    float[] ones = Data.floats(N * k, _ -> 1);
    float[] infinite = Data.floats(N * k, i -> i % k == 15 ? Double.POSITIVE_INFINITY : 1);
    float[] expected = Data.floats(N, _ -> Double.POSITIVE_INFINITY);
    rows.floats(ones, infinite, floats, N, k);
    assertArrayEquals(expected, floats);
    rows.floats(infinite, ones, floats, N, k);
    assertArrayEquals(expected, floats);
  }
}
