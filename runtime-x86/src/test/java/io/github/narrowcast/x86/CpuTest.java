package io.github.narrowcast.x86;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpuTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "no FMA,              0x38000000, 0x20,       0,     0,    0x07, avx512-bf16, null",
    "no F16C,             0x18001000, 0x20,       0,     0,    0x07, avx512-bf16, null",
    "no OSXSAVE,          0x30001000, 0x20,       0,     0,    0x07, avx512-bf16, null",
    "no AVX2,             0x38001000, 0,          0,     0,    0x07, avx512-bf16, null",
    "YMM not saved,       0x38001000, 0x20,       0,     0,    0x03, avx512-bf16, null",
    "AVX2,                0x38001000, 0x20,       0,     0,    0x07, avx512-bf16, avx2",
    "AVX-VNNI,            0x38001000, 0x20,       0,     0x10, 0x07, avx512-bf16, avx-vnni",
    "AVX-512 alone,       0x38001000, 0xC0030020, 0,     0,    0xE7, avx512-bf16, avx2",
    "no AVX-512 BW,       0x38001000, 0x80030020, 0x800, 0,    0xE7, avx512-bf16, avx2",
    "ZMM not saved,       0x38001000, 0xC0030020, 0x800, 0x30, 0x07, avx512-bf16, avx-vnni",
    "AVX-512 VNNI,        0x38001000, 0xC0030020, 0x800, 0,    0xE7, avx512-bf16, avx512-vnni",
    "no VBMI,             0x38001000, 0xC0030020, 0x800, 0x30, 0xE7, avx512-bf16, avx512-vnni",
    "everything,          0x38001000, 0xC0030020, 0x802, 0x30, 0xE7, avx512-bf16, avx512-bf16",
    "capped at 512,       0x38001000, 0xC0030020, 0x802, 0x30, 0xE7, avx512-vnni, avx512-vnni",
    "capped at 256,       0x38001000, 0xC0030020, 0x802, 0x30, 0xE7, avx-vnni,    avx-vnni",
    "capped without VEX,  0x38001000, 0xC0030020, 0x800, 0x20, 0xE7, avx-vnni, avx-vnni"
        + " (EVEX-encoded)",
    "capped at AVX2,      0x38001000, 0xC0030020, 0x802, 0x30, 0xE7, avx2,        avx2",
    "off,                 0x38001000, 0xC0030020, 0x802, 0x30, 0xE7, off,         null"
  })
  void choosesTheBestLevelUnderTheCap(
      String name, int basic, long b, int c, int later, int state, String cap, String expected) {
    Cpu cpu = new Cpu(0, basic, (int) b, c, later, state);
    assertEquals(expected, String.valueOf(cpu.best(Level.cap(cap))), name);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "Sapphire Rapids, 0x000806F8, false",
    "Zen 4,           0x00A10F11, false",
    "Zen 5,           0x00B00F21, true"
  })
  void fetchesAsSuitsTheFamily(String name, int signature, boolean near) {
    Cpu cpu = new Cpu(signature, 0x38001000, 0xC0030020, 0x802, 0x30, 0xE7);
    assertEquals(new Target(Level.AVX512_BF16, true, near), cpu.best(Level.AVX512_BF16), name);
  }

  @Test
  void agreesWithTheKernel() throws IOException {
    Machine.assumeLinuxX86();
    assertEquals(Integer.parseInt(cpuInfo("cpu family").getLast()), Cpu.probe().family());
    List<String> flags = cpuInfo("flags");
    String expected = "null";
    if (flags.contains("avx512_vnni")) {
      expected =
          flags.containsAll(List.of("avx512_bf16", "avx512vbmi")) ? "avx512-bf16" : "avx512-vnni";
    } else if (flags.contains("avx2") && flags.contains("fma")) {
      expected = flags.contains("avx_vnni") ? "avx-vnni" : "avx2";
    }
    assertEquals(expected, String.valueOf(Cpu.probe().best(Level.AVX512_BF16)));
  }

  private static List<String> cpuInfo(String key) throws IOException {
    return Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
        .filter(line -> line.startsWith(key))
        .map(line -> List.of(line.split(" ")))
        .findFirst()
        .orElseThrow();
  }
}
