package io.github.narrowcast.benchmarks;

import io.github.narrowcast.benchmarks.Wire.Action;
import io.github.narrowcast.benchmarks.Wire.Request;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Times the contenders of one case in turns, one sample each, so that a machine that drifts or is
 * disturbed treats them all alike. Only one JVM runs at a time.
 */
final class Heat {
  /** The samples that every contender gets. */
  private static final int TRIAL_ROUNDS = 2;

  /** A contender this far behind the leader of every group that it is in gets no more samples. */
  private static final double HOPELESS = 1.5;

  private final String subject;
  private final Options options;
  private final Workers workers;
  private final Map<List<String>, Double> pastRates;
  private final Map<List<String>, Lane> lanes = new LinkedHashMap<>();
  private final List<List<Lane>> groups = new ArrayList<>();
  private final List<Failure> failures = new ArrayList<>();

  /** A contender in a JVM. */
  private final class Lane {
    final Jvm jvm;
    final Contender contender;
    final List<Sample> samples = new ArrayList<>();
    boolean failed;
    boolean settled;

    Lane(Jvm jvm, Contender contender) {
      this.jvm = jvm;
      this.contender = contender;
    }

    Optional<Measurement> result() {
      return samples.isEmpty()
          ? Optional.empty()
          : Optional.of(Measurement.of(contender, samples, settled, options.quantile));
    }

    double bestRate() {
      return samples.stream()
          .mapToDouble(sample -> contender.ops() / sample.nanos())
          .max()
          .orElse(0);
    }
  }

  /** A contender that could not be run or gave a wrong result. */
  record Failure(String subject, String jvm, String contender, Engine engine, String reason) {}

  /** A step that a worker may fail. */
  private interface Step {
    void run(Lane lane) throws Workers.Failure;
  }

  /**
   * Starts with no contenders.
   *
   * @param pastRates the best rates in earlier heats of the same shape, which this one adds to
   */
  Heat(String subject, Options options, Workers workers, Map<List<String>, Double> pastRates) {
    this.pastRates = pastRates;
    this.subject = subject;
    this.options = options;
    this.workers = workers;
  }

  /**
   * Enters contenders of which the fastest matters. One that is entered twice runs once, and a peer
   * that is already known to be hopeless among these does not run.
   */
  void enter(Configuration configuration, List<Contender> contenders) {
    List<Contender> eligible =
        contenders.stream()
            .filter(contender ->
                configuration.admits(contender.engine())
                    && !options.skipped.contains(contender.engine()))
            .toList();
    double leader =
        eligible.stream()
            .mapToDouble(contender -> pastRates.getOrDefault(key(configuration, contender), 0.0))
            .max()
            .orElse(0);
    List<Lane> group = new ArrayList<>();
    for (Contender contender : eligible) {
      if (leader <= HOPELESS * pastRates.getOrDefault(key(configuration, contender), leader)) {
        Jvm jvm = options.jvm(configuration, contender.engine());
        group.add(
            lanes.computeIfAbsent(key(configuration, contender), _ -> new Lane(jvm, contender)));
      }
    }
    groups.add(group);
  }

  private static List<String> key(Configuration configuration, Contender contender) {
    return List.of(configuration.jvm(contender.engine()).name(), contender.name());
  }

  /** Checks every contender and, unless that is all that was asked for, times it. */
  List<Failure> run(int rounds) {
    lanes.values().forEach(lane -> workers.send(lane.jvm, request(Action.PREPARE, lane)));
    forEach(lanes.values(), lane -> workers.receive(lane.jvm, Boolean.class));
    if (!options.checkOnly) {
      forEach(
          lanes.values(),
          lane -> lane.settled = workers.ask(lane.jvm, request(Action.WARM, lane), Boolean.class));
      for (int round = 0; round < rounds; round++) {
        forEach(
            round < TRIAL_ROUNDS ? lanes.values() : hopefuls(),
            lane ->
                lane.samples.add(
                    workers.ask(lane.jvm, request(Action.SAMPLE, lane), Sample.class)));
      }
    }
    lanes.forEach((key, lane) -> {
      // Only a peer's name says what it computes.
      boolean isPeer =
          lane.contender.engine() == Engine.JAVA || lane.contender.engine() == Engine.NATIVE;
      if (isPeer && !lane.samples.isEmpty()) {
        pastRates.merge(key, lane.bestRate(), Math::max);
      }
    });
    workers.askAll(
        lanes.values().stream().map(lane -> lane.jvm).distinct().toList(),
        Action.RELEASE,
        Boolean.class);
    return failures;
  }

  private List<Lane> hopefuls() {
    return lanes.values().stream()
        .filter(lane -> groups.stream().anyMatch(group -> isHopeful(lane, group)))
        .toList();
  }

  private static boolean isHopeful(Lane lane, List<Lane> group) {
    return group.contains(lane)
        && group.stream().allMatch(rival -> rival.bestRate() <= HOPELESS * lane.bestRate());
  }

  private void forEach(Collection<Lane> chosen, Step step) {
    for (Lane lane : chosen) {
      try {
        if (!lane.failed) {
          step.run(lane);
        }
      } catch (Workers.Failure e) {
        lane.failed = true;
        lane.samples.clear();
        failures.add(
            new Failure(
                subject,
                lane.jvm.name(),
                lane.contender.name(),
                lane.contender.engine(),
                String.valueOf(e.getMessage())));
      }
    }
  }

  private Request request(Action action, Lane lane) {
    return new Request(action, subject, lane.contender.name());
  }

  /** The results of those of {@code contenders} that were timed. */
  List<Measurement> results(Configuration configuration, List<Contender> contenders) {
    return contenders.stream()
        .flatMap(contender -> Stream.ofNullable(lanes.get(key(configuration, contender))))
        .flatMap(lane -> lane.result().stream())
        .toList();
  }

  /** Prints a line for each contender that was timed. */
  void print() {
    for (Lane lane : lanes.values()) {
      lane.result()
          .ifPresent(result ->
              System.out.printf(
                  "  %-13s %-44s %7s G/s %9s  spread %s%s%s%n",
                  lane.jvm.name(),
                  result.name(),
                  Figures.of(result.rate()),
                  Figures.time(result.nanos()),
                  Figures.percent(result.spread()),
                  result.allocated() < 1
                      ? ""
                      : ", allocates " + Figures.of(result.allocated()) + " B",
                  result.settled() ? "" : ", unsettled"));
    }
  }

  Optional<Measurement> fastest(Configuration configuration, List<Contender> contenders) {
    return Measurement.fastest(results(configuration, contenders).stream());
  }
}
