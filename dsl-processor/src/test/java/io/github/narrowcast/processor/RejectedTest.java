package io.github.narrowcast.processor;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.processor.report.Message;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * The specs in {@code rejected/} give exactly the errors that they list. In those files a caret
 * stands before each place with an error, and a comment for each follows: its tag, and a part of
 * its text. Anything more is an echo, and fails the test.
 */
class RejectedTest {
  static final List<String> FILES =
      List.of(
          "Interfaces",
          "Compact",
          "Signatures",
          "Shapes",
          "Types",
          "Outputs",
          "Sides",
          "Activations",
          "Conversions",
          "Packs");

  /** These need a compilation that is set up wrongly: see SetupTest and RoundsTest. */
  private static final Set<Message> NOT_ABOUT_A_SPEC =
      EnumSet.of(
          Message.OLD_SOURCE,
          Message.NO_VECTOR_FLAG,
          Message.NO_VECTOR_REQUIRES,
          Message.UNRESOLVED,
          Message.CANNOT_WRITE,
          Message.INTERNAL_ERROR,
          Message.COMPILED_KERNEL);

  private record Expected(String place, String tag, String fragment) {}

  private record Actual(String place, String text) {}

  private static final Map<String, List<Expected>> expected = new TreeMap<>();
  private static final Map<String, List<Actual>> actual = new TreeMap<>();

  @BeforeAll
  static void compile() {
    for (String file : FILES) {
      List<Expected> listed = new ArrayList<>();
      String source = parse(Sources.read("src/test/resources/rejected/" + file + ".txt"), listed);
      expected.put(file, listed);
      actual.put(
          file,
          Sources.check(source).errors().stream()
              .sorted(Comparator.comparingLong(Diagnostic::getPosition))
              .map(e -> new Actual(e.getLineNumber() + ":" + column(e), Sources.text(e)))
              .toList());
    }
  }

  @ParameterizedTest
  @FieldSource("FILES")
  void errorsHaveTheirPlaceAndText(String file) {
    List<Actual> unexpected = new ArrayList<>(actual.get(file));
    List<Expected> missing = new ArrayList<>();
    for (Expected error : expected.get(file)) {
      unexpected.stream()
          .filter(one -> one.place().equals(error.place()))
          .filter(
              one -> one.text().startsWith(error.tag()) && one.text().contains(error.fragment()))
          .findFirst()
          .ifPresentOrElse(unexpected::remove, () -> missing.add(error));
    }
    assertEquals(List.<Object>copyOf(missing), List.<Object>copyOf(unexpected));
  }

  @Test
  void everyMessageHasAnExample() {
    List<String> texts = actual.values().stream().flatMap(List::stream).map(Actual::text).toList();
    Set<Message> unseen =
        Stream.of(Message.values())
            .filter(message -> texts.stream().noneMatch(pattern(message).asMatchPredicate()))
            .collect(Collectors.toSet());
    assertEquals(NOT_ABOUT_A_SPEC, unseen);
  }

  private static Pattern pattern(Message message) {
    String literal = Pattern.quote("[" + message.tag() + "] " + message.template());
    return Pattern.compile(literal.replaceAll("%(\\d\\$)?s", "\\\\E.*\\\\Q"));
  }

  private static long column(Diagnostic<?> error) {
    return error.getColumnNumber() - (error.getLineNumber() == 1 ? Sources.IMPORTS.length() : 0);
  }

  /** Collects what a file expects, and returns it without its carets. */
  private static String parse(String file, List<Expected> listed) {
    List<String> places = new ArrayList<>();
    List<String> lines = new ArrayList<>();
    for (String line : file.lines().toList()) {
      StringBuilder code = new StringBuilder(line);
      if (line.strip().startsWith("// [")) {
        String[] parts = line.strip().split(" ", 3);
        listed.add(new Expected(places.removeFirst(), parts[1], parts[2]));
      } else {
        for (int at = code.indexOf("^"); at >= 0; at = code.indexOf("^")) {
          places.add((lines.size() + 1) + ":" + (at + 1));
          code.deleteCharAt(at);
        }
      }
      lines.add(code.toString());
    }
    assertEquals(List.of(), places, "carets without a comment");
    return String.join("\n", lines);
  }
}
