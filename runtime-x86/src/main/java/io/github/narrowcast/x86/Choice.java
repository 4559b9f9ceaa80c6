package io.github.narrowcast.x86;

import org.jspecify.annotations.Nullable;

/**
 * The loops that this JVM may use, if any.
 *
 * @param description their level, or why there are none and what would help
 */
record Choice(@Nullable Loops loops, String description) {
  /** Decides from the cheapest fact to the dearest: asking the processor takes native calls. */
  static Choice make(@Nullable String property, String os, String arch, Module module) {
    Level cap = Level.cap(property);
    if (cap == Level.OFF) {
      return off("the system property " + Level.PROPERTY + " is off");
    }
    if (!os.equals("Linux") || !(arch.equals("amd64") || arch.equals("x86_64"))) {
      return off("it needs Linux on x86-64, and this is " + os + " on " + arch);
    }
    if (!module.isNativeAccessEnabled()) {
      String name = module.isNamed() ? module.getName() : "ALL-UNNAMED";
      return off("native access is not enabled; add --enable-native-access=" + name);
    }
    try {
      Target target = Cpu.probe().best(cap);
      return target == null
          ? off("the processor or the operating system lacks AVX2 or FMA")
          : new Choice(new Loops(target), target.toString());
    } catch (NativeCode.RefusedException e) {
      return off(e.getMessage() + "; allow it in the security policy of this process");
    }
  }

  private static Choice off(String reason) {
    return new Choice(null, reason);
  }
}
