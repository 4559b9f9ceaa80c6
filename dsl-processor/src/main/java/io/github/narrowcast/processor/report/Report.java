package io.github.narrowcast.processor.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The mistakes that checking has found in one interface. */
public final class Report {
  /** One mistake, with its tag at the start of the text. */
  public record Problem(Site site, String text) {}

  private final List<Problem> problems = new ArrayList<>();

  public void add(Site site, Message message, Object... arguments) {
    problems.add(new Problem(site, message.text(arguments)));
  }

  /**
   * How many mistakes there are so far. Rules compare two counts to learn whether a step failed.
   */
  public int count() {
    return problems.size();
  }

  /** The mistakes in the order of the source. */
  public List<Problem> problems() {
    return problems.stream()
        .sorted(
            Comparator.comparing(
                Problem::site,
                Comparator.comparingInt(Site::method).thenComparingInt(Site::parameter)))
        .toList();
  }
}
