package io.github.narrowcast.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The targets that are about the sweep as a whole, each with the cases that miss it. */
final class Summary {
  static final double AHEAD = 2;
  static final double NEAR_LIMIT = 0.85;
  static final double FAR_BEHIND = 0.8;
  private static final double CLIFF = 0.7;

  /** A target, and a line for each case that counts against it. */
  record Finding(Verdict verdict, List<String> cases) {}

  private Summary() {}

  /** Judges each configuration that has rows; without {@code sweep}, only on allocation. */
  static List<Finding> of(List<Row> all, boolean sweep) {
    List<Finding> findings = new ArrayList<>();
    for (Configuration configuration : Configuration.values()) {
      List<Row> rows = all.stream().filter(row -> row.configuration() == configuration).toList();
      List<Row> oneThread =
          rows.stream().filter(row -> !row.name().startsWith(Product.THREADS)).toList();
      count(
              "Cases that allocate when warm",
              oneThread,
              row -> row.ours().allocated() >= 1,
              row -> Figures.of(row.ours().allocated()) + " bytes a call")
          .ifPresent(findings::add);
      if (sweep) {
        if (!configuration.usesX86()) {
          findings.addAll(againstJavaPeers(rows));
        } else if (configuration == Configuration.X86) {
          findings.addAll(againstAllPeers(oneThread));
        }
        cliffs(rows).ifPresent(findings::add);
      }
    }
    return findings;
  }

  private static List<Finding> againstJavaPeers(List<Row> all) {
    List<Row> rows = all.stream().filter(row -> !Double.isNaN(row.overJavaPeer())).toList();
    if (rows.isEmpty()) {
      return List.of();
    }
    double mean =
        Math.exp(
            rows.stream().mapToDouble(row -> Math.log(row.overJavaPeer())).average().orElseThrow());
    return List.of(
        new Finding(
            verdict("Geometric mean over the best pure-Java peer", rows, mean, "x", true, AHEAD),
            List.of()),
        count(
                "Cases behind the best pure-Java peer",
                rows,
                row -> row.overJavaPeer() < 1,
                row -> Figures.of(row.overJavaPeer()) + "x")
            .orElseThrow());
  }

  private static List<Finding> againstAllPeers(List<Row> rows) {
    Function<Row, String> standing =
        row ->
            row.bestPeer()
                    .map(peer -> Figures.of(row.overBestPeer()) + "x " + peer.name())
                    .orElse("no peer")
                + (row.limit() == null
                    ? ""
                    : ", " + Figures.percent(row.shareOfLimit()) + " of " + row.limit().name());
    return Stream.of(
            count(
                "Cases that reach neither 2x the best peer nor 85% of the limit",
                rows,
                row -> !(row.overBestPeer() >= AHEAD || row.shareOfLimit() >= NEAR_LIMIT),
                standing),
            count(
                "Cases under 0.8x of a peer",
                rows.stream().filter(row -> !row.peers().isEmpty()).toList(),
                row -> row.overBestPeer() < FAR_BEHIND,
                standing))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<Finding> cliffs(List<Row> all) {
    List<Row> rows = all.stream().filter(row -> row.family() != null).toList();
    return count(
        "Large products under 0.7x of their pairing's best rate",
        rows,
        row -> row.shareOfBest(rows) < CLIFF,
        row -> Figures.of(row.shareOfBest(rows)) + "x");
  }

  /** A target that no row may miss, if there are rows to judge. */
  private static Optional<Finding> count(
      String title, List<Row> rows, Predicate<Row> misses, Function<Row, String> figure) {
    if (rows.isEmpty()) {
      return Optional.empty();
    }
    List<String> cases =
        rows.stream().filter(misses).map(row -> row.name() + ": " + figure.apply(row)).toList();
    return Optional.of(new Finding(verdict(title, rows, cases.size(), "", false, 0), cases));
  }

  private static Verdict verdict(
      String title, List<Row> rows, double value, String unit, boolean atLeast, double bound) {
    return new Verdict(
        title,
        rows.size() + " cases",
        rows.getFirst().configuration().toString(),
        value,
        unit,
        atLeast,
        bound,
        "");
  }
}
