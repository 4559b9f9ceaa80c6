package io.github.narrowcast.conformance.differential;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.E8M0;
import static io.github.narrowcast.DType.F16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.F4E2M1;
import static io.github.narrowcast.DType.F8E4M3;
import static io.github.narrowcast.DType.F8E5M2;
import static io.github.narrowcast.DType.I16;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I4;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U4;
import static io.github.narrowcast.DType.U8;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import io.github.narrowcast.conformance.reference.Numbers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The dtype rules as the manual states them, worked out without the processor. */
final class Types {
  static final List<DType> STORABLE =
      List.of(I4, U4, I8, U8, I16, I32, F4E2M1, F8E4M3, F8E5M2, E8M0, BF16, F16, F32);
  static final List<DType> WIDE_FLOATS = List.of(F32, F32, BF16, F16);
  static final List<DType> REALS = List.of(F32, F32, F32, BF16, BF16, F16, F16, F8E4M3, F8E5M2);
  static final List<DType> QUANTIZED = List.of(I8, I8, U8, U8, I4, U4, I16, F8E4M3, F8E5M2, F4E2M1);
  static final List<DType> SCALES = List.of(F32, F32, F16, BF16, F8E4M3, E8M0);

  private static final Map<List<DType>, Boolean> EXACT = new HashMap<>();

  private Types() {}

  static boolean takesZeroPoint(DType type) {
    return type.isInteger() && type.bits() <= 8;
  }

  /** Whether every value of one type survives being stored in another. */
  static boolean isExact(DType from, DType to) {
    if (from == to || from.bits() == 32) {
      return from == to;
    }
    return EXACT.computeIfAbsent(List.of(from, to), _ -> holdsEveryCode(from, to));
  }

  private static boolean holdsEveryCode(DType from, DType to) {
    return holds(
        to, IntStream.range(0, 1 << from.bits()).mapToDouble(c -> Numbers.decode(from, c)));
  }

  /** Whether every difference of two values of an integer type is a value of another type. */
  static boolean differenceIsExact(DType from, DType to) {
    int span = (1 << from.bits()) - 1;
    return holds(to, IntStream.rangeClosed(-span, span).asDoubleStream());
  }

  private static boolean holds(DType type, DoubleStream values) {
    return values.allMatch(
        v -> Double.isNaN(v) ? Numbers.holdsNaN(type) : Numbers.round(type, v, null) == v);
  }

  /** A mode for narrowing to a float type: null for the default. */
  static Overflow floatOverflow(DType type, Dice dice) {
    if (type == F32 || type == E8M0 || dice.percent(50)) {
      return null;
    }
    return type == F4E2M1 || dice.nextBoolean() ? Overflow.SATURATE : Overflow.NON_FINITE;
  }
}
