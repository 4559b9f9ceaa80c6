package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Machine.NATIVE_ACCESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.github.narrowcast.Format;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.ScaledLayout;
import io.github.narrowcast.tile.Word;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;

class X86AcceleratorTest {
  private static final String NO_POLICY = "this kernel cannot refuse executable memory";
  private static final Module MODULE = X86Accelerator.class.getModule();

  @Test
  void isAServiceThatMakesEachLoopOnce() {
    Machine.loops(Level.AVX2);
    Accelerator one = ServiceLoader.load(Accelerator.class).findFirst().orElseThrow();
    Accelerator other = new X86Accelerator();
    assertTrue(one.isAvailable());
    assertSame(one.tile(Word.BYTES), other.tile(Word.BYTES));

    assertSame(
        one.scaledTile(new ScaledLayout(15, 8, 32, true)),
        other.scaledTile(new ScaledLayout(15, 8, 32, true)));
    assertSame(
        one.rowProducts(new RowLayout.Blocks(Format.Q4_K)),
        other.rowProducts(new RowLayout.Blocks(Format.Q4_K)));
  }

  @Test
  void codeIsNotWritable() throws IOException {
    long address = Machine.loops(Level.AVX2).tile(Word.BYTES).routine(1, false).address();
    List<String> access = new ArrayList<>();
    for (String line : Files.readAllLines(Path.of("/proc/self/maps"))) {
      String[] fields = line.split(" ", 3);
      String[] range = fields[0].split("-", 2);
      if (Long.parseUnsignedLong(range[0], 16) <= address
          && address < Long.parseUnsignedLong(range[1], 16)) {
        access.add(fields[1]);
      }
    }
    assertEquals(List.of("r-xp"), access);
  }

  @Test
  void otherSystemsAndOffAreExplained() {
    assertEquals(
        new Choice(null, "it needs Linux on x86-64, and this is Linux on aarch64"),
        Choice.make(null, "Linux", "aarch64", MODULE));
    assertNull(Choice.make(null, "Windows 11", "amd64", MODULE).loops());
    assertEquals(
        new Choice(null, "the system property narrowcast.x86 is off"),
        Choice.make("off", "Linux", "amd64", MODULE));
  }

  @Test
  void thePropertyTakesOrdinarySpellingsAndRefusesOthers() {
    assertEquals(Level.AVX512_VNNI, Level.cap(" AVX512_vnni "));
    assertEquals(Level.AVX512_BF16, Level.cap(""));
    assertEquals(
        "The system property narrowcast.x86 is \"avx3\"; it must be one of"
            + " [off, avx2, avx-vnni, avx512-vnni, avx512-bf16]",
        assertThrows(
                IllegalArgumentException.class, () -> Choice.make("avx3", "Mac OS X", "", MODULE))
            .getMessage());
  }

  @Test
  void thePropertyCapsTheLevel() throws Exception {
    Machine.loops(Level.AVX2);
    assertEquals(
        "true avx2", Machine.inNewJvm(Report.class, NATIVE_ACCESS, "-Dnarrowcast.x86=avx2"));
  }

  @Test
  void withoutNativeAccessItIsOffAndPrintsNoWarning() throws Exception {
    Machine.assumeLinuxX86();
    assertEquals(
        "false native access is not enabled; add " + NATIVE_ACCESS, Machine.inNewJvm(Report.class));
  }

  @Test
  void refusedExecutableMemoryTurnsItOff() throws Exception {
    Machine.assumeLinuxX86();
    String output =
        Machine.inNewJvm(
            Report.class, NATIVE_ACCESS, "-Ddeny=true", "-Xint", "-XX:InitialCodeCacheSize=32m");
    assumeFalse(output.equals(NO_POLICY), NO_POLICY);
    assertTrue(output.startsWith("false the system refused executable memory (mprotect"), output);
  }

  /** Prints what the accelerator says of itself. */
  static final class Report {
    private static final int PR_SET_MDWE = 65;

    private Report() {}

    public static void main(String[] args) throws Throwable {
      if (Boolean.getBoolean("deny") && !denyNewExecutableMemory()) {
        System.out.println(NO_POLICY);
        return;
      }
      Accelerator accelerator = new X86Accelerator();
      System.out.println(accelerator.isAvailable() + " " + accelerator.describe());
    }

    private static boolean denyNewExecutableMemory() throws Throwable {
      MethodHandle prctl =
          Machine.libc(
              "prctl",
              FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
              Linker.Option.firstVariadicArg(1));
      return (int) prctl.invokeExact(PR_SET_MDWE, 1L, 0L, 0L, 0L) == 0;
    }
  }
}
