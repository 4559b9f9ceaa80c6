package io.github.narrowcast.processor.check;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Profile;
import io.github.narrowcast.processor.Markdown;
import io.github.narrowcast.processor.Models;
import io.github.narrowcast.processor.model.Product;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The tables of {@code docs/dtypes.md} are those that the rules give. */
class DtypeTablesTest {
  private final Markdown page = Markdown.page("dtypes");

  @Test
  void storedTypes() {
    assertTable(
        "Stored types",
        List.of(DType.values()),
        type ->
            row(
                type,
                type.typeName(),
                type.bits(),
                type.isStorable() ? type.carrier() + "[]" : "none",
                number(type.min()),
                number(type.max()),
                type.hasNaN() ? "yes" : "no",
                type.hasInfinity() ? "yes" : "no"));
  }

  @Test
  void blockFormats() {
    assertTable(
        "Block formats",
        List.of(Format.values()),
        format -> row(format, format.blockLength(), format.blockBytes()));
  }

  @Test
  void staging() {
    assertTable(
        "Staging",
        TypeRules.where(type -> type != DType.E8M0),
        from -> row(from, stagings(Profile.GENERAL, from), stagings(Profile.NPU, from)));
  }

  @Test
  void pairing() {
    assertTable(
        "Pairing",
        TypeRules.where(TypeRules::hasArithmetic),
        a -> row(a, list(TypeRules.where(b -> TypeRules.pairs(a, b))), a.accumulator()));
  }

  @Test
  void places() {
    List<DType> zeroPoints =
        TypeRules.where(type -> type.isStorable() && TypeRules.takesZeroPoint(type));
    assertEquals(
        List.of(
            row("Output of a product", list(TypeRules.OUTPUTS)),
            row("Output with a scale", list(TypeRules.REQUANTIZED)),
            row("Scale", list(TypeRules.SCALES)),
            row("Bias", list(TypeRules.BIASES)),
            row("Operand with a zero point", list(zeroPoints)),
            row("Input of a product under Profile.NPU", list(TypeRules.NPU_INPUTS))),
        page.table("Where each type may stand"));
  }

  @Test
  void safeDepths() {
    List<String> pairs = new ArrayList<>();
    StringBuilder methods = new StringBuilder();
    List<DType> narrow = TypeRules.where(t -> t.isInteger() && !TypeRules.isWideInteger(t));
    for (DType a : narrow) {
      for (DType b : narrow) {
        if (TypeRules.pairs(a, b) && a.compareTo(b) >= 0) {
          methods.append(
              """
              @Contract("k,k") @Out(I32) int product%1$d(%2$s, %3$s, int k);
              @Distance("k,k") @Out(I32) int distance%1$d(%2$s, %3$s, int k);
              @Distance(value = "k,k", metric = COSINE) @Out(F32) float cosine%1$d(%2$s, %3$s, int k);
              """
                  .formatted(pairs.size(), input("a", a), input("b", b)));
          pairs.add(a + ", " + b);
        }
      }
    }
    List<Long> depths =
        Models.of(methods.toString()).stream().map(k -> ((Product) k).safeDepth()).toList();
    assertTable(
        "Safe depths",
        pairs,
        pair -> {
          int first = 3 * pairs.indexOf(pair);
          return row(pair, depths.get(first), depths.get(first + 1), depths.get(first + 2));
        });
  }

  private static String input(String name, DType staged) {
    return staged.isStorable()
        ? "@In(%s) byte[] %s".formatted(staged, name)
        : "@In(I%d) byte[] %2$s, @ZeroPoint(\"%2$s\") int %2$sZero"
            .formatted(staged.bits() - 1, name);
  }

  private <T> void assertTable(String heading, List<T> subjects, Function<T, String> row) {
    assertEquals(subjects.stream().map(row).toList(), page.table(heading));
  }

  private static String stagings(Profile profile, DType from) {
    return list(TypeRules.where(as -> as != from && TypeRules.stages(profile, from, as)));
  }

  private static String number(double value) {
    return value == (int) value ? "" + (int) value : String.format(Locale.ROOT, "%.2e", value);
  }

  private static String list(List<DType> types) {
    return types.isEmpty() ? "none" : String.join(", ", types.stream().map(DType::name).toList());
  }

  private static String row(Object... cells) {
    return Stream.of(cells).map(Object::toString).collect(Collectors.joining(" | ", "| ", " |"));
  }
}
