package io.github.narrowcast.scalar;

import static io.github.narrowcast.Overflow.NON_FINITE;
import static io.github.narrowcast.Overflow.SATURATE;
import static io.github.narrowcast.Overflow.WRAP;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class FloatConversionTest {
  @ParameterizedTest
  @EnumSource
  void everyCodeDecodes(Grid grid) {
    for (int code = 0; code < grid.sign; code++) {
      boolean infinite = code == grid.largest + 1 && grid != Grid.F8E4M3;
      float expected =
          code <= grid.largest
              ? (float) grid.magnitude(code)
              : infinite ? Float.POSITIVE_INFINITY : Float.NaN;
      assertEquals(expected, Codes.toFloat(grid.dtype, code));
      assertEquals(-expected, Codes.toFloat(grid.dtype, grid.sign | code));
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyBoundaryRoundsToNearestEven(Grid grid) {
    for (int code = 0; code <= grid.largest; code++) {
      float tie = (float) grid.midpoint(code);
      assertRounds(grid, (float) grid.magnitude(code), code);
      assertRounds(grid, Math.nextDown(tie), code);
      assertRounds(grid, tie, code + code % 2);
      assertRounds(grid, Math.nextUp(tie), code + 1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void floatsOfEverySizeRoundToTheNearestCode(Grid grid) {
    Random random = new Random(1);
    for (int i = 0; i < 5000; i++) {
      float value = Float.intBitsToFloat(random.nextInt(0x7F80_0000));
      assertRounds(grid, value, grid.nearest(new BigDecimal(value)));
    }
  }

  private static void assertRounds(Grid grid, float magnitude, int code) {
    int saturated = Math.min(code, grid.largest);
    assertCode(grid, magnitude, SATURATE, saturated);
    assertCode(grid, magnitude, null, grid.sign > 0xFF ? code : saturated);
    if (grid != Grid.F4E2M1) {
      assertCode(grid, magnitude, NON_FINITE, code);
    }
  }

  private static void assertCode(Grid grid, float magnitude, Overflow mode, int code) {
    assertEquals(code, Codes.fromFloat(grid.dtype, magnitude, mode), () -> magnitude + " " + mode);
    assertEquals(grid.sign | code, Codes.fromFloat(grid.dtype, -magnitude, mode));
  }

  @ParameterizedTest
  @CsvSource({
    "F16, 2049, , 0x6800",
    "F16, 0x0.Cp-24, , 0x0001",
    "F16, 0x1.Cp-24, , 0x0002",
    "F16, 65519.996, , 0x7BFF",
    "F16, 65520, , 0x7C00",
    "F16, Infinity, SATURATE, 0x7BFF",
    "BF16, 0x1p-149, , 0x0000",
    "BF16, 1.0078125, , 0x3F81",
    "BF16, 0x1p-14, , 0x3880",
    "BF16, 100.25, , 0x42C8",
    "BF16, 257, , 0x4380",
    "BF16, 0x1.FFp127, , 0x7F80",
    "BF16, -Infinity, SATURATE, 0xFF7F",
    "F8E4M3, 1, , 0x38",
    "F8E4M3, 288, , 0x79",
    "F8E4M3, 460, , 0x7E",
    "F8E4M3, 700, , 0x7E",
    "F8E4M3, 460, NON_FINITE, 0x7E",
    "F8E4M3, 480, NON_FINITE, 0x7F",
    "F8E4M3, -700, NON_FINITE, 0xFF",
    "F8E4M3, Infinity, , 0x7F",
    "F8E4M3, -Infinity, , 0xFF",
    "F8E4M3, Infinity, SATURATE, 0x7E",
    "F8E5M2, Infinity, , 0x7C",
    "F8E5M2, Infinity, SATURATE, 0x7B",
    "F8E5M2, 61440, , 0x7B",
    "F8E5M2, 61440, NON_FINITE, 0x7C",
    "F8E5M2, 1.125, , 0x3C",
    "F8E5M2, 0x1p-17, , 0x00",
    "F8E5M2, 0x3.Cp-16, , 0x04",
    "F4E2M1, 0.75, , 0x2",
    "F4E2M1, 1.25, , 0x2",
    "F4E2M1, 1.75, , 0x4",
    "F4E2M1, -2.5, , 0xC",
    "F4E2M1, 3.5, , 0x6",
    "F4E2M1, 33554444, , 0x7",
    "F4E2M1, 1e9, , 0x7",
    "F4E2M1, -Infinity, , 0xF",
    "F4E2M1, -0.0, , 0x8",
    "F4E2M1, -0.1, , 0x8",
    "E8M0, 1.25, , 0x7F",
    "E8M0, 1.5, , 0x80",
    "E8M0, 0x1p-149, , 0x00",
    "E8M0, 0x1p-127, , 0x00",
    "E8M0, 0x1.1p-127, , 0x01",
    "E8M0, 0x1.7p127, , 0xFE",
    "E8M0, 0x1.8p127, , 0xFF",
    "E8M0, 0, , 0xFF",
    "E8M0, -1, , 0xFF",
    "E8M0, Infinity, , 0xFF",
    "E8M0, Infinity, SATURATE, 0xFE",
    "E8M0, 0, SATURATE, 0x00",
    "F32, Infinity, SATURATE, 0x7F7FFFFF",
  })
  void knownHardCases(DType dtype, float value, Overflow mode, int code) {
    assertEquals(code, Codes.fromFloat(dtype, value, mode));
  }

  @Test
  void eachClassHonoursTheMode() {
    float infinity = Float.POSITIVE_INFINITY;
    assertEquals(6, Float4E2M1.of(infinity, SATURATE).floatValue());
    assertEquals(448, Float8E4M3.of(infinity, SATURATE).floatValue());
    assertEquals(57344, Float8E5M2.of(infinity, SATURATE).floatValue());
    assertEquals(0x1p127f, Float8E8M0.of(infinity, SATURATE).floatValue());
    assertEquals(0x1.FEp127f, BFloat16.of(infinity, SATURATE).floatValue());
    assertEquals(65504, Float16.of(infinity, SATURATE).floatValue());
    assertEquals(Float.MAX_VALUE, Float32.of(infinity, SATURATE).floatValue());
    assertEquals(infinity, Float16.of(1e6f, NON_FINITE).floatValue());
    assertThrows(IllegalArgumentException.class, () -> BFloat16.of(1, WRAP));
    assertThrows(IllegalArgumentException.class, () -> Float4E2M1.of(1, NON_FINITE));
  }

  @ParameterizedTest
  @EnumSource(names = {"F8E4M3", "F8E5M2", "E8M0", "BF16", "F16", "F32"})
  void everyNanStaysNan(DType dtype) {
    for (int bits : new int[] {0x7F80_0001, 0x7FC0_0000, 0xFF80_0100, 0x7FFF_FFFF, -1}) {
      float nan = Float.intBitsToFloat(bits);
      for (Overflow mode : new Overflow[] {null, SATURATE, NON_FINITE}) {
        assertEquals(Float.NaN, Codes.toFloat(dtype, Codes.fromFloat(dtype, nan, mode)));
      }
    }
  }

  @Test
  void fourBitsRefuseNan() {
    assertThrows(ArithmeticException.class, () -> Float4E2M1.fromFloat(Float.NaN));
  }

  @Test
  void powersOfTwoDecodeAndRoundDown() {
    for (int code = 0; code < 255; code++) {
      float power = Math.scalb(1f, code - 127);
      assertEquals(power, Float8E8M0.toFloat((byte) code));
      assertEquals((byte) code, Float8E8M0.fromFloat(power));
      assertEquals((byte) code, Float8E8M0.floor(power));
      assertEquals((byte) code, Float8E8M0.floor(-Math.nextDown(2 * power)));
    }
    assertEquals(0, Float8E8M0.floor(0));
    assertEquals(Float.NaN, Float8E8M0.toFloat(Float8E8M0.floor(Float.POSITIVE_INFINITY)));
  }

  @Test
  void bfloat16TruncatesAndPairs() {
    assertEquals((short) 0xBF80, BFloat16.truncate(Float.intBitsToFloat(0xBF80_FFFF)));
    assertTrue(BFloat16.ofBits(BFloat16.truncate(Float.intBitsToFloat(0x7F80_0001))).isNaN());
    assertEquals(0x4380_BF80, BFloat16.fromFloatPair(-1, 257));
  }

  @Test
  void tableLookupsKeepEveryValue() {
    for (int code = 0; code < 256; code++) {
      Float4E2M1 nibble = Float4E2M1.ofBits((byte) code);
      assertEquals(nibble.floatValue(), nibble.toFloat8E4M3().floatValue());
      Float8E4M3 octet = Float8E4M3.ofBits((byte) code);
      assertEquals(octet.floatValue(), octet.toBFloat16().floatValue());
    }
  }

  @Test
  void integersRoundOnce() {
    for (int shift = 9; shift < 63; shift++) {
      long tie = (1L << shift) + (1L << (shift - 8));
      for (long value :
          new long[] {tie - 1, tie, tie + 1, -tie - 1, Long.MIN_VALUE, Long.MAX_VALUE}) {
        assertEquals(
            Grid.BF16.round(BigDecimal.valueOf(value)),
            Codes.toFloat(DType.BF16, Codes.fromLong(DType.BF16, value, null)));
      }
    }
    assertEquals(0x4B80_0000, Codes.fromLong(DType.F32, (1 << 24) + 1, null));
  }
}
