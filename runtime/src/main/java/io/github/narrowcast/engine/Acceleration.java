package io.github.narrowcast.engine;

import io.github.narrowcast.spi.Spi;
import io.github.narrowcast.tile.Accelerator;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds the optional accelerator, when the first product that could use it is called. */
public final class Acceleration {
  private static final @Nullable Accelerator FOUND =
      ServiceLoader.load(Accelerator.class, Accelerator.class.getClassLoader())
          .findFirst()
          .orElse(null);

  private Acceleration() {}

  /** The accelerator if it can run. The loops that pack its operands are vector code. */
  static @Nullable Accelerator active() {
    return Spi.VECTORS && FOUND != null && FOUND.isAvailable() ? FOUND : null;
  }

  /** What to append to the description of the path. */
  public static String describe() {
    if (FOUND == null) {
      return "";
    }
    String reason = Spi.VECTORS ? FOUND.describe() : "it needs the vector path";
    return (active() == null ? "; x86 off: " : "; x86 ") + reason;
  }
}
