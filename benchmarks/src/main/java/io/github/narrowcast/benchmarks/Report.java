package io.github.narrowcast.benchmarks;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All that a run found.
 *
 * @param paths what {@code Narrowcast.describe()} says in each configuration
 * @param limits the probes of the machine, for each JVM that ran them
 */
record Report(
    String cpu,
    String jdk,
    Mode mode,
    long seed,
    double quantile,
    boolean dirtied,
    Map<String, String> paths,
    Map<String, List<Measurement>> limits,
    List<Verdict> targets,
    List<Summary.Finding> findings,
    List<Row> rows,
    List<Heat.Failure> failures) {

  /** Whether all our kernels ran and were right. A peer that is not is only left out. */
  @JsonIgnore
  boolean isSound() {
    return failures.stream().noneMatch(failure -> failure.engine() == Engine.NARROWCAST);
  }

  void write(Path directory) throws IOException {
    Files.createDirectories(directory);
    Wire.JSON
        .writerWithDefaultPrettyPrinter()
        .writeValue(directory.resolve("report.json").toFile(), this);
    Files.writeString(directory.resolve("report.md"), Markdown.of(this));
    Charts.write(this, directory);
  }

  static String thisCpu() throws IOException {
    Path info = Path.of("/proc/cpuinfo");
    List<String> lines = Files.exists(info) ? Files.readAllLines(info) : List.of();
    String model = field(lines, "model name").orElse(System.getProperty("os.arch"));
    String family = field(lines, "cpu family").map(number -> ", family " + number).orElse("");
    String number = field(lines, "model").map(value -> " model " + value).orElse("");
    return model + family + number + ", " + Runtime.getRuntime().availableProcessors() + " cores";
  }

  private static Optional<String> field(List<String> lines, String name) {
    return lines.stream()
        .filter(line -> line.matches(name + "\\s*:.*"))
        .map(line -> line.substring(line.indexOf(':') + 1).strip())
        .findFirst();
  }

  static String thisJdk() {
    return System.getProperty("java.vm.vendor") + " " + Runtime.version();
  }
}
