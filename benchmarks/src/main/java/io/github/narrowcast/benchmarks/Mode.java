package io.github.narrowcast.benchmarks;

/** How much to run, and for how long. Each mode has the cases of those before it. */
enum Mode {
  /** Only what the speed targets compare. */
  TARGETS(5, 15),
  /** The sweep over every feature. */
  QUICK(5, 15),
  /** A wider sweep in every configuration, with more and longer samples. */
  FULL(9, 40);

  private final int rounds;
  private final int sampleMillis;

  Mode(int rounds, int sampleMillis) {
    this.rounds = rounds;
    this.sampleMillis = sampleMillis;
  }

  /** The samples of each contender: more for targets and limits, where a few percent matter. */
  int rounds(boolean precise) {
    return precise ? 2 * rounds + 1 : rounds;
  }

  int sampleMillis() {
    return sampleMillis;
  }
}
