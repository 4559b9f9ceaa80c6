package io.github.narrowcast.processor.check;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.E8M0;
import static io.github.narrowcast.DType.F16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.F4E2M1;
import static io.github.narrowcast.DType.F8E4M3;
import static io.github.narrowcast.DType.F8E5M2;
import static io.github.narrowcast.DType.I4;
import static io.github.narrowcast.DType.I5;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.I9;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Profile;
import io.github.narrowcast.Storage;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Which types may stand where, derived from the dtype table. */
final class TypeRules {
  static final List<DType> SCALES = List.of(F32, F16, BF16, F8E4M3, E8M0);
  static final List<DType> NPU_INPUTS = List.of(I4, I8, F4E2M1, F8E4M3, F8E5M2, BF16);

  /** The floats that can be summed; a dequantization writes them. */
  static final List<DType> REALS = where(type -> !type.isInteger() && hasArithmetic(type));

  static final List<DType> BIASES = where(type -> type == DType.I32 || REALS.contains(type));

  /** What a product can write. */
  static final List<DType> OUTPUTS = where(type -> type.isStorable() && type != E8M0);

  /** What an output with a scale can be. */
  static final List<DType> REQUANTIZED =
      where(type -> OUTPUTS.contains(type) && (type.isInteger() || type.bits() <= 8));

  /** What a quantization reads. */
  static final List<DType> UNQUANTIZED = where(type -> OUTPUTS.contains(type) && !type.isInteger());

  /** What a quantization writes. */
  static final List<Storage> QUANTIZED =
      Stream.<Storage>concat(
              REQUANTIZED.stream().filter(type -> type != DType.I32),
              Stream.of(Format.Q8_0, Format.Q4_0))
          .toList();

  /** What {@code quantize = Q8_0} reads. */
  static final List<DType> ACTIVATIONS = where(type -> REALS.contains(type) && type.bits() >= 16);

  private TypeRules() {}

  static List<DType> where(Predicate<DType> test) {
    return Stream.of(DType.values()).filter(test).toList();
  }

  static boolean hasArithmetic(DType type) {
    return type != F4E2M1 && type != E8M0;
  }

  static boolean takesZeroPoint(Storage storage) {
    return storage instanceof DType type && type.isInteger() && type.bits() <= 8;
  }

  /** Whether {@code as} may turn values of one type into the other. */
  static boolean stages(Profile profile, DType from, DType as) {
    boolean lookup = (from == F4E2M1 && as == F8E4M3) || (from == F8E4M3 && as == BF16);
    return as.isStorable()
        && hasArithmetic(as)
        && from.isExactIn(as)
        && (profile == Profile.GENERAL || from == as || lookup);
  }

  /** Whether two staged types can be multiplied. */
  static boolean pairs(DType a, DType b) {
    return hasArithmetic(a) && family(a) == family(b);
  }

  /** Whether a single term of this staged type can come near the end of an I32. */
  static boolean isWideInteger(DType type) {
    return type.isInteger() && type.bits() > I9.bits();
  }

  /** The widest of the types that pair with this one. */
  private static DType family(DType type) {
    if (!type.isInteger() || isWideInteger(type)) {
      return type;
    }
    return type.bits() <= I5.bits() ? I5 : I9;
  }
}
