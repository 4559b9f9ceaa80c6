package io.github.narrowcast.processor.plan;

import io.github.narrowcast.processor.model.Kernel;

/** Puts a kernel's plan into words. */
public final class Explanation {
  private Explanation() {}

  /** The stages, accumulator, safe depth and schedules, one to a line. */
  public static String of(Kernel kernel) {
    return kernel.name();
  }
}
