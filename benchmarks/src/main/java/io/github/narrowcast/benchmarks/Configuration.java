package io.github.narrowcast.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * A way to run our kernels. Peers and probes run beside it in a JVM of the same vector width that
 * nothing has dirtied, since a heap segment would slow their Vector API code down.
 */
enum Configuration {
  /** The widest vectors, with {@code runtime-x86}. */
  X86(Width.WIDEST, true),
  /** The widest vectors, through the Vector API alone. */
  PORTABLE(Width.WIDEST, false),
  AVX2(Width.AVX2, false),
  AVX2_X86(Width.AVX2, true),
  VECTOR128(Width.BITS128, false);

  /** The configurations that leave the machine as it is. */
  static final Set<Configuration> NATIVE_WIDTH = Set.of(X86, PORTABLE);

  private static final String X86_OFF = "-Dnarrowcast.x86=off";

  private enum Width {
    WIDEST,
    AVX2,
    BITS128
  }

  private final Width width;
  private final boolean x86;

  Configuration(Width width, boolean x86) {
    this.width = width;
    this.x86 = x86;
  }

  boolean usesX86() {
    return x86;
  }

  /** Whether this machine has it. */
  boolean isAvailable() {
    return width != Width.AVX2 || System.getProperty("os.arch").matches("amd64|x86_64");
  }

  /** A JVM flag does not narrow a native library, so those compete only at the full width. */
  boolean admits(Engine engine) {
    return engine != Engine.NATIVE || width == Width.WIDEST;
  }

  /** The JVM that runs the contenders of {@code engine}. */
  Jvm jvm(Engine engine) {
    List<String> flags =
        switch (width) {
          case WIDEST -> List.of();
          case AVX2 -> List.of("-XX:UseAVX=2", "-Dnarrowcast.x86=avx2");
          case BITS128 -> List.of("-XX:MaxVectorSize=16", X86_OFF);
        };
    if (engine == Engine.NARROWCAST) {
      return new Jvm(toString(), flags).with(x86 ? List.of() : List.of(X86_OFF));
    }
    // Peers allocate, and should not pay for a heap that is still growing.
    return new Jvm(Case.path("peers", width), flags)
        .with(List.of("-Xms512m", "-Xmn256m", "-XX:+AlwaysPreTouch"));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
