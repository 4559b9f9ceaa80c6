package io.github.narrowcast.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandLineTest {
  @Test
  void aMistakeIsOneLineAndAFailingStatus(@TempDir Path folder)
      throws IOException, InterruptedException {
    Path absent = folder.resolve("it's not here.gguf");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Formats.class.getName(),
                absent.toString())
            .redirectErrorStream(true)
            .start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    // The JVM announces JAVA_TOOL_OPTIONS and the like where they are set.
    assertEquals(
        List.of("error: " + absent + ": no such file"),
        printed.lines().filter(line -> !line.contains("Picked up")).toList());
    assertEquals(2, process.waitFor());
  }
}
