package io.github.narrowcast.toolkit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LossScalerTest {
  record Trace(LossScaler.Builder settings, List<Boolean> overflows, List<Float> scales) {}

  static List<Trace> traces() throws IOException {
    List<Trace> traces = new ArrayList<>();
    try (JsonParser json =
        new JsonFactory()
            .createParser(LossScalerTest.class.getResourceAsStream("loss-scale/loss_scale.json"))) {
      while (json.nextValue() != null) {
        if (!json.currentToken().isScalarValue()) {
          continue;
        }
        boolean item = json.getParsingContext().inArray();
        String field =
            item ? json.getParsingContext().getParent().getCurrentName() : json.currentName();
        switch (field) {
          case "name" ->
              traces.add(
                  new Trace(
                      LossScaler.builder().minScale(0), new ArrayList<>(), new ArrayList<>()));
          case "init_scale" -> traces.getLast().settings.initialScale(json.getDoubleValue());
          case "growth_factor" -> traces.getLast().settings.growthFactor(json.getDoubleValue());
          case "backoff_factor" -> traces.getLast().settings.backoffFactor(json.getDoubleValue());
          case "growth_interval" -> traces.getLast().settings.growthInterval(json.getIntValue());
          case "overflow" -> traces.getLast().overflows.add(json.hasToken(JsonToken.VALUE_TRUE));
          case "scale" -> traces.getLast().scales.add((float) json.getDoubleValue());
          default -> throw new AssertionError(field);
        }
      }
    }
    assertEquals(List.of(200, 200, 200, 200), traces.stream().map(t -> t.scales.size()).toList());
    return traces;
  }

  @ParameterizedTest(name = "trace {index}")
  @MethodSource("traces")
  void followsPyTorchWithAndWithoutCheckpoints(Trace trace) {
    LossScaler steady = trace.settings.build();
    LossScaler resumed = trace.settings.build();
    for (int step = 0; step < trace.scales.size(); step++) {
      LossScaler.State checkpoint = resumed.state();
      resumed = trace.settings.build();
      resumed.restore(checkpoint);
      steady.update(trace.overflows.get(step));
      resumed.update(trace.overflows.get(step));
      assertEquals(trace.scales.get(step).floatValue(), steady.scale(), "step " + step);
      assertEquals(steady.state(), resumed.state());
    }
  }

  private static void repeat(LossScaler scaler, boolean overflow, int steps) {
    for (int i = 0; i < steps; i++) {
      scaler.update(overflow);
    }
  }

  @Test
  void defaults() {
    LossScaler scaler = LossScaler.builder().build();
    assertEquals(32768, scaler.scaleLoss(0.5f));
    repeat(scaler, false, 1999);
    assertEquals(65536, scaler.scale());
    scaler.update(false);
    assertEquals(131072, scaler.scale());
    scaler.update(true);
    assertEquals(65536, scaler.scale());
    repeat(scaler, true, 30);
    assertEquals(1, scaler.scale());
    assertEquals(31, scaler.consecutiveOverflows());
    scaler.update(false);
    assertEquals(0, scaler.consecutiveOverflows());
  }

  @Test
  void theScaleIsNeverInfiniteOrZero() {
    LossScaler scaler = LossScaler.builder().minScale(0).build();
    repeat(scaler, false, 300_000);
    assertEquals(0x1p127f, scaler.scale());
    scaler.update(true);
    assertEquals(0x1p126f, scaler.scale());
    repeat(scaler, true, 400);
    assertEquals(0x1p-126f, scaler.scale());
  }

  @Test
  void unscalingDividesEveryElement() {
    float[] gradient = new float[10_001];
    Arrays.fill(gradient, -32768);
    float[] other = {65536};
    assertFalse(LossScaler.builder().build().unscale(gradient, new float[0], other));
    for (float value : gradient) {
      assertEquals(-0.5f, value);
    }
    assertArrayEquals(new float[] {1}, other);
  }

  @Test
  void unscalingFindsANonFiniteElementAnywhere() {
    LossScaler scaler = LossScaler.builder().initialScale(0.5).minScale(0).build();
    float[] faults = {Float.NaN, Float.NEGATIVE_INFINITY, Float.MAX_VALUE};
    for (int at = 0; at < FloatRuns.CHUNK + 7; at++) {
      float[] gradient = new float[FloatRuns.CHUNK + 7];
      gradient[at] = faults[at % 3];
      assertTrue(scaler.unscale(gradient, new float[1]), "at " + at);
    }
  }

  @Test
  void badSettingsAreNamed() {
    LossScaler.Builder builder = LossScaler.builder();
    assertRefused("initialScale is 1.0E39", () -> builder.initialScale(1e39));
    assertRefused("growthFactor is NaN", () -> builder.growthFactor(Double.NaN));
    assertRefused("backoffFactor is 2.0", () -> builder.backoffFactor(2));
    assertRefused("growthInterval is 0", () -> builder.growthInterval(0));
    assertRefused("minScale is -1.0", () -> builder.minScale(-1));
    assertRefused("scale is Infinity", () -> new LossScaler.State(Float.POSITIVE_INFINITY, 0, 0));
    assertRefused("cleanSteps is -1", () -> new LossScaler.State(1, -1, 0));
    assertRefused("scale is 0.5", () -> builder.build().restore(new LossScaler.State(0.5f, 0, 0)));
    assertRefused(
        "initialScale is 0.5, but must be at least minScale",
        () -> builder.initialScale(0.5).build());
  }

  private static void assertRefused(String start, Executable call) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    assertTrue(message.startsWith(start), message);
  }
}
