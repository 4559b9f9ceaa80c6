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

  /** The accelerator if it can run. The loops that pack its operands are vector code. */
  static final @Nullable Accelerator ACTIVE =
      Spi.VECTORS && FOUND != null && FOUND.isAvailable() ? FOUND : null;

  private Acceleration() {}

  /** What to append to the description of the path. */
  public static String describe() {
    if (FOUND == null) {
      return "";
    }
    return Spi.VECTORS ? "; " + FOUND.describe() : "; x86 off: it needs the vector path";
  }
}
