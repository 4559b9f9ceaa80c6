package io.github.narrowcast.consumers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** The compiler of this JVM, with the processor and every lint check. */
final class Javac {
  private Javac() {}

  /** Compiles files into {@code out}, and returns the errors and warnings. */
  static List<String> compile(List<Path> sources, Path out, String... options) throws IOException {
    List<String> all = new ArrayList<>(List.of(options));
    all.addAll(List.of("-proc:full", "-d", Files.createDirectories(out).toString()));
    all.addAll(
        List.of("--add-modules=jdk.incubator.vector", "-Xlint:all,-processing,-incubating,-path"));
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> messages = new DiagnosticCollector<>();
    try (StandardJavaFileManager files = compiler.getStandardFileManager(messages, null, UTF_8)) {
      compiler
          .getTask(null, files, messages, all, null, files.getJavaFileObjectsFromPaths(sources))
          .call();
    }
    return messages.getDiagnostics().stream().map(m -> m.getMessage(Locale.ROOT)).toList();
  }

  /** The jar or directory that a class comes from. */
  static Path location(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }
}
