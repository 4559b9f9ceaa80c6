package io.github.narrowcast.scalar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParseTest {
  private static final BigDecimal HAIR = new BigDecimal("1e-200");

  @ParameterizedTest
  @EnumSource
  void textBesideATieRoundsOnce(Grid grid) {
    for (int code = 0; code < grid.largest; code += grid.sign > 0xFF ? 37 : 1) {
      BigDecimal tie = new BigDecimal(grid.midpoint(code));
      assertEquals(code, grid.parser.apply(tie.subtract(HAIR).toString()).code());
      assertEquals(code + code % 2, grid.parser.apply(tie.toString()).code());
      assertEquals(grid.sign | (code + 1), grid.parser.apply("-" + tie.add(HAIR)).code());
    }
  }

  @ParameterizedTest
  @EnumSource
  void printedValuesParseBack(Grid grid) {
    for (int code = 0; code < 2 * grid.sign; code += grid.sign > 0xFF ? 8 : 1) {
      Scalar<?> value = Scalar.ofCode(grid.dtype, code);
      assertEquals(value, grid.parser.apply(value.toString()));
    }
  }

  @Test
  void printedPowersOfTwoParseBack() {
    for (int code = 0; code < 256; code++) {
      Float8E8M0 value = Float8E8M0.ofBits((byte) code);
      assertEquals(value, Float8E8M0.parse(value.toString()));
    }
  }

  @ParameterizedTest
  @EnumSource
  void textThatRoundsPastTheLargestValueIsRefused(Grid grid) {
    BigDecimal edge = new BigDecimal(grid.midpoint(grid.largest));
    assertEquals(grid.largest, grid.parser.apply(edge.subtract(HAIR).toString()).code());
    assertRefused("outside the range", () -> grid.parser.apply(edge.add(HAIR).toString()));
    assertRefused("outside the range", () -> grid.parser.apply("-1e999999999"));
    assertEquals(grid.sign, grid.parser.apply("-1e-999999999").code());
  }

  @Test
  void valuesThatATypeLacksAreRefused() {
    assertRefused("F8E4M3, -448.0 to 448.0", () -> Float8E4M3.parse("Infinity"));
    assertRefused("F4E2M1", () -> Float4E2M1.parse("NaN"));
    assertRefused("E8M0", () -> Float8E8M0.parse("0"));
    assertRefused("E8M0", () -> Float8E8M0.parse("-2"));
    assertRefused("F32", () -> Float32.parse("1e39"));
    assertRefused("9 is outside the range of I4, -8 to 7", () -> Int4.parse("9"));
    assertRefused("I5", () -> Int5.parse("16"));
    assertRefused("I9", () -> Int9.parse("-257"));
    assertRefused("U8", () -> UInt8.parse("-1"));
    assertRefused("I32", () -> Int32.parse("18446744073709551617"));
  }

  @Test
  void ordinarySpellingsWork() {
    assertEquals(0.1f, Float32.parse(" +.1\r\n").floatValue());
    assertEquals(1500, Float16.parse("1.5E3").floatValue());
    assertEquals(Float.NEGATIVE_INFINITY, BFloat16.parse("-inf").floatValue());
    assertTrue(Float8E4M3.parse("nan").isNaN());
    assertEquals(200, UInt8.parse(" +0200 ").intValue());
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "one", "1,5", "--1", "1e"})
  void malformedTextIsQuoted(String text) {
    assertRefused("\"" + text + "\" is not a decimal number", () -> BFloat16.parse(text));
    assertRefused("\"" + text + "\" is not an integer", () -> Int8.parse(text));
  }

  @Test
  void endlessDigitsAreRefused() {
    assertRefused("limit of 1000", () -> Float16.parse("0." + "3".repeat(1000)));
  }

  private static void assertRefused(String reason, Executable parse) {
    String message = assertThrows(NumberFormatException.class, parse).getMessage();
    assertTrue(message.contains(reason), message);
  }
}
