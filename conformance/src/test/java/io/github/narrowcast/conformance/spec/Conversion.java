package io.github.narrowcast.conformance.spec;

import io.github.narrowcast.Format;
import java.util.List;

/**
 * A {@code @Cast}, {@code @Quantize} or {@code @Dequantize}, as its operands imply.
 *
 * @param namesAxes whether the annotation lists the axes
 */
public record Conversion(Input input, Output output, Extents extents, boolean namesAxes)
    implements Spec {
  @Override
  public List<Input> inputs() {
    return List.of(input);
  }

  public boolean quantizes() {
    return isScaled(output);
  }

  public boolean dequantizes() {
    return isScaled(input);
  }

  private static boolean isScaled(Operand operand) {
    return !operand.scales().isEmpty() || operand.slot().storage() instanceof Format;
  }
}
