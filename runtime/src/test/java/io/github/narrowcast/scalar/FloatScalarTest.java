package io.github.narrowcast.scalar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FloatScalarTest {
  private static final MathContext PRECISE = new MathContext(120);

  @Test
  void arithmeticRoundsTheExactResult() {
    checkArithmetic(Grid.F4E2M1, Float4E2M1.ZERO);
    checkArithmetic(Grid.F8E4M3, Float8E4M3.ZERO);
    checkArithmetic(Grid.F8E5M2, Float8E5M2.ZERO);
    checkArithmetic(Grid.BF16, BFloat16.ZERO);
    checkArithmetic(Grid.F16, Float16.ZERO);
  }

  private static <T extends FloatScalar<T>> void checkArithmetic(Grid grid, T zero) {
    Random random = new Random(2);
    for (int i = 0; i < 2000; i++) {
      T a = zero.withCode(random.nextInt(grid.largest + 1) + grid.sign * random.nextInt(2));
      T b = zero.withCode(random.nextInt(grid.largest) + 1 + grid.sign * random.nextInt(2));
      BigDecimal x = new BigDecimal(a.doubleValue());
      BigDecimal y = new BigDecimal(b.doubleValue());
      // A delta of 0 lets the zeros differ in sign, which BigDecimal lacks.
      assertEquals(grid.round(x.add(y)), a.add(b).floatValue(), 0);
      assertEquals(grid.round(x.subtract(y)), a.subtract(b).floatValue(), 0);
      assertEquals(grid.round(x.multiply(y)), a.multiply(b).floatValue(), 0);
      assertEquals(grid.round(x.divide(y, PRECISE)), a.divide(b).floatValue(), 0);
      assertEquals(grid.round(x.remainder(y)), a.remainder(b).floatValue(), 0);
      assertEquals(-a.floatValue(), a.negate().floatValue());
      assertEquals(Math.abs(a.floatValue()), a.abs().floatValue());
    }
  }

  @Test
  void divisionByZeroGivesWhatTheTypeHas() {
    assertTrue(Float8E5M2.ONE.divide(Float8E5M2.ZERO).isInfinite());
    assertTrue(Float8E4M3.ONE.divide(Float8E4M3.ZERO).isNaN());
    assertEquals(6, Float4E2M1.ONE.divide(Float4E2M1.ZERO).floatValue());
    assertThrows(ArithmeticException.class, () -> Float4E2M1.ZERO.divide(Float4E2M1.ZERO));
  }

  @Test
  void equalityAndOrderFollowFloat() {
    for (int i = 0; i < 256; i++) {
      Float8E5M2 a = Float8E5M2.ofBits((byte) i);
      float x = Float.float16ToFloat((short) (i << 8));
      assertEquals(Float.hashCode(x), a.hashCode());
      assertEquals(
          List.of(x == 0, Float.isNaN(x), Float.isInfinite(x), Float.isFinite(x)),
          List.of(a.isZero(), a.isNaN(), a.isInfinite(), a.isFinite()));
      for (int j = 0; j < 256; j++) {
        Float8E5M2 b = Float8E5M2.ofBits((byte) j);
        float y = Float.float16ToFloat((short) (j << 8));
        assertEquals(Float.compare(x, y), a.compareTo(b));
        assertEquals(Float.valueOf(x).equals(y), a.equals(b));
        assertEquals(x == y, a.numericEquals(b));
      }
    }
    assertTrue(BFloat16.ZERO.numericEquals(BFloat16.ZERO.negate()));
    assertFalse(Float8E4M3.NaN.numericEquals(Float8E4M3.NaN));
    assertNotEquals((Object) Float16.ZERO, (Object) BFloat16.ZERO);
  }

  @Test
  void nextAfterFollowsMath() {
    float[] values = {
      0, Float.MIN_VALUE, 1, 2, Float.MAX_VALUE, Float.POSITIVE_INFINITY, Float.NaN
    };
    for (int i = 0; i < 2 * values.length; i++) {
      for (int j = 0; j < 2 * values.length; j++) {
        float from = i % 2 == 0 ? values[i / 2] : -values[i / 2];
        float to = j % 2 == 0 ? values[j / 2] : -values[j / 2];
        assertEquals(
            Math.nextAfter(from, to), Float32.of(from).nextAfter(Float32.of(to)).floatValue());
      }
    }
    assertEquals(
        "[-6.0, -4.0, -3.0, -2.0, -1.5, -1.0, -0.5, -0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 6.0]",
        Stream.iterate(Float4E2M1.of(-6), value -> value.nextAfter(Float4E2M1.MAX_VALUE))
            .limit(16)
            .toList()
            .toString());
  }

  @Test
  void constantsHaveTheirValues() {
    float inf = Float.POSITIVE_INFINITY;
    float nan = Float.NaN;
    assertValues(
        List.of(0f, 1f, 0.5f, 1f, 6f),
        Float4E2M1.ZERO,
        Float4E2M1.ONE,
        Float4E2M1.MIN_VALUE,
        Float4E2M1.MIN_NORMAL,
        Float4E2M1.MAX_VALUE);
    assertValues(
        List.of(0f, 1f, 0x1p-9f, 0x1p-6f, 448f, nan),
        Float8E4M3.ZERO,
        Float8E4M3.ONE,
        Float8E4M3.MIN_VALUE,
        Float8E4M3.MIN_NORMAL,
        Float8E4M3.MAX_VALUE,
        Float8E4M3.NaN);
    assertValues(
        List.of(1f, 0x1p-127f, 0x1p127f, nan),
        Float8E8M0.ONE,
        Float8E8M0.MIN_VALUE,
        Float8E8M0.MAX_VALUE,
        Float8E8M0.NaN);
    assertValues(
        List.of(0f, 1f, 0x1p-16f, 0x1p-14f, 57344f, inf, -inf, nan),
        Float8E5M2.ZERO,
        Float8E5M2.ONE,
        Float8E5M2.MIN_VALUE,
        Float8E5M2.MIN_NORMAL,
        Float8E5M2.MAX_VALUE,
        Float8E5M2.POSITIVE_INFINITY,
        Float8E5M2.NEGATIVE_INFINITY,
        Float8E5M2.NaN);
    assertValues(
        List.of(0f, 1f, 0x1p-133f, 0x1p-126f, 0x1.FEp127f, inf, -inf, nan),
        BFloat16.ZERO,
        BFloat16.ONE,
        BFloat16.MIN_VALUE,
        BFloat16.MIN_NORMAL,
        BFloat16.MAX_VALUE,
        BFloat16.POSITIVE_INFINITY,
        BFloat16.NEGATIVE_INFINITY,
        BFloat16.NaN);
    assertValues(
        List.of(0f, 1f, 0x1p-24f, 0x1p-14f, 65504f, inf, -inf, nan),
        Float16.ZERO,
        Float16.ONE,
        Float16.MIN_VALUE,
        Float16.MIN_NORMAL,
        Float16.MAX_VALUE,
        Float16.POSITIVE_INFINITY,
        Float16.NEGATIVE_INFINITY,
        Float16.NaN);
    assertValues(
        List.of(0f, 1f, Float.MIN_VALUE, Float.MIN_NORMAL, Float.MAX_VALUE, inf, -inf, nan),
        Float32.ZERO,
        Float32.ONE,
        Float32.MIN_VALUE,
        Float32.MIN_NORMAL,
        Float32.MAX_VALUE,
        Float32.POSITIVE_INFINITY,
        Float32.NEGATIVE_INFINITY,
        Float32.NaN);
  }

  private static void assertValues(List<Float> expected, Scalar<?>... constants) {
    assertEquals(expected, Stream.of(constants).map(Scalar::floatValue).toList());
  }

  @Test
  void samplesAreUniformBelowOne() {
    List<Function<RandomGenerator, Scalar<?>>> samplers =
        List.of(
            Float4E2M1::random,
            Float8E4M3::random,
            Float8E5M2::random,
            BFloat16::random,
            Float16::random,
            Float32::random);
    for (var sampler : samplers) {
      Random random = new Random(3);
      int belowHalf = 0;
      for (int i = 0; i < 10_000; i++) {
        float sample = sampler.apply(random).floatValue();
        assertTrue(0 <= sample && sample < 1);
        belowHalf += sample < 0.5 ? 1 : 0;
      }
      assertEquals(5000, belowHalf, 200);
    }
  }
}
