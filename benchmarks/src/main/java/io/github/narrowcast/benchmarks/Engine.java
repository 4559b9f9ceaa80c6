package io.github.narrowcast.benchmarks;

/** Whose code a contender runs. */
enum Engine {
  NARROWCAST,
  /** A peer that is written in Java. */
  JAVA,
  /** A peer that calls a native library. */
  NATIVE,
  /** A loop that measures a limit of the machine. */
  MACHINE
}
