package io.github.narrowcast.toolkit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.narrowcast.DType;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Codes;
import io.github.narrowcast.scalar.Float16;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.scalar.Float4E2M1;
import io.github.narrowcast.scalar.Float8E4M3;
import io.github.narrowcast.scalar.Float8E5M2;
import io.github.narrowcast.scalar.Storable;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Random;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** Each method must give what the scalar conversion gives, on each carrier. */
class CastsTest {
  private static final int N = 7 * 43;

  private interface Counted<A, B> {
    void cast(A from, B to, int n);
  }

  private final float[] values = new float[N];

  CastsTest() {
    Random random = new Random(8);
    for (int i = 0; i < N; i++) {
      values[i] = Math.scalb((float) random.nextGaussian(), random.nextInt(-20, 20));
    }
    values[5] = Float.NEGATIVE_INFINITY;
  }

  private float[] rounded(DType dtype) {
    float[] rounded = new float[N];
    for (int i = 0; i < N; i++) {
      rounded[i] = Codes.toFloat(dtype, Codes.fromFloat(dtype, values[i], null));
    }
    return rounded;
  }

  private void assertHolds(DType dtype, Object narrow, float[] widened) {
    float[] expected = rounded(dtype);
    for (int i = 0; i < N; i++) {
      assertEquals(expected[i], Codes.toFloat(dtype, Codes.get(dtype, narrow, i)), dtype + " " + i);
    }
    assertArrayEquals(expected, widened);
  }

  @Test
  void arrays() {
    checkArrays(DType.BF16, new short[N], Casts::toBf16, Casts::fromBf16);
    checkArrays(DType.F16, new short[N], Casts::toF16, Casts::fromF16);
    checkArrays(DType.F8E4M3, new byte[N], Casts::toF8E4M3, Casts::fromF8E4M3);
    checkArrays(DType.F8E5M2, new byte[N], Casts::toF8E5M2, Casts::fromF8E5M2);
    checkArrays(DType.F4E2M1, new byte[N / 2 + 1], Casts::toF4E2M1, Casts::fromF4E2M1);
  }

  private <A> void checkArrays(
      DType dtype, A narrow, Counted<float[], A> to, Counted<A, float[]> from) {
    float[] widened = new float[N];
    to.cast(values, narrow, N);
    from.cast(narrow, widened, N);
    assertHolds(dtype, narrow, widened);
  }

  @Test
  void segments() {
    checkSegments(DType.BF16, Casts::toBf16, Casts::fromBf16);
    checkSegments(DType.F16, Casts::toF16, Casts::fromF16);
    checkSegments(DType.F8E4M3, Casts::toF8E4M3, Casts::fromF8E4M3);
    checkSegments(DType.F8E5M2, Casts::toF8E5M2, Casts::fromF8E5M2);
    checkSegments(DType.F4E2M1, Casts::toF4E2M1, Casts::fromF4E2M1);
  }

  private void checkSegments(
      DType dtype,
      Counted<MemorySegment, MemorySegment> to,
      Counted<MemorySegment, MemorySegment> from) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment narrow = arena.allocate(dtype.byteSize(N));
      float[] widened = new float[N];
      to.cast(arena.allocateFrom(ValueLayout.JAVA_FLOAT, values), narrow, N);
      from.cast(narrow, MemorySegment.ofArray(widened), N);
      assertHolds(dtype, narrow, widened);
    }
  }

  @Test
  void transposedTensors() {
    checkTensors(BFloat16.class, Casts::toBf16, Casts::fromBf16);
    checkTensors(Float16.class, Casts::toF16, Casts::fromF16);
    checkTensors(Float8E4M3.class, Casts::toF8E4M3, Casts::fromF8E4M3);
    checkTensors(Float8E5M2.class, Casts::toF8E5M2, Casts::fromF8E5M2);
    checkTensors(Float4E2M1.class, Casts::toF4E2M1, Casts::fromF4E2M1);
  }

  private <T extends Storable> void checkTensors(
      Class<T> type,
      BiConsumer<Tensor<Float32>, Tensor<T>> to,
      BiConsumer<Tensor<T>, Tensor<Float32>> from) {
    Tensor<T> narrow = Tensor.allocate(type, 7, 43);
    Tensor<Float32> widened = Tensor.allocate(Float32.class, 43, 7).transpose();
    to.accept(Tensor.wrap(Float32.class, values, 7, 43), narrow);
    from.accept(narrow, widened);
    assertHolds((DType) narrow.storage(), narrow.segment(), widened.toFloatArray());
  }

  @Test
  void pairsHoldTheFirstFloatInTheLowHalf() {
    int[] pairs = new int[N / 2 + 1];
    Casts.toBf16Pairs(values, pairs, N / 2);
    for (int i = 0; i < N / 2; i++) {
      assertEquals(BFloat16.fromFloatPair(values[2 * i], values[2 * i + 1]), pairs[i]);
    }
    assertEquals(0, pairs[N / 2]);
    assertThrows(IllegalArgumentException.class, () -> Casts.toBf16Pairs(values, pairs, N / 2 + 1));
  }

  @Test
  void aShortOutputIsRefusedUntouched() {
    short[] narrow = new short[N - 1];
    assertThrows(IllegalArgumentException.class, () -> Casts.toF16(values, narrow, N));
    assertArrayEquals(new short[N - 1], narrow);
  }
}
