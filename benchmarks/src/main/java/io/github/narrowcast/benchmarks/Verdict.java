package io.github.narrowcast.benchmarks;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * A measured figure beside its target.
 *
 * @param unit what follows a figure, with a space before it if it needs one
 * @param atLeast whether the bound is a floor rather than a ceiling
 * @param basis what the figure was worked out from
 */
record Verdict(
    String title,
    String subject,
    String configuration,
    double value,
    String unit,
    boolean atLeast,
    double bound,
    String basis) {

  @JsonProperty
  boolean met() {
    return atLeast ? value >= bound : value <= bound;
  }

  String measured() {
    return Figures.of(value) + (Double.isNaN(value) ? "" : unit);
  }

  String goal() {
    return (atLeast ? ">= " : "<= ") + Figures.of(bound) + unit;
  }

  String outcome() {
    return met() ? "met" : "MISSED";
  }
}
