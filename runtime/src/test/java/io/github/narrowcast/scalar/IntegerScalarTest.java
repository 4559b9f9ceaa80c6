package io.github.narrowcast.scalar;

import static io.github.narrowcast.Overflow.NON_FINITE;
import static io.github.narrowcast.Overflow.SATURATE;
import static io.github.narrowcast.Overflow.WRAP;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class IntegerScalarTest {
  record Type<T extends IntegerScalar<T>>(
      long min,
      long max,
      List<T> limits,
      LongFunction<T> of,
      LongFunction<T> wrapping,
      LongFunction<T> saturating) {
    long wrap(long value) {
      return min + Math.floorMod(value - min, max - min + 1);
    }

    long clamp(long value) {
      return Math.max(min, Math.min(max, value));
    }
  }

  static List<Type<?>> types() {
    return List.of(
        new Type<>(
            -8,
            7,
            List.of(Int4.MIN_VALUE, Int4.MAX_VALUE),
            Int4::of,
            Int4::wrapping,
            Int4::saturating),
        new Type<>(
            0,
            15,
            List.of(UInt4.MIN_VALUE, UInt4.MAX_VALUE),
            UInt4::of,
            UInt4::wrapping,
            UInt4::saturating),
        new Type<>(
            -16,
            15,
            List.of(Int5.MIN_VALUE, Int5.MAX_VALUE),
            Int5::of,
            Int5::wrapping,
            Int5::saturating),
        new Type<>(
            -128,
            127,
            List.of(Int8.MIN_VALUE, Int8.MAX_VALUE),
            Int8::of,
            Int8::wrapping,
            Int8::saturating),
        new Type<>(
            0,
            255,
            List.of(UInt8.MIN_VALUE, UInt8.MAX_VALUE),
            UInt8::of,
            UInt8::wrapping,
            UInt8::saturating),
        new Type<>(
            -256,
            255,
            List.of(Int9.MIN_VALUE, Int9.MAX_VALUE),
            Int9::of,
            Int9::wrapping,
            Int9::saturating),
        new Type<>(
            -32768,
            32767,
            List.of(Int16.MIN_VALUE, Int16.MAX_VALUE),
            Int16::of,
            Int16::wrapping,
            Int16::saturating),
        new Type<>(
            -(1L << 31),
            (1L << 31) - 1,
            List.of(Int32.MIN_VALUE, Int32.MAX_VALUE),
            Int32::of,
            Int32::wrapping,
            Int32::saturating));
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends IntegerScalar<T>> void constructionChecksWrapsOrSaturates(Type<T> type) {
    assertEquals(
        List.of(type.min, type.max), type.limits.stream().map(IntegerScalar::longValue).toList());
    for (long edge : new long[] {type.min, 0, type.max, 1L << 40, -(1L << 40)}) {
      for (long near = edge - 2; near <= edge + 2; near++) {
        long value = near;
        assertEquals(type.wrap(value), type.wrapping.apply(value).intValue());
        assertEquals(type.clamp(value), type.saturating.apply(value).intValue());
        assertExactOr(IllegalArgumentException.class, type, value, () -> type.of.apply(value));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends IntegerScalar<T>> void arithmeticIsExactOrSaysHowToOverflow(Type<T> type) {
    Random random = new Random(4);
    for (int i = 0; i < 200; i++) {
      long x = i == 0 ? type.min : random.nextLong(type.min, type.max + 1);
      long y = i == 0 ? type.clamp(-1) : random.nextLong(type.min, type.max + 1) >> (i % 8);
      T a = type.of.apply(x);
      T b = type.of.apply(y);
      assertExactOr(ArithmeticException.class, type, x + y, () -> a.add(b));
      assertExactOr(ArithmeticException.class, type, x - y, () -> a.subtract(b));
      assertExactOr(ArithmeticException.class, type, x * y, () -> a.multiply(b));
      assertExactOr(ArithmeticException.class, type, -x, a::negate);
      assertExactOr(
          ArithmeticException.class, type, y == 0 ? Long.MAX_VALUE : x / y, () -> a.divide(b));
      assertExactOr(
          ArithmeticException.class, type, y == 0 ? Long.MAX_VALUE : x % y, () -> a.remainder(b));
      assertEquals(type.wrap(x + y), a.add(b, WRAP).intValue());
      assertEquals(type.clamp(x - y), a.subtract(b, SATURATE).intValue());
      assertEquals(type.wrap(x * y), a.multiply(b, WRAP).intValue());
      assertEquals(Long.compare(x, y), a.compareTo(b));
      assertEquals(x + Long.signum(y - x), a.nextAfter(b).intValue());
      assertEquals(Long.toString(x), a.toString());
    }
  }

  private static void assertExactOr(
      Class<? extends Exception> refusal,
      Type<?> type,
      long expected,
      Supplier<IntegerScalar<?>> result) {
    if (type.clamp(expected) == expected) {
      assertEquals(expected, result.get().intValue());
    } else {
      assertThrows(refusal, result::get);
    }
  }

  @Test
  void wideIntegersCompareExactly() {
    assertFalse(Int32.of(1 << 24).numericEquals(Int32.of((1 << 24) + 1)));
  }

  @Test
  void zeroPointsWidenByOneBit() {
    assertEquals(Int5.of(-15), Int4.of(-8).subtractZeroPoint(7));
    assertEquals(Int5.of(15), UInt4.of(15).subtractZeroPoint(0));
    assertEquals(Int9.of(-200), Int8.of(-100).subtractZeroPoint(100));
    assertEquals(Int9.of(-255), UInt8.ZERO.subtractZeroPoint(255));
    assertEquals(
        "zero point 128 is outside the range of I8, -128 to 127",
        assertThrows(IllegalArgumentException.class, () -> Int8.ONE.subtractZeroPoint(128))
            .getMessage());
    assertThrows(IllegalArgumentException.class, () -> UInt4.ONE.subtractZeroPoint(-1));
  }

  @Test
  void staticConversionsReadAndWriteBits() {
    assertEquals(-2, Int4.toInt((byte) 0x7E));
    assertEquals(200, UInt8.toInt((byte) 200));
    assertEquals(-256f, Int9.toFloat((short) 0x100));
    assertEquals(0xF, Int4.of(-1).bits());
    assertEquals(-102, Int8.fromInt(410, WRAP));
    assertEquals(127, Int8.fromInt(410, SATURATE));
    assertThrows(IllegalArgumentException.class, () -> Int8.fromInt(410, NON_FINITE));
  }

  @Test
  void floatsRoundToEvenAndSaturate() {
    assertEquals(2, Int8.fromFloat(2.5f));
    assertEquals(-4, Int8.fromFloat(-3.5f));
    assertEquals(0, UInt8.fromFloat(-7));
    assertEquals(Integer.MAX_VALUE, Int32.fromFloat(Float.POSITIVE_INFINITY));
    assertThrows(ArithmeticException.class, () -> Int16.fromFloat(Float.NaN));
  }

  @Test
  void samplesCoverTheRange() {
    Random random = new Random(5);
    assertEquals(512, Stream.generate(() -> Int9.random(random)).limit(10_000).distinct().count());
  }
}
