package io.github.narrowcast.processor.model;

import io.github.narrowcast.DType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An input with its side operands.
 *
 * @param as the staging type that the user named
 * @param quantized whether it is rounded to Q8_0 inside the kernel
 * @param scales none, one, or one followed by a per-tensor factor
 * @param rows the {@code @Rows} parameter, which lists positions along the first axis
 */
public record Input(
    Buffer buffer,
    @Nullable DType as,
    boolean quantized,
    @Nullable Side zeroPoint,
    List<Side> scales,
    @Nullable String rows) {

  /** The type in which the operand meets its partner. */
  public DType staged() {
    if (as != null) {
      return as;
    }
    if (zeroPoint != null) {
      return buffer.dtype().bits() == 4 ? DType.I5 : DType.I9;
    }
    return buffer.dtype();
  }

  /** The values of an integer operand once its zero point is subtracted. */
  public Range range() {
    Range stored = new Range(buffer.dtype().min(), buffer.dtype().max());
    return zeroPoint == null ? stored : stored.minus(stored);
  }
}
