package io.github.narrowcast.consumers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.github.narrowcast.DType;
import io.github.narrowcast.dsl.Kernels;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every Java example of the manual compiles, or fails as the manual says. */
class ExamplesTest {
  private static final String REJECTED = "// Rejected: ";

  @TempDir Path folder;

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(Page.ROOT.resolve("docs"))) {
      return Stream.concat(Stream.of(Page.ROOT.resolve("README.md")), docs.sorted())
          .filter(path -> path.toString().endsWith(".md"))
          .filter(path -> !Page.read(path).blocks("java").isEmpty())
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void examplesCompileOrFailWithTheirTag(Path path) throws IOException {
    List<String> accepted = new ArrayList<>();
    for (String example : Page.read(path).blocks("java")) {
      if (example.startsWith(REJECTED)) {
        assertEquals(
            example.lines().limit(1).toList(),
            compile(List.of(example)).stream().map(e -> REJECTED + e.split(" ", 2)[0]).toList());
      } else {
        accepted.add(example);
      }
    }
    if (!accepted.isEmpty()) {
      assertEquals(List.of(), compile(accepted));
    }
  }

  @ParameterizedTest
  @MethodSource("pagesThatQuoteErrors")
  void quotedErrorsAreTheRealOnes(Path path) throws IOException {
    Page page = Page.read(path);
    List<String> real = new ArrayList<>();
    for (String example : page.find("```java\n(" + REJECTED + "[^`]*)```\\s*```text\n")) {
      real.addAll(compile(List.of(example)));
    }
    assertFalse(real.isEmpty());
    assertEquals(real, quotedErrors(page));
  }

  static Stream<Path> pagesThatQuoteErrors() throws IOException {
    return pages().stream().filter(path -> !quotedErrors(Page.read(path)).isEmpty());
  }

  @Test
  void theSetUpPageBuildsTheSpecOfTheReadme() {
    assertEquals(Page.README.block("java"), Page.SETUP.block("java"));
  }

  private static List<String> quotedErrors(Page page) {
    return page.find("```text\n(\\[\\w+] .*?)\n```").stream()
        .map(e -> e.replace('\n', ' '))
        .toList();
  }

  /** Compiles examples together, each in a file named after its first type. */
  private List<String> compile(List<String> examples) throws IOException {
    Path root = Files.createTempDirectory(folder, "examples");
    List<Path> files = new ArrayList<>();
    for (String example : examples) {
      String name =
          example.startsWith("module ")
              ? "module-info"
              : new Page(example)
                  .find("(?m)^(?:\\w+ )*(?:class|interface|record|enum) (\\w+)")
                  .getFirst();
      files.add(Files.writeString(root.resolve(name + ".java"), example));
    }
    if (!files.contains(root.resolve("module-info.java"))) {
      return Javac.compile(files, root.resolve("out"));
    }
    String modules =
        Javac.location(DType.class) + File.pathSeparator + Javac.location(Kernels.class);
    return Javac.compile(files, root.resolve("out"), "--module-path", modules);
  }
}
