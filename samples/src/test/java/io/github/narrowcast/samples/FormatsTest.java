package io.github.narrowcast.samples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.narrowcast.Tensor;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.scalar.Int8;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatsTest {
  @TempDir Path folder;

  private Printed run(Map<String, Tensor<?>> tensors) throws IOException {
    return Printed.on(folder, tensors, (out, file) -> new Formats(out, Duration.ZERO).run(file));
  }

  /**
   * Rounding to steps of s leaves an error of s / sqrt(12). For a float with p fraction bits that
   * averages 0.21 x 2^-p of the value, and the largest of 32 normal values is about 2.4.
   */
  @ParameterizedTest
  @CsvSource({
    "f32, 32, 0",
    "bf16, 16, 0.0017",
    "f8e4m3, 8.25, 0.026",
    "Q8_0, 8.5, 0.0077",
    "Q4_0, 4.5, 0.087",
    "NVFP4, 4.5, 0.1",
    "MXFP4, 4.25, 0.11"
  })
  void printsSizeAndErrorOnNormalWeights(String format, double bits, double error)
      throws IOException {
    Printed printed = run(Map.of("w", Floats.gaussianMatrix(5, 0.05, 250, 128)));
    assertEquals(bits, printed.number(format, 0));
    assertEquals(0.004 * bits, printed.number(format, 1), 0.0005);
    assertEquals(error, printed.number(format, 2), 0.25 * error);
  }

  @Test
  void countsMatricesAndSaysWhatItSkips() throws IOException {
    String text =
        run(Map.of(
                "bias", Tensor.allocate(Float32.class, 8),
                "codes", Tensor.allocate(Int8.class, 2, 32),
                "experts", Tensor.allocate(Float32.class, 2, 3, 48)))
            .text();
    assertTrue(text.contains("[1/2] experts: F32 [2, 3, 48]"), text);
    assertTrue(text.contains("rows are not whole blocks of 32"), text);
    assertTrue(text.contains("skipped: this sample does not decode I8"), text);
    assertThrows(IllegalArgumentException.class, () -> run(Map.of()));
  }
}
