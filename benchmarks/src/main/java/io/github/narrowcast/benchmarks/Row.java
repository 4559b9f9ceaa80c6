package io.github.narrowcast.benchmarks;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The results of one case in one configuration.
 *
 * @param family the pairing whose other large shapes should run about as fast, if any
 * @param limit the lower of the arithmetic and the bandwidth limits, if either applies
 * @param besideBest our rate over that of the family's fastest case, if the two then took turns
 */
record Row(
    String name,
    Configuration configuration,
    String unit,
    @Nullable String family,
    Measurement ours,
    List<Measurement> peers,
    @Nullable Limit limit,
    @Nullable Double besideBest) {

  /** The rate that a case would have if it ran as fast as the probe that is named. */
  record Limit(String name, double rate) {}

  Row withBesideBest(double share) {
    return new Row(name, configuration, unit, family, ours, peers, limit, share);
  }

  /** The fastest of some rows that has this one's family and configuration. */
  Row fastestOf(List<Row> rows) {
    return rows.stream()
        .filter(
            other -> other.configuration == configuration && Objects.equals(other.family, family))
        .max(Comparator.comparingDouble(other -> other.ours.rate()))
        .orElse(this);
  }

  /** Our rate over that of {@link #fastestOf}. */
  double shareOfBest(List<Row> rows) {
    return besideBest != null ? besideBest : ours.rate() / fastestOf(rows).ours.rate();
  }

  Optional<Measurement> bestPeer() {
    return Measurement.fastest(peers.stream());
  }

  Optional<Measurement> bestPeer(Engine engine) {
    return Measurement.fastest(peers.stream().filter(peer -> peer.engine() == engine));
  }

  /** Our rate over the best peer's, or NaN if there is none. */
  double overBestPeer() {
    return over(bestPeer());
  }

  /** Our rate over the best pure-Java peer's, or NaN if there is none. */
  double overJavaPeer() {
    return over(bestPeer(Engine.JAVA));
  }

  private double over(Optional<Measurement> peer) {
    return peer.map(other -> ours.rate() / other.rate()).orElse(Double.NaN);
  }

  /** Our rate over the limit, or NaN if there is none. */
  double shareOfLimit() {
    return limit == null ? Double.NaN : ours.rate() / limit.rate();
  }
}
