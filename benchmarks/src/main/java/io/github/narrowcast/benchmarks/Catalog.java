package io.github.narrowcast.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every case by name. The same options give the same catalog, in the suite and in its workers. */
final class Catalog {
  private final Map<String, Entry> entries = new LinkedHashMap<>();

  /** A case, its targets, and the first mode in which each configuration runs it. */
  record Entry(Case subject, List<Goal> goals, Map<Configuration, Mode> modes) {
    Stream<Contender> contenders() {
      return Stream.of(
              Stream.of(subject.ours()),
              subject.peers().stream(),
              goals.stream().flatMap(goal -> goal.yardsticks().stream()))
          .flatMap(Function.identity());
    }

    List<Goal> goals(Configuration configuration) {
      return goals.stream().filter(goal -> goal.configurations().contains(configuration)).toList();
    }

    boolean runsIn(Mode mode, Configuration configuration) {
      return modes.getOrDefault(configuration, Mode.FULL).compareTo(mode) <= 0;
    }

    private void runFrom(Mode mode, Collection<Configuration> configurations) {
      for (Configuration configuration : configurations) {
        if (!runsIn(mode, configuration)) {
          modes.put(configuration, mode);
        }
      }
    }
  }

  /** Lists the usual cases, or every product at {@code shapes} if there are any. */
  Catalog(long seed, List<Shape> shapes) {
    if (shapes.isEmpty()) {
      Targets.addTo(this);
      Sweep.addTo(this, seed);
    }
    for (Shape shape : shapes) {
      Sweep.products().stream()
          .filter(product -> product.fits(shape))
          .forEach(product -> add(product.at(shape), Mode.QUICK));
    }
  }

  void add(Case subject, Mode mode) {
    entry(subject).runFrom(mode, Configuration.NATIVE_WIDTH);
  }

  void add(Case subject, Goal goal) {
    add(subject, Mode.QUICK);
    entry(subject).runFrom(Mode.TARGETS, goal.configurations());
    entry(subject).goals().add(goal);
  }

  void addAtEveryWidth(Case subject) {
    add(subject, Mode.QUICK);
    entry(subject).runFrom(Mode.QUICK, Set.of(Configuration.AVX2, Configuration.VECTOR128));
  }

  private Entry entry(Case subject) {
    return entries.computeIfAbsent(
        subject.name(),
        _ -> new Entry(subject, new ArrayList<>(), new EnumMap<>(Configuration.class)));
  }

  Collection<Entry> entries() {
    return entries.values();
  }

  /** Finds one of a case's contenders, or ours of the case that it is named after. */
  Contender contender(String subject, String name) {
    Entry namesake = entries.get(name);
    if (namesake != null) {
      return namesake.subject().asYardstick().getFirst();
    }
    Stream<Contender> contenders =
        subject.equals(Probes.CASE)
            ? Probes.all().stream()
            : requireNonNull(entries.get(subject), subject).contenders();
    return contenders.filter(contender -> contender.name().equals(name)).findFirst().orElseThrow();
  }
}
