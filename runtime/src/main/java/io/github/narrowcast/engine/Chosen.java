package io.github.narrowcast.engine;

import io.github.narrowcast.spi.Spi;

/** The arithmetic on runs that suits this JVM's path. */
final class Chosen {
  static final Runs RUNS = Spi.VECTORS ? VectorRuns.create() : new Runs();

  private Chosen() {}
}
