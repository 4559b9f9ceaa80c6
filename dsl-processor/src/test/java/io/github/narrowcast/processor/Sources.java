package io.github.narrowcast.processor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import com.google.testing.compile.JavaFileObjects;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.annotation.processing.Processor;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/** Runs the processor on sources in memory. */
public final class Sources {
  /** All that a spec may need, on one line so that line numbers are the spec's own. */
  public static final String IMPORTS =
      """
      import static io.github.narrowcast.DType.*;
      import static io.github.narrowcast.Format.*;
      import static io.github.narrowcast.Metric.*;
      import static io.github.narrowcast.Order.*;
      import static io.github.narrowcast.Overflow.*;
      import static io.github.narrowcast.Profile.*;
      import io.github.narrowcast.*;
      import io.github.narrowcast.dsl.*;
      import io.github.narrowcast.scalar.*;
      import java.lang.foreign.MemorySegment;
      """
          .replace('\n', ' ');

  static final String VECTOR_FLAG = "--add-modules=jdk.incubator.vector";
  static final String LINT = "-Xlint:all,-processing,-incubating";

  private Sources() {}

  /** A file in the unnamed package, with the usual imports. */
  public static JavaFileObject spec(String name, String body) {
    return JavaFileObjects.forSourceString(name, IMPORTS + body);
  }

  /** A compiler that stops after processing. */
  public static Compiler checker(Processor... processors) {
    return Compiler.javac()
        .withProcessors(processors)
        .withOptions(VECTOR_FLAG, "-proc:only", "-Xmaxerrs", "100000");
  }

  /** A compiler that also compiles what is generated, and allows no warning. */
  static Compiler strict() {
    return Compiler.javac()
        .withProcessors(new KernelProcessor())
        .withOptions(VECTOR_FLAG, LINT, "-Werror");
  }

  public static Compilation check(String body) {
    return checker(new KernelProcessor()).compile(spec("Spec", body));
  }

  /** The errors of each method, given one to a line, in an interface with the given annotation. */
  public static List<List<String>> errorsOfEach(String annotation, List<String> methods) {
    // The faulty last method keeps the others from being written, which would only take time.
    String body =
        annotation + " interface Spec {\n" + String.join("\n", methods) + "\nvoid last(); }";
    List<List<String>> errors = new ArrayList<>();
    Stream.<List<String>>generate(ArrayList::new).limit(methods.size() + 1L).forEach(errors::add);
    for (Diagnostic<?> error : check(body).errors()) {
      assertTrue(error.getLineNumber() > 1, text(error));
      errors.get((int) error.getLineNumber() - 2).add(text(error));
    }
    assertEquals("MissingOperation", tags(errors.removeLast()), () -> "unchecked: " + errors);
    return errors;
  }

  public static List<String> errors(Compilation compilation) {
    return compilation.errors().stream().map(Sources::text).toList();
  }

  static String text(Diagnostic<?> diagnostic) {
    return diagnostic.getMessage(Locale.ROOT);
  }

  /** The tags of some errors, joined by spaces; an error of javac's own is kept whole. */
  public static String tags(List<String> errors) {
    return String.join(
        " ", errors.stream().map(error -> error.replaceAll("(?s)^\\[(\\w+)] .*", "$1")).toList());
  }

  /** A file, by its path from the module's directory. */
  public static String read(String path) {
    try {
      return Files.readString(Path.of(path), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
