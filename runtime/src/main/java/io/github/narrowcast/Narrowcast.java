package io.github.narrowcast;

import io.github.narrowcast.engine.Acceleration;
import io.github.narrowcast.engine.Platform;

/** Facts about the running library. */
public final class Narrowcast {
  private Narrowcast() {}

  /** {@return one line that says which path kernels take in this JVM, and why} */
  public static String describe() {
    return Platform.describe() + Acceleration.describe();
  }
}
