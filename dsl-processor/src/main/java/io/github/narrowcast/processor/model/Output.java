package io.github.narrowcast.processor.model;

import io.github.narrowcast.Overflow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An output with its side operands and the steps that lead to it.
 *
 * @param overflow as the user named it
 * @param min the lower end of the clamp: at least 0 with ReLU, negative infinity without a clamp
 * @param scales none, one, or one followed by a per-tensor factor
 */
public record Output(
    Buffer buffer,
    @Nullable Overflow overflow,
    boolean accumulate,
    double min,
    double max,
    @Nullable Side zeroPoint,
    List<Side> scales,
    @Nullable Side bias) {

  public boolean clamps() {
    return min > Double.NEGATIVE_INFINITY || max < Double.POSITIVE_INFINITY;
  }
}
