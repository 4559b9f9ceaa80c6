package io.github.narrowcast.samples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.narrowcast.Tensor;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.scalar.Int32;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LayerTest {
  @TempDir Path folder;

  private Printed run(Map<String, Tensor<?>> tensors) throws IOException {
    return Printed.on(
        folder, tensors, (out, file) -> new Layer(out, Duration.ZERO).run(LayerData.from(file)));
  }

  private static Tensor<Float32> row(float... values) {
    return Tensor.wrap(Float32.class, values, 1, values.length);
  }

  /** The sum is 127 + 32.3. In bf16 that is 127 + 32.25, in f8 128 + 32, and in i8 127 + 32. */
  @Test
  void printsTheErrorOfEachDtype() throws IOException {
    Printed printed = run(Map.of("x", row(1, 1), "weight", row(127, 32.3f)));
    assertEquals(0, printed.number("f32", 0));
    assertEquals(0.05 / 159.3, printed.number("bf16", 0), 1e-6);
    assertEquals(0.7 / 159.3, printed.number("f8e4m3", 0), 1e-5);
    assertEquals(0.3 / 159.3, printed.number("i8", 0), 1e-5);
  }

  @Test
  void comparesWithTheProductInTheFile() throws IOException {
    Printed printed = run(Map.of("x", row(1, 1), "weight", row(2, 3), "product", row(4)));
    assertEquals(0.25, printed.number("bf16", 0));
  }

  @Test
  void takesTheFirstMatrixOfAnotherModel() throws IOException {
    Tensor<?> matrix = Tensor.allocate(BFloat16.class, 3, 5);
    String text = run(Map.of("ids", Tensor.allocate(Int32.class, 1, 2), "up", matrix)).text();
    assertTrue(text.startsWith("Random x times 'up': m = 128, n = 3, k = 5."), text);
  }

  @Test
  void explainsAFileThatDoesNotFit() {
    assertRefused(Map.of("x", row(1)), "has no tensor named 'weight'");
    assertRefused(Map.of("weight", row(1).reshape(1)), "'weight' is F32 [1], not a float matrix");
    assertRefused(Map.of("x", row(1, 2), "weight", row(1)), "must be n x 2, not 1 x 1");
    assertRefused(
        Map.of("x", row(1), "weight", row(1), "product", row(1, 2)), "must be 1 x 1, not 1 x 2");
  }

  private void assertRefused(Map<String, Tensor<?>> tensors, String cause) {
    String message = assertThrows(IllegalArgumentException.class, () -> run(tensors)).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
