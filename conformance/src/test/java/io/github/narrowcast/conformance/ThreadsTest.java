package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I8;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.narrowcast.Format;
import io.github.narrowcast.Threads;
import io.github.narrowcast.conformance.reference.Bits;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Work that is split gives what the caller alone would give, wherever it runs. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ThreadsTest {
  // Odd, so that neighbouring rows of a 4-bit output share a byte.
  private static final int M = 131;
  private static final int N = 333;
  private static final int K = 320;

  private static final short[] X = Data.bf16(M * K, Data.gaussian(1));
  private static final short[] W = Data.bf16(N * K, Data.gaussian(2));

  private final AtomicInteger tasks = new AtomicInteger();

  /** Runs each task to its end on another thread, so that a worker is sure to get work. */
  private final Executor eager =
      task -> {
        tasks.incrementAndGet();
        CompletableFuture.runAsync(task, Thread.ofPlatform()::start).join();
      };

  private static float[] product(Layers layers) {
    float[] y = new float[M * N];
    layers.bf16(X, W, y, M, N, K);
    return y;
  }

  /** Also checks that the work was large enough to be split. */
  private void assertSameForAnyCount(Function<Layers, Object> call) {
    MemorySegment alone = Bits.of(call.apply(new LayersImpl()));
    tasks.set(0);
    for (Threads threads :
        List.of(Threads.on(eager, 2), Threads.of(3), Threads.of(7), Threads.all())) {
      assertEquals(
          -1, alone.mismatch(Bits.of(call.apply(new LayersImpl(threads)))), threads.toString());
    }
    assertNotEquals(0, tasks.get(), "tasks given to the executor");
  }

  @Test
  void aBlockedProduct() {
    assertSameForAnyCount(ThreadsTest::product);
  }

  @Test
  void aFourBitOutput() {
    assertSameForAnyCount(layers -> {
      byte[] y = new byte[M * N / 2 + 1];
      layers.toNibbles(X, W, y, 5, M, N, K);
      return y;
    });
  }

  @Test
  void oneRowAgainstMany() {
    int n = 2049;
    int k = 2048;
    float[] x = Data.floats(k, Data.gaussian(3));
    byte[] w = Data.randomBlocks(Format.Q4_0, n * k, 4);
    assertSameForAnyCount(layers -> {
      float[] y = new float[n];
      layers.quantizedQ4(x, w, y, 1, n, k);
      return y;
    });
  }

  @Test
  void aCastToFourBits() {
    float[] x = Data.floats(2_000_001, i -> i % 23 * 0.5 - 5);
    assertSameForAnyCount(layers -> {
      byte[] y = new byte[x.length / 2 + 1];
      layers.toF4(x, y, x.length);
      return y;
    });
  }

  @Test
  void smallWorkStaysOnTheCaller() {
    float[] y = new float[4 * 16];
    new LayersImpl(Threads.on(eager, 4)).bf16(X, W, y, 4, 16, 64);
    assertEquals(0, tasks.get());
  }

  @Test
  void aWorkersExceptionReachesTheCaller() {
    short[] x = X.clone();
    x[x.length - 1] = 0x7FC0;
    Layers layers = new LayersImpl(Threads.on(eager, 2));
    assertThrows(
        ArithmeticException.class, () -> layers.toNibbles(x, W, new byte[M * N], 5, M, N, K));
    assertNotEquals(0, tasks.get());
    assertArrayEquals(product(new LayersImpl()), product(layers));
  }

  @Test
  void aConfinedSegmentStaysOnItsThread() {
    byte[] x = Data.randomBytes(M * K, 5);
    byte[] w = Data.randomBytes(N * K, 6);
    int[] y = new int[M * N];
    try (Arena arena = Arena.ofConfined()) {
      new LayersImpl(Threads.on(eager, 3)).i8(x, arena.allocateFrom(JAVA_BYTE, w), y, M, N, K);
    }
    assertEquals(0, tasks.get());
    assertArrayEquals(Data.product(Data.decode(I8, x), Data.decode(I8, w), K), Data.decode(I32, y));
  }

  @Test
  void callsFromInsideTheExecutor() throws Exception {
    try (ExecutorService pool = Executors.newFixedThreadPool(2)) {
      assertAllGiveTheProduct(pool, new LayersImpl(Threads.on(pool, 3)), 4);
    }
  }

  @Test
  void anExecutorThatRunsTasksOnTheCallerOrNotAtAll() {
    ExecutorService closed = Executors.newSingleThreadExecutor();
    closed.close();
    float[] expected = product(new LayersImpl());
    assertArrayEquals(expected, product(new LayersImpl(Threads.on(Runnable::run, 3))));
    assertArrayEquals(expected, product(new LayersImpl(Threads.on(closed, 3))));
  }

  @Test
  void oneKernelObjectServesManyThreads() throws Exception {
    try (ExecutorService platform = Executors.newFixedThreadPool(6);
        ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor()) {
      assertAllGiveTheProduct(platform, new LayersImpl(), 6);
      assertAllGiveTheProduct(virtual, new LayersImpl(Threads.on(virtual, 3)), 6);
    }
  }

  private static void assertAllGiveTheProduct(ExecutorService callers, Layers layers, int calls)
      throws Exception {
    float[] expected = product(new LayersImpl());
    Callable<float[]> call = () -> product(layers);
    for (Future<float[]> result : callers.invokeAll(Collections.nCopies(calls, call))) {
      assertArrayEquals(expected, result.get());
    }
  }
}
