package io.github.narrowcast.toolkit;

import io.github.narrowcast.DType;
import java.util.Arrays;

/** The type in which a training run computes. Master weights are f32 in every mode. */
public enum Precision {
  /** Single precision throughout. */
  FP32(DType.F32),
  /** IEEE half precision, whose narrow range needs a {@link LossScaler}. */
  FP16(DType.F16),
  /** Bfloat16, which has the range of f32. */
  BF16(DType.BF16),
  /** The 8-bit float with three fraction bits, under one scale for each tensor. */
  FP8_E4M3(DType.F8E4M3);

  private final DType dtype;

  Precision(DType dtype) {
    this.dtype = dtype;
  }

  /**
   * {@return the mode with a given name}
   *
   * @param name its printed name or that of its constant, in any case
   * @throws IllegalArgumentException if no mode has that name
   */
  public static Precision parse(String name) {
    String constant = name.strip().replace('-', '_');
    for (Precision precision : values()) {
      if (precision.name().equalsIgnoreCase(constant)) {
        return precision;
      }
    }
    throw new IllegalArgumentException(
        "\"" + name + "\" is not one of the precisions " + Arrays.toString(values()));
  }

  /** {@return the type of the compute weights} */
  public DType dtype() {
    return dtype;
  }

  /** {@return {@code FP32}, {@code FP16}, {@code BF16} or {@code FP8-E4M3}} */
  @Override
  public String toString() {
    return name().replace('_', '-');
  }
}
