package io.github.narrowcast.processor;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.JavaFileObjects;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/**
 * Shows how generated code reads, so that a change to it is reviewed. After a deliberate one, run
 * this test with {@code -Dgolden.update=true} and read the difference.
 */
class GoldenTest {
  private static final Path FOLDER = Path.of("src/test/resources/golden");

  @Test
  void generatedCodeIsAsReviewed() throws IOException {
    String spec = Files.readString(FOLDER.resolve("Linear.java"));
    Compilation compilation =
        Sources.checker(new KernelProcessor())
            .compile(JavaFileObjects.forSourceString("example.Linear", spec));
    String generated =
        compilation
            .generatedSourceFile("example.LinearImpl")
            .orElseThrow()
            .getCharContent(false)
            .toString();
    Path golden = FOLDER.resolve("LinearImpl.java");
    if (Boolean.getBoolean("golden.update")) {
      Files.writeString(golden, generated);
    }
    assertEquals(Files.readString(golden), generated, "to accept it, use -Dgolden.update=true");
  }
}
