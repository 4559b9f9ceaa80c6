package io.github.narrowcast.conformance.spec;

import io.github.narrowcast.Overflow;
import java.util.List;

/**
 * An {@code @Out} operand.
 *
 * @param overflow null if the spec names none
 * @param bias null if there is none
 */
public record Output(
    Slot slot,
    Side zero,
    List<Side> scales,
    Overflow overflow,
    Side bias,
    boolean accumulate,
    Clamp clamp)
    implements Operand {
  /** The {@code relu}, {@code min} and {@code max} attributes. */
  public record Clamp(boolean relu, double min, double max) {
    public static final Clamp NONE =
        new Clamp(false, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

    public double apply(double value) {
      return Math.clamp(value, relu ? Math.max(min, 0) : min, max);
    }
  }

  public Output(Slot slot, Side zero, List<Side> scales, Overflow overflow) {
    this(slot, zero, scales, overflow, null, false, Clamp.NONE);
  }
}
