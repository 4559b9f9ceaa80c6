package io.github.narrowcast.conformance.differential;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.narrowcast.Narrowcast;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.Threads;
import io.github.narrowcast.conformance.Warmup;
import io.github.narrowcast.conformance.spec.Batch;
import io.github.narrowcast.conformance.spec.Carrier;
import io.github.narrowcast.conformance.spec.Conversion;
import io.github.narrowcast.conformance.spec.Kernel;
import io.github.narrowcast.conformance.spec.Product;
import io.github.narrowcast.conformance.spec.Spec;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Draws legal specs from the whole language, and runs each on a shape of every {@link Regime}
 * against a {@link Reference}. A spec, its shapes and its data follow from one seed.
 *
 * <p>The seeds are the {@code differential.count} numbers from {@code differential.seed}. Those
 * that are multiples of {@code differential.hot} also run until C2 has compiled them.
 */
class DifferentialTest {
  private static final long FIRST_SEED = Long.getLong("differential.seed", 1);
  private static final int COUNT = Integer.getInteger("differential.count", 24);
  private static final int HOT = Integer.getInteger("differential.hot", 16);
  private static final int BATCH = 100;

  /** A reflective call boxes the value that a kernel returns. */
  private static final int BOX_BYTES = 16;

  /** The JDK tells what lies behind a heap segment only through objects that the JIT may keep. */
  private static final int HEAP_SEGMENT_BYTES = 128;

  @TestFactory
  Stream<DynamicTest> kernelsAgreeWithTheReference() {
    return LongStream.range(FIRST_SEED, FIRST_SEED + COUNT)
        .boxed()
        .gather(Gatherers.windowFixed(BATCH))
        .flatMap(DifferentialTest::tests);
  }

  private static Stream<DynamicTest> tests(List<Long> seeds) {
    Batch batch = new Batch(seeds.stream().map(seed -> draw(new Dice(seed))).toList());
    return seeds.stream().map(seed -> dynamicTest("seed " + seed, () -> check(seed, batch)));
  }

  private static Spec draw(Dice dice) {
    return dice.percent(78) ? new ProductDrawer(dice).draw() : new ConversionDrawer(dice).draw();
  }

  private static void check(long seed, Batch batch) {
    Dice dice = new Dice(seed);
    Spec spec = draw(dice);
    Regime hot = dice.oneOf(Regime.FEW_ROWS, Regime.FEW_ROWS, Regime.MEDIUM, Regime.DOT);
    Trial trial = null;
    try {
      Kernel kernel = batch.kernel(spec);
      for (Regime regime : Regime.values()) {
        trial = new Trial(spec, regime.draw(spec, dice), dice);
        run(spec, kernel, trial, dice, seed % HOT == 0 && regime == hot);
      }
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "%s\n%s\non %s\nwith shape %s\nRerun it with -Ddifferential.seed=%d -Ddifferential.count=1"
              .formatted(e, batch.describe(spec), Narrowcast.describe(), trial, seed),
          e);
    }
  }

  private static void run(Spec spec, Kernel kernel, Trial trial, Dice dice, boolean hot) {
    Filler filler = new Filler(spec, trial, dice);
    filler.fillInputs();
    Reference reference =
        switch (spec) {
          case Product product -> new ProductReference(product, trial);
          case Conversion conversion -> new ConversionReference(conversion, trial);
        };
    filler.fillOutput(reference.typicalResult());
    reference.beforeCall();
    trial.buffers().forEach(Buffer::save);
    Threads threads = dice.percent(40) ? Threads.of(dice.between(2, 5)) : null;

    Runnable call = call(spec, kernel, trial, null);
    if (reference.meetsNaN()) {
      assertThrows(ArithmeticException.class, call::run);
    } else {
      call.run();
      reference.verify();
      if (threads != null) {
        assertRepeats(trial, "on several threads", call(spec, kernel, trial, threads));
      }
      if (hot) {
        int allowance = spec.output().slot().carrier() == Carrier.RETURN ? BOX_BYTES : 0;
        long heapSegments =
            trial.arguments().values().stream().filter(DifferentialTest::isOnHeapSegment).count();
        assertRepeats(
            trial,
            "once compiled",
            () -> warm(allowance + heapSegments * HEAP_SEGMENT_BYTES, call));
      }
    }
    trial.buffers().forEach(buffer -> buffer.assertUntouched(trial.written().contains(buffer)));
  }

  /** The call, which starts from the saved output and puts a returned value in its buffer. */
  private static Runnable call(Spec spec, Kernel kernel, Trial trial, Threads threads) {
    Supplier<Object> bound = kernel.bind(trial.arguments(), threads);
    Buffer[] written = trial.written().toArray(Buffer[]::new);
    Buffer output = trial.buffer(spec.output().slot());
    int mask = -1 >>> (32 - output.slot().dtype().bits());
    return () -> {
      for (Buffer buffer : written) {
        buffer.restore();
      }
      if (bound.get() instanceof Number result) {
        output.set(
            0, result instanceof Float f ? Float.floatToRawIntBits(f) : result.intValue() & mask);
      }
    };
  }

  /** Compares values, which tell zeros apart but not NaNs, whose payload is left open. */
  private static void assertRepeats(Trial trial, String when, Runnable again) {
    List<double[]> first = trial.written().stream().map(Buffer::values).toList();
    again.run();
    for (int i = 0; i < first.size(); i++) {
      assertArrayEquals(first.get(i), trial.written().get(i).values(), "other bits " + when);
    }
  }

  /**
   * Whether C2 boxes a vector of an arbitrary spec varies from run to run, so that fails only a run
   * that asks for hot specs by name. WarmTest always holds the common kernels to it.
   */
  private static void warm(long allowance, Runnable call) {
    if (System.getProperty("differential.hot") == null) {
      Warmup.repeat(allowance, Duration.ofSeconds(15), call);
    } else {
      Warmup.untilAllocationIsAtMost(allowance, call);
    }
  }

  private static boolean isOnHeapSegment(Object argument) {
    return switch (argument) {
      case MemorySegment segment -> !segment.isNative();
      case Tensor<?> tensor -> tensor.array() == null && !tensor.segment().isNative();
      default -> false;
    };
  }
}
