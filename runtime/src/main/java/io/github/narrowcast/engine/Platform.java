package io.github.narrowcast.engine;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteOrder;
import jdk.incubator.vector.VectorShape;
import org.jspecify.annotations.Nullable;

/** Decides once whether vector code would be fast in this JVM, and at what width. */
public final class Platform {
  private static final String ARCH = System.getProperty("os.arch", "");
  private static final boolean X86 = ARCH.equals("amd64") || ARCH.equals("x86_64");
  private static final @Nullable String OBSTACLE = obstacle();

  /** The width of vectors, or 0 on the scalar path. */
  public static final int VECTOR_BITS = OBSTACLE == null ? Preferred.BITS : 0;

  /** Whether there are 32 vector registers rather than 16. */
  static final boolean MANY_REGISTERS = VECTOR_BITS == 512 || !X86;

  private Platform() {}

  /** The path, and for the scalar one the reason. */
  public static String describe() {
    return OBSTACLE == null ? "vector " + VECTOR_BITS + "-bit" : "scalar: " + OBSTACLE;
  }

  private static @Nullable String obstacle() {
    if (Boolean.getBoolean("narrowcast.scalar")) {
      return "the property narrowcast.scalar is true";
    }
    if (!hasModule("jdk.incubator.vector")) {
      return "the Vector API is missing; start java with --add-modules jdk.incubator.vector";
    }
    String vm = System.getProperty("java.vm.name", "");
    if (!vm.contains("Server VM")) {
      return vm + " does not compile vector code";
    }
    String mode = System.getProperty("java.vm.info", "");
    if (mode.contains("interpreted mode") || mode.contains("emulated-client")) {
      return "the C2 compiler is off (" + mode + "), and only it compiles vector code";
    }
    if (ByteOrder.nativeOrder() != ByteOrder.LITTLE_ENDIAN) {
      return "the machine is big-endian";
    }
    if (Preferred.BITS < 128) {
      return "vectors are narrower than 128 bits";
    }
    // Wider vectors imply AVX2. Reading a VM option takes tens of milliseconds, so only then ask.
    if (X86 && Preferred.BITS == 128 && !(hasModule("jdk.management") && Options.haveAvx2())) {
      return "AVX2 or FMA is missing or switched off";
    }
    return null;
  }

  private static boolean hasModule(String name) {
    return ModuleLayer.boot().findModule(name).isPresent();
  }

  /** Loaded only when the Vector API is there. */
  private static final class Preferred {
    static final int BITS =
        Math.min(512, Integer.highestOneBit(VectorShape.preferredShape().vectorBitSize()));
  }

  /** Loaded only when the management module is there. */
  private static final class Options {
    static boolean haveAvx2() {
      HotSpotDiagnosticMXBean vm =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      return Integer.parseInt(vm.getVMOption("UseAVX").getValue()) >= 2
          && Boolean.parseBoolean(vm.getVMOption("UseFMA").getValue());
    }
  }
}
