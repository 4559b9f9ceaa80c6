package io.github.narrowcast.benchmarks;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A speed target: how a case must compare with the fastest of some yardsticks, which are timed
 * beside it.
 */
record Goal(
    String title,
    Set<Configuration> configurations,
    Measure measure,
    double bound,
    List<Contender> yardsticks) {
  Goal {
    if (yardsticks.isEmpty()) {
      throw new IllegalArgumentException(title + " has nothing to compare with");
    }
  }

  /** What is compared with the bound. */
  enum Measure {
    /** Our rate over theirs, which must reach the bound. */
    SPEED,
    /** Our time for the same work over theirs, which must not pass the bound. */
    TIME,
    /** Our time less theirs, in nanoseconds, which must not pass the bound. */
    EXTRA_NANOS
  }

  /** Judges a case; a side that could not be measured misses the target. */
  Verdict judge(
      String subject,
      Configuration configuration,
      @Nullable Measurement ours,
      @Nullable Measurement theirs) {
    double value =
        ours == null || theirs == null
            ? Double.NaN
            : switch (measure) {
              case SPEED -> ours.rate() / theirs.rate();
              case TIME -> theirs.rate() / ours.rate();
              case EXTRA_NANOS -> ours.nanos() - theirs.nanos();
            };
    return new Verdict(
        title,
        subject,
        configuration.toString(),
        value,
        measure == Measure.EXTRA_NANOS ? " ns" : "x",
        measure == Measure.SPEED,
        bound,
        ours == null || theirs == null
            ? ""
            : "%s; %s: %s".formatted(ours.brief(), theirs.name(), theirs.brief()));
  }
}
