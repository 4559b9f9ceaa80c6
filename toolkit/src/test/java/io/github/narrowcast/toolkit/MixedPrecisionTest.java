package io.github.narrowcast.toolkit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.github.narrowcast.DType;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Codes;
import io.github.narrowcast.scalar.Float8E4M3;
import io.github.narrowcast.toolkit.MixedPrecision.Statistics;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class MixedPrecisionTest {
  @Test
  void modesPrintAndParseByName() {
    assertEquals("[FP32, FP16, BF16, FP8-E4M3]", Arrays.toString(Precision.values()));
    assertEquals(Precision.FP8_E4M3, Precision.parse(" fp8-e4m3"));
    assertThrows(IllegalArgumentException.class, () -> Precision.parse("FP64"));
  }

  @ParameterizedTest
  @CsvSource({"FP32, F32, 1", "FP16, F16, 65536", "BF16, BF16, 1", "FP8_E4M3, F8E4M3, 1"})
  void eachModeHasItsDtypeAndOnlyFp16AScaler(Precision mode, DType dtype, float lossScale) {
    MixedPrecision run = MixedPrecision.builder(mode).parameter(2, 3).parameter(0).build();
    assertEquals(2, run.parameterCount());
    assertEquals(dtype, mode.dtype());
    assertEquals(dtype, run.computeWeights(0).storage());
    assertArrayEquals(new long[] {2, 3}, run.computeWeights(0).shape());
    assertEquals(lossScale, run.lossScale());
    assertEquals(lossScale != 1, run.scaler().isPresent());
  }

  @ParameterizedTest
  @EnumSource
  void stepsMatchAPlainLoop(Precision mode) {
    int length = 3 * 3001;
    MixedPrecision run = MixedPrecision.builder(mode).parameter(3, 3001).build();
    Tensor<?> compute = run.computeWeights(0);
    float[] expected = new float[length];
    Random random = new Random(7);
    for (int step = 0; step < 8; step++) {
      float[] scaled = new float[length];
      for (int i = 0; i < length; i++) {
        float gradient = (float) random.nextGaussian();
        scaled[i] = gradient * run.lossScale();
        expected[i] -= 0.1f * gradient;
      }
      float[] given = scaled.clone();
      assertTrue(run.step(0.1f, given));
      assertArrayEquals(scaled, given);
      assertArrayEquals(expected, run.masterWeights(0));
      float[] rounded = new float[length];
      for (int i = 0; i < length; i++) {
        int code = Codes.fromFloat(mode.dtype(), expected[i] / run.computeScale(0), null);
        rounded[i] = Codes.toFloat(mode.dtype(), code);
      }
      assertArrayEquals(rounded, compute.toFloatArray());
    }
    assertSame(compute, run.computeWeights(0));
  }

  @ParameterizedTest
  @CsvSource({
    "448, 1, 448",
    "449, 2, 224",
    "-0.875, 0x1p-9, -448",
    "0, 1, 0",
    "0x1p-130, 0x1p-126, 0.0625",
    "0x1.Cp127, 0x1p119, 448",
    "Infinity, NaN, NaN"
  })
  void theFp8ScaleIsTheLeastPowerOfTwoThatFits(float weight, float scale, float stored) {
    MixedPrecision written = MixedPrecision.builder(Precision.FP8_E4M3).parameter(1).build();
    written.masterWeights(0)[0] = weight;
    written.refresh();
    MixedPrecision updated = MixedPrecision.builder(Precision.FP8_E4M3).parameter(1).build();
    updated.update(1, new float[] {-weight});
    for (MixedPrecision run : new MixedPrecision[] {written, updated}) {
      assertEquals(scale, run.computeScale(0));
      assertEquals(stored, run.computeWeights(0, Float8E4M3.class).getFloat(0));
    }
  }

  @Test
  void anOverflowSkipsTheWholeStep() {
    MixedPrecision run = MixedPrecision.builder(Precision.FP16).parameter(1).parameter(2).build();
    assertFalse(run.step(1, new float[] {65536}, new float[] {0, Float.NaN}));
    assertArrayEquals(new float[1], run.masterWeights(0));
    assertEquals(new Statistics(0, 1, 32768), run.statistics());
    assertTrue(run.step(1, new float[] {65536}, new float[2]));
    assertArrayEquals(new float[] {-2}, run.masterWeights(0));
    assertEquals(new Statistics(1, 1, 32768), run.statistics());
  }

  @Test
  void aStepUnscalesByTheScaleThatTheLossHad() {
    LossScaler scaler =
        LossScaler.builder().initialScale(0.25).minScale(0).growthInterval(1).build();
    MixedPrecision run = MixedPrecision.builder(Precision.BF16).parameter(1).scaler(scaler).build();
    assertTrue(run.hasOverflow(new float[] {Float.MAX_VALUE / 2}));
    assertTrue(run.step(1, new float[] {1}));
    assertEquals(BFloat16.of(-4), run.computeWeights(0, BFloat16.class).get(0));
    assertEquals(0.5f, scaler.scale());
  }

  @Test
  void smallGradientsSurviveFp16OnlyWithAScaler() {
    assertEquals(0, afterOneSmallStep(MixedPrecision.builder(Precision.FP16).noScaler()));
    assertEquals(-1e-8, afterOneSmallStep(MixedPrecision.builder(Precision.FP16)), 1e-11);
  }

  /** Passes a gradient of 1e-8 through f16, as a backward pass would, and steps by it. */
  private static float afterOneSmallStep(MixedPrecision.Builder builder) {
    MixedPrecision run = builder.parameter(1).build();
    float[] gradient = {1e-8f * run.lossScale()};
    short[] half = new short[1];
    Casts.toF16(gradient, half, 1);
    Casts.fromF16(half, gradient, 1);
    assertTrue(run.step(1, gradient));
    return run.masterWeights(0)[0];
  }

  @Test
  void badArgumentsChangeNothing() {
    MixedPrecision run =
        MixedPrecision.builder(Precision.FP16).parameter(1).parameter(1, 3).build();
    float[] one = {1};
    assertEquals(
        "gradient 1 has length 1, but its parameter of shape [1, 3] has 3",
        assertThrows(IllegalArgumentException.class, () -> run.step(1, one, one)).getMessage());
    assertThrows(IllegalArgumentException.class, () -> run.update(1, one, new float[4]));
    assertThrows(IllegalArgumentException.class, () -> run.step(1, one));
    assertThrows(IllegalArgumentException.class, () -> run.step(Float.NaN, one, new float[3]));
    assertThrows(NullPointerException.class, () -> run.step(1, one, null));
    assertArrayEquals(new float[1], run.masterWeights(0));
    assertEquals(new Statistics(0, 0, 65536), run.statistics());
  }

  @Test
  void impossibleShapesAreRefused() {
    assertThrows(
        IllegalArgumentException.class,
        MixedPrecision.builder(Precision.FP32).parameter(-2, -2)::build);
    assertThrows(
        IllegalArgumentException.class,
        MixedPrecision.builder(Precision.FP32).parameter(1L << 32, 1L << 32)::build);
  }

  // Vectors are boxed until the JIT has compiled their loop, so this waits for one clean round.
  @ParameterizedTest
  @EnumSource
  void warmStepsDoNotAllocate(Precision mode) {
    MixedPrecision run = MixedPrecision.builder(mode).parameter(1).build();
    float[][] gradients = {{1}};
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long least = Long.MAX_VALUE;
    for (int round = 0; round < 50_000 && least > 0; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int step = 0; step < 100; step++) {
        run.step(0.1f, gradients);
        run.refresh();
      }
      least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
    }
    assertEquals(0, least);
  }
}
