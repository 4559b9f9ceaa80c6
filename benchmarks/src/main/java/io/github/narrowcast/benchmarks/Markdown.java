package io.github.narrowcast.benchmarks;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A report as Markdown tables. */
final class Markdown {
  private final Report report;
  private final StringBuilder text = new StringBuilder();

  private Markdown(Report report) {
    this.report = report;
  }

  static String of(Report report) {
    Markdown markdown = new Markdown(report);
    markdown.setting();
    markdown.targets();
    markdown.limits();
    markdown.cases();
    markdown.failures();
    return markdown.text.toString();
  }

  private void setting() {
    text.append("# Benchmarks\n\n");
    item("CPU: " + report.cpu());
    item("JDK: " + report.jdk());
    item(
        "Mode `%s`, seed %s, %s JVMs, times at quantile %s"
            .formatted(
                Case.path(report.mode()),
                report.seed(),
                report.dirtied() ? "dirtied" : "clean",
                report.quantile()));
    report.paths().forEach((name, path) -> item("`" + name + "`: " + path));
    text.append("\nShapes are M x N x K. Rates are billions of operations or elements a second;");
    text.append(" a multiply-add is two operations.\n");
  }

  private void targets() {
    table(
        "Targets",
        List.of(
            "Target", "Case", "Configuration", "Measured", "Goal", "Outcome", "Rates and times"),
        Stream.concat(
                report.findings().stream().map(Summary.Finding::verdict), report.targets().stream())
            .map(verdict ->
                List.of(
                    verdict.title(),
                    verdict.subject(),
                    verdict.configuration(),
                    verdict.measured(),
                    verdict.goal(),
                    verdict.outcome(),
                    verdict.basis())));
    for (Summary.Finding finding : report.findings()) {
      if (!finding.cases().isEmpty()) {
        text.append(
            "\n### %s (%s)\n\n"
                .formatted(finding.verdict().title(), finding.verdict().configuration()));
        finding.cases().forEach(this::item);
      }
    }
  }

  private void limits() {
    table(
        "Limits of one core",
        List.of("JVM", "Probe", "Gop/s or GB/s"),
        report.limits().entrySet().stream()
            .flatMap(jvm ->
                jvm.getValue().stream()
                    .map(probe -> List.of(jvm.getKey(), probe.name(), Figures.of(probe.rate())))));
  }

  private void cases() {
    for (Configuration configuration : Configuration.values()) {
      table(
          "Cases: " + configuration,
          List.of(
              "Case",
              "Ours",
              "Time",
              "Spread",
              "Bytes allocated",
              "Best Java peer",
              "Best native peer",
              "Over the best",
              "Limit",
              "Of the limit"),
          report.rows().stream()
              .filter(row -> row.configuration() == configuration)
              .sorted(Comparator.comparing(row -> row.name().replaceAll("/[^/]*$", "")))
              .map(Markdown::cells));
    }
  }

  private static List<String> cells(Row row) {
    Measurement ours = row.ours();
    Row.Limit limit = row.limit();
    return List.of(
        row.name(),
        Figures.of(ours.rate()) + " " + row.unit(),
        Figures.time(ours.nanos()),
        Figures.percent(ours.spread()) + (ours.settled() ? "" : ", unsettled"),
        Long.toString((long) ours.allocated()),
        peer(row, Engine.JAVA),
        peer(row, Engine.NATIVE),
        row.peers().isEmpty() ? "" : Figures.of(row.overBestPeer()) + "x",
        limit == null ? "" : rate(limit.rate(), limit.name()),
        limit == null ? "" : Figures.percent(row.shareOfLimit()));
  }

  private static String peer(Row row, Engine engine) {
    return row.bestPeer(engine).map(peer -> rate(peer.rate(), peer.name())).orElse("");
  }

  private static String rate(double rate, String source) {
    return Figures.of(rate) + " (" + source + ")";
  }

  private void failures() {
    table(
        "Contenders that could not run or were wrong",
        List.of("Case", "JVM", "Contender", "Reason"),
        report.failures().stream()
            .map(failure ->
                List.of(
                    failure.subject(),
                    failure.jvm(),
                    failure.contender(),
                    failure.reason().replaceAll("(?s)\\R.*", ""))));
  }

  private void item(String line) {
    text.append("- ").append(line).append('\n');
  }

  /** Writes nothing if there are no rows. */
  private void table(String title, List<String> header, Stream<List<String>> rows) {
    List<List<String>> body = rows.toList();
    if (!body.isEmpty()) {
      text.append("\n## ").append(title).append("\n\n");
      line(header);
      line(Collections.nCopies(header.size(), "---"));
      body.forEach(this::line);
    }
  }

  private void line(List<String> cells) {
    text.append("| ").append(String.join(" | ", cells)).append(" |\n");
  }
}
