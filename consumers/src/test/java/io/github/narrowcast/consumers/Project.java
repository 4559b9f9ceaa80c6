package io.github.narrowcast.consumers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A user's folder with the program of the set-up page, and a shell in it. */
final class Project {
  static final String SPEC = "src/main/java/demo/Linear.java";
  static final String MAIN = "src/main/java/demo/Main.java";

  /** Its {@code .m2/repository} holds the jars under test. */
  static final Path HOME = Path.of(System.getProperty("consumer.home"));

  private final Path root;
  private Path jdk = Path.of(System.getProperty("java.home"));

  Project(Path root) throws IOException {
    this.root = root;
    write(SPEC, Page.README.block("java"));
    write(MAIN, Page.SETUP.section("The program").blocks("java").getLast());
  }

  Path path(String file) {
    return root.resolve(file);
  }

  void write(String file, String text) throws IOException {
    Files.createDirectories(path(file).getParent());
    Files.writeString(path(file), text);
  }

  void replace(String file, String text, String replacement) throws IOException {
    String before = Files.readString(path(file));
    assertContains(text, before);
    write(file, before.replace(text, replacement));
  }

  /** Runs later commands on a JDK that is too old, or skips the test if none is named. */
  void useOldJdk() {
    String home = System.getenv("JAVA17_HOME");
    assumeTrue(home != null, "JAVA17_HOME is not set");
    jdk = Path.of(home);
  }

  /** What a script that must succeed prints. */
  String run(String script) throws IOException, InterruptedException {
    Result result = execute(script);
    assertEquals(0, result.status(), result.output());
    return result.output();
  }

  /** What a script that must fail prints. */
  String runFailing(String script) throws IOException, InterruptedException {
    Result result = execute(script);
    assertNotEquals(0, result.status(), result.output());
    return result.output();
  }

  private record Result(int status, String output) {}

  private Result execute(String script) throws IOException, InterruptedException {
    Path log = Files.createTempFile(root, "output", ".log");
    ProcessBuilder shell = new ProcessBuilder("bash", "-ec", script).directory(root.toFile());
    Map<String, String> variables = shell.environment();
    String maven = System.getProperty("outer.maven");
    variables.put(
        "PATH",
        String.join(File.pathSeparator, jdk + "/bin", maven + "/bin", variables.get("PATH")));
    variables.put("JAVA_HOME", jdk.toString());
    variables.put("HOME", HOME.toString());
    variables.put("GRADLE_USER_HOME", path(".gradle-home").toString());
    variables.put(
        "OUTER_REPOSITORY", Path.of(System.getProperty("outer.repository")).toUri().toString());
    variables.put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    variables
        .keySet()
        .removeAll(
            List.of(
                "JDK_JAVA_OPTIONS", "MAVEN_ARGS", "MAVEN_CMD_LINE_ARGS", "MAVEN_PROJECTBASEDIR"));
    Process process = shell.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    if (!process.waitFor(Duration.ofMinutes(5))) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
      fail(script + " hangs after printing:\n" + Files.readString(log));
    }
    return new Result(process.exitValue(), Files.readString(log));
  }

  /** The program printed 1 + 2 + 200 and 3 - 4 - 200, and had the Vector API. */
  static void assertRan(String output) {
    assertContains("[203, -201]", output);
    assertLacks("the Vector API is missing", output);
  }

  /** The output has a symptom that the set-up page explains. */
  static void assertExplained(String symptom, String output) {
    assertContains(symptom, output);
    assertContains("| `" + symptom + "` |", Page.SETUP.section("When it goes wrong").text());
  }

  static void assertContains(String part, String text) {
    assertTrue(text.contains(part), () -> "no \"" + part + "\" in:\n" + text);
  }

  static void assertLacks(String part, String text) {
    assertFalse(text.contains(part), () -> "\"" + part + "\" in:\n" + text);
  }
}
