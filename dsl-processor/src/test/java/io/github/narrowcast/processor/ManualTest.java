package io.github.narrowcast.processor;

import static com.google.testing.compile.CompilationSubject.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.google.testing.compile.JavaFileObjects;
import io.github.narrowcast.processor.report.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.JavaFileObject;
import org.junit.jupiter.api.Test;

/** The pages about the language say what the processor does. */
class ManualTest {
  private static final String REJECTED = "// Rejected: ";

  private final Markdown diagnostics = Markdown.page("diagnostics");
  private final Markdown language = Markdown.page("language");

  @Test
  void everyTagHasOneEntry() {
    assertEquals(
        Stream.of(Message.values()).map(Message::tag).distinct().sorted().toList(),
        diagnostics.matches("(?m)^\\| `\\[(\\w+)]` \\|").stream().sorted().toList());
  }

  @Test
  void theQuotedErrorIsTheRealOne() {
    assertEquals(
        diagnostics.blocks("text").stream().map(String::strip).toList(),
        errors(diagnostics.blocks("java").getFirst()));
  }

  @Test
  void rejectedExamplesHaveTheirTag() {
    List<String> rejected =
        Stream.of(diagnostics, language)
            .flatMap(page -> page.blocks("java").stream())
            .filter(block -> block.startsWith(REJECTED))
            .toList();
    assertFalse(rejected.isEmpty());
    for (String example : rejected) {
      String tags = Sources.tags(errors(example));
      assertEquals(example.lines().findFirst().orElseThrow(), REJECTED + "[" + tags + "]");
    }
  }

  @Test
  void otherExamplesCompile() {
    List<JavaFileObject> files = new ArrayList<>();
    for (String example : language.blocks("java")) {
      if (!example.startsWith(REJECTED)) {
        String name = new Markdown(example).matches("interface (\\w+)").getFirst();
        files.add(JavaFileObjects.forSourceString(name, example));
      }
    }
    assertFalse(files.isEmpty());
    assertThat(Sources.strict().compile(files)).succeededWithoutWarnings();
  }

  private static List<String> errors(String example) {
    JavaFileObject file = JavaFileObjects.forSourceString("Example", example);
    return Sources.errors(Sources.checker(new KernelProcessor()).compile(file));
  }
}
