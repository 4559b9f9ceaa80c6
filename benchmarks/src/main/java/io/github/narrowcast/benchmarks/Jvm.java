package io.github.narrowcast.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A JVM that runs contenders, under a name that says what for. */
record Jvm(String name, List<String> flags) {
  private static final List<String> COMMON_FLAGS =
      List.of(
          "--add-modules=jdk.incubator.vector",
          "--enable-native-access=ALL-UNNAMED",
          "--sun-misc-unsafe-memory-access=allow",
          "-Xmx4g");

  Jvm with(List<String> more) {
    return new Jvm(name, Stream.concat(flags.stream(), more.stream()).toList());
  }

  /** Starts {@code main} on this JVM's own class path. */
  Process start(Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(COMMON_FLAGS);
    command.addAll(flags);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    ProcessBuilder process = new ProcessBuilder(command).redirectErrorStream(true);
    // ONNX Runtime would upload usage data, and only this stops its first event too.
    process.environment().put("ORT_DISABLE_TELEMETRY", "1");
    try {
      return process.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
