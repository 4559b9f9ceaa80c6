package io.github.narrowcast.benchmarks;

import io.github.narrowcast.benchmarks.Wire.Action;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run: measures the limits, then each case that the options select, and prints as it goes. */
final class Suite {
  /** A large product under this share of its family's best rate is timed again beside that one. */
  private static final double NEAR_CLIFF = 0.75;

  private final Options options;
  private final Workers workers;
  private final List<Catalog.Entry> entries;
  private final Heat limits;
  private final Map<String, Map<List<String>, Double>> pastRates = new HashMap<>();
  private final List<Row> rows = new ArrayList<>();
  private final List<Verdict> verdicts = new ArrayList<>();
  private final List<Heat.Failure> failures = new ArrayList<>();
  private final long start = System.nanoTime();

  Suite(Options options, List<Catalog.Entry> entries, Workers workers) {
    this.options = options;
    this.entries = entries;
    this.workers = workers;
    this.limits = new Heat(Probes.CASE, options, workers, new HashMap<>());
  }

  Report run() throws IOException {
    boolean oursRuns = !options.skipped.contains(Engine.NARROWCAST);
    if (oursRuns) {
      verdicts.addAll(FreshJvm.measure(options));
      verdicts.forEach(Suite::print);
    }
    List<Configuration> configurations =
        entries.stream()
            .flatMap(entry -> options.configurations(entry).stream())
            .distinct()
            .sorted()
            .toList();
    List<Jvm> ours =
        oursRuns
            ? configurations.stream()
                .map(configuration -> options.jvm(configuration, Engine.NARROWCAST))
                .toList()
            : List.of();
    Map<String, String> paths = workers.askAll(ours, Action.DESCRIBE, String.class);
    paths.forEach((name, path) -> System.out.println(name + ": " + path));
    boolean dirty = !options.clean && !options.checkOnly;
    if (dirty) {
      workers.askAll(ours, Action.DIRTY, Boolean.class);
    }
    Map<String, List<Measurement>> probes = measureLimits();
    entries.forEach(this::measure);
    if (options.mode != Mode.TARGETS) {
      List<Row> swept = List.copyOf(rows);
      rows.replaceAll(row ->
          row.family() != null && row.shareOfBest(swept) < NEAR_CLIFF
              ? rematch(row, row.fastestOf(swept))
              : row);
    }
    return new Report(
        Report.thisCpu(),
        Report.thisJdk(),
        options.mode,
        options.seed,
        options.quantile,
        dirty,
        paths,
        probes,
        verdicts,
        Summary.of(rows, options.mode != Mode.TARGETS),
        rows,
        failures);
  }

  private Map<String, List<Measurement>> measureLimits() {
    for (Catalog.Entry entry : entries) {
      for (Configuration configuration : options.configurations(entry)) {
        limits.enter(configuration, Probes.arithmetic(entry.subject().peak()));
        // Narrow vectors do not make the memory slower, so it is measured once.
        limits.enter(Configuration.X86, Probes.bandwidth(entry.subject().bytes()));
      }
    }
    record(limits.run(options.mode.rounds(true)));
    Map<String, List<Measurement>> probes = new LinkedHashMap<>();
    for (Configuration configuration : Configuration.values()) {
      List<Measurement> results = limits.results(configuration, Probes.all());
      if (!results.isEmpty()) {
        probes.put(configuration.jvm(Engine.MACHINE).name(), results);
      }
    }
    probes.forEach((jvm, results) ->
        System.out.println(
            jvm
                + ": "
                + results.stream()
                    .map(probe -> probe.name() + " " + Figures.of(probe.rate()))
                    .collect(Collectors.joining("; "))));
    return probes;
  }

  private void measure(Catalog.Entry entry) {
    Case subject = entry.subject();
    List<Configuration> configurations = options.configurations(entry);
    System.out.printf(
        "%n[%d s] %s%n", Duration.ofNanos(System.nanoTime() - start).toSeconds(), subject.name());
    Heat heat =
        new Heat(
            subject.name(),
            options,
            workers,
            pastRates.computeIfAbsent(subject.shape(), _ -> new HashMap<>()));
    for (Configuration configuration : configurations) {
      heat.enter(configuration, List.of(subject.ours()));
      entry.goals(configuration).forEach(goal -> heat.enter(configuration, goal.yardsticks()));
      if (options.mode != Mode.TARGETS) {
        heat.enter(configuration, subject.peers());
        heat.enter(
            configuration,
            subject.peers().stream().filter(peer -> peer.engine() == Engine.JAVA).toList());
      }
    }
    record(heat.run(options.mode.rounds(!entry.goals().isEmpty())));
    heat.print();
    for (Configuration configuration : configurations) {
      Optional<Measurement> ours = heat.fastest(configuration, List.of(subject.ours()));
      ours.ifPresent(measured ->
          rows.add(
              new Row(
                  subject.name(),
                  configuration,
                  subject.unit(),
                  subject.family(),
                  measured,
                  heat.results(configuration, subject.peers()),
                  limit(subject, configuration),
                  null)));
      if (!options.checkOnly && !options.skipped.contains(Engine.NARROWCAST)) {
        for (Goal goal : entry.goals(configuration)) {
          verdicts.add(
              goal.judge(
                  subject.name(),
                  configuration,
                  ours.orElse(null),
                  heat.fastest(configuration, goal.yardsticks()).orElse(null)));
          print(verdicts.getLast());
        }
      }
    }
  }

  /** Cases that ran minutes apart differ by the machine's drift too, so these two take turns. */
  private Row rematch(Row row, Row best) {
    System.out.printf("%n%s beside %s%n", row.name(), best.name());
    Heat heat = new Heat(row.name(), options, workers, new HashMap<>());
    List<Contender> slow = subject(row).asYardstick();
    List<Contender> fast = subject(best).asYardstick();
    heat.enter(row.configuration(), slow);
    heat.enter(row.configuration(), fast);
    record(heat.run(options.mode.rounds(true)));
    heat.print();
    return heat.fastest(row.configuration(), slow)
        .flatMap(ours ->
            heat.fastest(row.configuration(), fast)
                .map(other -> row.withBesideBest(ours.rate() / other.rate())))
        .orElse(row);
  }

  private Case subject(Row row) {
    return entries.stream()
        .map(Catalog.Entry::subject)
        .filter(subject -> subject.name().equals(row.name()))
        .findFirst()
        .orElseThrow();
  }

  private Row.@Nullable Limit limit(Case subject, Configuration configuration) {
    double opsPerByte = subject.ours().ops() / (double) subject.bytes();
    return Stream.concat(
            limits.fastest(configuration, Probes.arithmetic(subject.peak())).stream()
                .map(peak -> new Row.Limit(peak.name(), peak.rate())),
            limits.fastest(Configuration.X86, Probes.bandwidth(subject.bytes())).stream()
                .map(read -> new Row.Limit(read.name(), read.rate() * opsPerByte)))
        .min(Comparator.comparingDouble(Row.Limit::rate))
        .orElse(null);
  }

  private void record(List<Heat.Failure> found) {
    failures.addAll(found);
    for (Heat.Failure failure : found) {
      String outcome = failure.engine() == Engine.NARROWCAST ? "FAILED" : "left out";
      System.out.printf(
          "  %s: %s in %s: %s%n", outcome, failure.contender(), failure.jvm(), failure.reason());
    }
  }

  static void print(Verdict verdict) {
    System.out.printf(
        "  %-6s %s, %s, %s: %s (goal %s)%n",
        verdict.outcome(),
        verdict.subject(),
        verdict.configuration(),
        verdict.title(),
        verdict.measured(),
        verdict.goal());
  }
}
