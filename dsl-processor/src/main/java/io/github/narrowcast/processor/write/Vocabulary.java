package io.github.narrowcast.processor.write;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.TypeName;
import io.github.narrowcast.DType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The types and constants that generated loops mention. It turns their bare names into JavaPoet
 * references, so that they are imported, or qualified where a name of the user's hides them.
 */
final class Vocabulary {
  static final String SPI = "io.github.narrowcast.spi";

  private static final String VECTOR = "jdk.incubator.vector";
  private static final Pattern WORD = Pattern.compile("(?<![\\w.])[A-Z]\\w*");
  private static final Map<String, ClassName> TYPES = types();
  private static final Map<String, ClassName> CONSTANTS = constants();
  private static final Map<String, TypeName> PRIMITIVES =
      Map.of(
          "void", TypeName.VOID,
          "boolean", TypeName.BOOLEAN,
          "byte", TypeName.BYTE,
          "short", TypeName.SHORT,
          "int", TypeName.INT,
          "long", TypeName.LONG,
          "float", TypeName.FLOAT);

  private final Set<String> used = new TreeSet<>();

  private static Map<String, ClassName> types() {
    Map<String, ClassName> types = new HashMap<>();
    declare(types, "java.lang", "Object Float Integer Math IllegalArgumentException");
    declare(types, "java.lang.foreign", "MemorySegment");
    declare(types, "io.github.narrowcast", "DType Format Metric Overflow");
    declare(types, VECTOR, "ByteVector ShortVector IntVector FloatVector");
    declare(
        types,
        SPI,
        "Spi Lanes Folds Direct Headers Layouts Role Trait Kernel Call Convert Rescale"
            + " Unpack RowLoop RowJob ColumnLoop Epilogue BlockDots");
    for (DType dtype : DType.values()) {
      declare(types, "io.github.narrowcast.scalar", dtype.typeName());
    }
    return Map.copyOf(types);
  }

  private static void declare(Map<String, ClassName> types, String packageName, String names) {
    for (String name : names.split(" ", -1)) {
      types.put(name, ClassName.get(packageName, name));
    }
  }

  private static Map<String, ClassName> constants() {
    Map<ClassName, String> owners =
        Map.of(
            ClassName.get("java.nio", "ByteOrder"),
            "LITTLE_ENDIAN",
            ClassName.get(VECTOR, "VectorOperators"),
            "ADD ASHR LSHL LSHR OR XOR GE GT LE LT NE B2I S2I I2B I2S S2B I2F F2I",
            ClassName.get(SPI, "Lanes"),
            "LANES FLOATS INTS SHORTS BYTES LANE_SHORTS LANE_BYTES GROUP_BYTES"
                + " GROUP_SHORTS GROUP_FLOATS",
            ClassName.get(SPI, "Exact"),
            "FLOAT_VECTOR INT_VECTOR LANE_SHORT_VECTOR LANE_BYTE_VECTOR"
                + " GROUP_BYTE_VECTOR BYTES_8 BYTES_16 FLOATS_4",
            ClassName.get(SPI, "Swaps"),
            "SWAP_1 SWAP_2 SWAP_4 SWAP_8",
            ClassName.get(SPI, "Shuffles"),
            "NIBBLE_WORDS NIBBLE_SHIFTS DOUBLED_F4"
                + " F4_VALUES F4_MORE PAST_8 EVENS ODDS BYTE_SHIFTS PAST_4");
    Map<String, ClassName> constants = new HashMap<>();
    owners.forEach((owner, names) ->
        List.of(names.split(" ", -1)).forEach(name -> constants.put(name, owner)));
    return Map.copyOf(constants);
  }

  /** The names that a parameter must not have, or it would hide a type or a package. */
  static Set<String> reserved() {
    Set<String> names = new TreeSet<>(TYPES.keySet());
    names.addAll(List.of("io", "java", "jdk"));
    return names;
  }

  static ClassName name(String simpleName) {
    return Objects.requireNonNull(TYPES.get(simpleName), simpleName);
  }

  static TypeName type(String text) {
    if (text.endsWith("[]")) {
      return ArrayTypeName.of(type(text.substring(0, text.length() - 2)));
    }
    TypeName primitive = PRIMITIVES.get(text);
    return primitive == null ? name(text) : primitive;
  }

  CodeBlock resolve(String text) {
    List<ClassName> arguments = new ArrayList<>();
    String format =
        WORD.matcher(text)
            .replaceAll(match -> {
              String word = match.group();
              ClassName owner = CONSTANTS.get(word);
              ClassName type = owner == null ? TYPES.get(word) : owner;
              if (type == null) {
                return word;
              }
              arguments.add(type);
              if (owner != null) {
                used.add(word);
              }
              return Matcher.quoteReplacement(owner == null ? "$T" : "$T." + word);
            });
    return CodeBlock.of(format, arguments.toArray());
  }

  /** Imports the constants that were used, but for those that a field of the user's would hide. */
  void addImports(JavaFile.Builder file, Set<String> hidden) {
    CONSTANTS.forEach((name, owner) -> {
      if (used.contains(name) && !hidden.contains(name)) {
        file.addStaticImport(owner, name);
      }
    });
  }
}
