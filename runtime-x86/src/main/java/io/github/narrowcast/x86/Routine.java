package io.github.narrowcast.x86;

import java.util.function.Consumer;

/** Machine code that is assembled and installed once, when it is first called. */
final class Routine {
  private final Target target;
  private final Consumer<Simd> writer;
  private volatile long address;

  Routine(Target target, Consumer<Simd> writer) {
    this.target = target;
    this.writer = writer;
  }

  long address() {
    long known = address;
    return known != 0 ? known : install();
  }

  byte[] assemble() {
    Simd simd = new Simd(target);
    writer.accept(simd);
    return simd.finish();
  }

  private synchronized long install() {
    if (address == 0) {
      address = NativeCode.install(assemble());
    }
    return address;
  }
}
