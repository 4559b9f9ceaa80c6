package io.github.narrowcast.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.MemorySegment;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scratch memory is bounded. It is measured in a JVM of its own, where no other test has any. */
@Tag("portable")
class ScratchTest {
  private static final long LIMIT = 8 << 20;
  private static final int CARRIERS = 2;

  @Test
  void scratchStaysUnderEightMegabytesForEachRunningThread(@TempDir Path directory)
      throws Exception {
    Path log = directory.resolve("log");
    List<String> command = new ArrayList<>();
    command.add(ProcessHandle.current().info().command().orElseThrow());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.add("-Djdk.virtualThreadScheduler.parallelism=" + CARRIERS);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Probe.class.getName()));
    Process probe =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    assertEquals(0, probe.waitFor(), Files.readString(log));
  }

  /** Fails if calls leave more memory in use than they may. */
  static final class Probe {
    private static final int ELEMENTS = 1 << 23;

    private static final Layers LAYERS = new LayersImpl();
    private static final short[] HALVES = new short[ELEMENTS];
    private static final byte[] BYTES = new byte[ELEMENTS];
    private static final float[] FLOATS = new float[ELEMENTS];
    private static final float[] RESULTS = new float[ELEMENTS];
    private static final int[] SUMS = new int[ELEMENTS];

    void main() throws InterruptedException {
      multiply(1, 1, 32);
      long before = used();

      // In each shape, a copy of one operand as floats would be far over the limit.
      multiply(1, 64, 1 << 16);
      multiply(12, 2048, 2048);
      multiply(2048, 12, 2048);
      multiply(40, 40, 1 << 16);
      multiply(2048, 2048, 32);
      LAYERS.dot(FLOATS, FLOATS, ELEMENTS);
      LAYERS.toF8(FLOATS, BYTES, ELEMENTS);
      long grown = used() - before;
      assertTrue(grown < LIMIT, "one thread keeps " + grown + " bytes");

      CompletableFuture<Void> measured = new CompletableFuture<>();
      CountDownLatch called = new CountDownLatch(400);
      for (long i = called.getCount(); i > 0; i--) {
        Thread.startVirtualThread(() -> {
          try {
            LAYERS.bf16(HALVES, HALVES, new float[24 * 64], 24, 64, 256);
          } finally {
            called.countDown();
          }
          measured.join();
        });
      }
      called.await();
      grown = used() - before;
      assertTrue(grown < (CARRIERS + 1) * LIMIT, "400 virtual threads keep " + grown + " bytes");
      measured.complete(null);
    }

    private void multiply(int m, int n, int k) {
      LAYERS.bf16(HALVES, HALVES, RESULTS, m, n, k);
      LAYERS.i8(BYTES, MemorySegment.ofArray(BYTES), SUMS, m, n, k);
      LAYERS.quantizedQ4(FLOATS, BYTES, RESULTS, m, n, k);
    }

    private static long used() {
      System.gc();
      return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed()
          + ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
              .mapToLong(BufferPoolMXBean::getMemoryUsed)
              .sum();
    }
  }
}
