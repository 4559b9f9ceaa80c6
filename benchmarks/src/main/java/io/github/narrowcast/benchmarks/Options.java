package io.github.narrowcast.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line. Workers are given the same one. */
@Command(
    name = "benchmarks",
    description = "Times Narrowcast beside its peers and the limits of the machine.",
    sortOptions = false)
final class Options {
  @Parameters(arity = "0..1", description = "targets, quick (the default) or full")
  Mode mode = Mode.QUICK;

  @Option(
      names = {"-f", "--filter"},
      paramLabel = "<regex>",
      description = "only cases with a match in their name")
  Pattern filter = Pattern.compile("");

  @Option(
      names = {"-c", "--config"},
      split = ",",
      paramLabel = "<name>",
      description = "run the cases in these: ${COMPLETION-CANDIDATES}")
  List<Configuration> configurations = new ArrayList<>();

  @Option(
      names = "--shape",
      split = ",",
      paramLabel = "<MxNxK>",
      description = "every product at these shapes, in place of the usual cases")
  List<Shape> shapes = new ArrayList<>();

  @Option(names = "--seed", description = "the seed of the drawn shapes; fresh by default")
  long seed = new SplittableRandom().nextLong(1_000_000);

  @Option(
      names = "--skip",
      split = ",",
      paramLabel = "<engine>",
      description = "leave out: narrowcast, java (peers), native (peers), machine (limits)")
  List<Engine> skipped = new ArrayList<>();

  @Option(
      names = "--quantile",
      paramLabel = "<0..1>",
      description = "which sample gives the time, from the fastest; by default 0.25")
  void quantile(double value) {
    if (!(value >= 0 && value <= 1)) {
      throw new IllegalArgumentException(value + " is not between 0 and 1");
    }
    quantile = value;
  }

  double quantile = 0.25;

  @Option(names = "--check", description = "check results and time nothing")
  boolean checkOnly;

  @Option(names = "--list", description = "print the cases and run nothing")
  boolean listOnly;

  @Option(names = "--clean", description = "do not dirty the JVMs that run Narrowcast")
  boolean clean;

  @Option(
      names = "--jvm",
      paramLabel = "<flag>",
      description = "one more flag for the JVMs that run Narrowcast")
  List<String> jvmFlags = new ArrayList<>();

  @Option(
      names = "--out",
      paramLabel = "<directory>",
      description = "where the report goes; by default ${DEFAULT-VALUE}")
  Path out = Path.of("benchmarks", "target", "report");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "print this")
  boolean help;

  /** A parser that fills these options. */
  CommandLine parser() {
    return new CommandLine(this)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true)
        .registerConverter(Shape.class, Shape::parse);
  }

  boolean selects(String name) {
    return filter.matcher(name).find();
  }

  /** Whether the configuration may run at all. */
  boolean allows(Configuration configuration) {
    return configuration.isAvailable()
        && (configurations.isEmpty() || configurations.contains(configuration));
  }

  /** Where a case runs. Naming configurations gives them the whole of the mode's sweep. */
  List<Configuration> configurations(Catalog.Entry entry) {
    boolean everywhere =
        !configurations.isEmpty() && mode != Mode.TARGETS && entry.runsIn(mode, Configuration.X86);
    return Arrays.stream(Configuration.values())
        .filter(configuration ->
            allows(configuration) && (everywhere || entry.runsIn(mode, configuration)))
        .toList();
  }

  Jvm jvm(Configuration configuration, Engine engine) {
    return configuration.jvm(engine).with(engine == Engine.NARROWCAST ? jvmFlags : List.of());
  }
}
