package io.github.narrowcast.benchmarks;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a contender's samples come to.
 *
 * @param rate billions of the case's operations a second
 * @param spread the distance between the quartiles of the time, relative to {@code nanos}
 * @param allocated bytes a call, on the calling thread
 * @param settled whether the warm-up ended by itself rather than at its time limit
 * @param samples the time of a call in each round
 */
record Measurement(
    String name,
    Engine engine,
    double nanos,
    double rate,
    double spread,
    double allocated,
    boolean settled,
    List<Double> samples) {

  /** Takes the time at {@code quantile}, counted from the fastest sample. */
  static Measurement of(
      Contender contender, List<Sample> samples, boolean settled, double quantile) {
    double[] times = samples.stream().mapToDouble(Sample::nanos).sorted().toArray();
    double[] bytes = samples.stream().mapToDouble(Sample::allocated).sorted().toArray();
    int last = times.length - 1;
    double nanos = times[(int) (last * quantile)];
    double spread = (times[last - last / 4] - times[last / 4]) / nanos;
    return new Measurement(
        contender.name(),
        contender.engine(),
        nanos,
        contender.ops() / nanos,
        spread,
        bytes[last / 2],
        settled,
        samples.stream().map(Sample::nanos).toList());
  }

  static Optional<Measurement> fastest(Stream<Measurement> measurements) {
    return measurements.max(Comparator.comparingDouble(Measurement::rate));
  }

  String brief() {
    return "%s in %s".formatted(Figures.of(rate), Figures.time(nanos));
  }
}
