package io.github.narrowcast.x86;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the machine that runs the tests can do. */
@SuppressWarnings("restricted")
final class Machine {
  static final int PAGE = 4096;
  static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";

  private static final Map<Level, Loops> LOOPS = new EnumMap<>(Level.class);

  private Machine() {}

  /** Runs a test for each level that has integer loops of its own. */
  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @EnumSource(names = {"AVX2", "AVX_VNNI", "AVX512_VNNI"})
  @interface AtEachLevel {}

  static void assumeLinuxX86() {
    assumeTrue(
        System.getProperty("os.name").equals("Linux")
            && System.getProperty("os.arch").equals("amd64"),
        "needs Linux on x86-64");
  }

  /** Returns the loops of a level, or skips the test if they cannot run here. */
  static synchronized Loops loops(Level level) {
    assumeLinuxX86();
    Target target = Cpu.probe().best(level);
    assumeTrue(target != null && target.level() == level, "needs " + level);
    return LOOPS.computeIfAbsent(level, _ -> new Loops(target));
  }

  /** Returns all that a program prints, warnings included. */
  static String inNewJvm(Class<?> program, String... options) throws Exception {
    List<String> command = new ArrayList<>(List.of(options));
    command.addFirst(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), program.getName()));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().clear();
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    assertEquals(0, process.waitFor(), output);
    return output;
  }

  static MethodHandle libc(String name, FunctionDescriptor descriptor, Linker.Option... options) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), descriptor, options);
  }

  /** Returns a page whose two neighbours fault when they are read, until the arena is closed. */
  static MemorySegment guardedPage(Arena arena) {
    MemorySegment pages = Arena.global().allocate(3L * PAGE, PAGE);
    protect(pages, 0);
    MemorySegment middle = pages.asSlice(PAGE, PAGE);
    protect(middle, 3);
    return middle.reinterpret(arena, _ -> protect(pages, 3));
  }

  private static void protect(MemorySegment pages, int access) {
    MethodHandle mprotect =
        libc("mprotect", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT));
    int status;
    try {
      status = (int) mprotect.invokeExact(pages, pages.byteSize(), access);
    } catch (Throwable e) {
      throw new LinkageError("mprotect", e);
    }
    assertEquals(0, status);
  }
}
