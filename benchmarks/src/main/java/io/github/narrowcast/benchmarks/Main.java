package io.github.narrowcast.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;

/** Runs the benchmarks and writes their report. {@code --help} lists the options. */
public final class Main {
  private static final int WRONG_RESULT = 1;
  private static final int BAD_ARGUMENTS = 2;

  private Main() {}

  /**
   * Exits with a failure if one of our kernels throws or is wrong, but not for a missed target.
   *
   * @param arguments the mode and the options
   * @throws IOException if the report cannot be written
   */
  public static void main(String[] arguments) throws IOException {
    System.exit(run(arguments));
  }

  static int run(String... arguments) throws IOException {
    Options options = new Options();
    CommandLine parser = options.parser();
    try {
      if (CommandLine.printHelpIfRequested(parser.parseArgs(arguments))) {
        return 0;
      }
    } catch (CommandLine.ParameterException e) {
      System.err.println(e.getMessage());
      parser.usage(System.err);
      return BAD_ARGUMENTS;
    }
    List<Catalog.Entry> entries =
        new Catalog(options.seed, options.shapes)
            .entries().stream()
                .filter(entry ->
                    options.selects(entry.subject().name())
                        && !options.configurations(entry).isEmpty())
                .toList();
    if (entries.isEmpty() && FreshJvm.selected(options).isEmpty()) {
      System.err.println(
          "No case matches. --list prints the cases of a mode; 'full' has them all.");
      return BAD_ARGUMENTS;
    }
    System.out.println(entries.size() + " cases, --seed " + options.seed);
    if (options.listOnly) {
      FreshJvm.selected(options).forEach(trial -> System.out.println(trial.subject()));
      entries.forEach(entry ->
          System.out.println(entry.subject().name() + " " + options.configurations(entry)));
      return 0;
    }
    List<String> forWorkers = new ArrayList<>(List.of(arguments));
    forWorkers.add("--seed=" + options.seed);
    Report report;
    try (Workers workers = new Workers(forWorkers)) {
      report = new Suite(options, entries, workers).run();
    }
    System.out.println();
    if (!options.checkOnly) {
      report.findings().forEach(finding -> Suite.print(finding.verdict()));
      report.write(options.out);
      long met = report.targets().stream().filter(Verdict::met).count();
      System.out.printf(
          "%d of %d targets met. The report is in %s.%n",
          met, report.targets().size(), options.out);
    }
    System.out.println(report.isSound() ? "Our results are right." : "Some of our kernels FAILED.");
    return report.isSound() ? 0 : WRONG_RESULT;
  }
}
