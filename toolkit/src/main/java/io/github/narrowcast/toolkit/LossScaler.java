package io.github.narrowcast.toolkit;

import java.util.Objects;

/**
 * Dynamic loss scaling, which keeps small gradients from underflowing in FP16.
 *
 * <p>Multiply the loss by {@link #scale()} before the backward pass, {@link #unscale} the gradients
 * after it, and report the outcome to {@link #update}. The scale grows after a run of clean steps
 * and shrinks on an overflow, as PyTorch's {@code GradScaler} does, but never falls below a floor.
 * It is always finite and positive. A scaler is not thread-safe.
 */
public final class LossScaler {
  private final double growthFactor;
  private final double backoffFactor;
  private final int growthInterval;
  private final float minScale;

  private float scale;
  private int cleanSteps;
  private long consecutiveOverflows;

  private LossScaler(Builder builder) {
    growthFactor = builder.growthFactor;
    backoffFactor = builder.backoffFactor;
    growthInterval = builder.growthInterval;
    minScale = builder.minScale;
    scale = aboveFloor("initialScale", builder.initialScale);
  }

  /**
   * {@return a builder that starts at 65536, doubles after 2000 clean steps and halves down to 1}
   */
  public static Builder builder() {
    return new Builder();
  }

  /** {@return the current scale} */
  public float scale() {
    return scale;
  }

  /**
   * {@return a loss, or its gradient, times the current scale}
   *
   * @param loss the value to scale
   */
  public float scaleLoss(float loss) {
    return loss * scale;
  }

  /**
   * Multiplies gradients by the reciprocal of the scale, in place, and checks them in the same
   * pass.
   *
   * @param gradients the gradients of the scaled loss
   * @return whether any is now infinite or NaN
   */
  public boolean unscale(float[]... gradients) {
    for (int i = 0; i < gradients.length; i++) {
      if (gradients[i] == null) {
        throw new NullPointerException("gradient " + i + " is null");
      }
    }
    float reciprocal = reciprocal();
    boolean overflow = false;
    for (float[] gradient : gradients) {
      for (int from = 0, to; from < gradient.length; from = to) {
        to = FloatRuns.chunkEnd(from, gradient.length);
        FloatRuns.multiply(gradient, from, to, reciprocal);
        overflow |= !Float.isFinite(FloatRuns.largest(gradient, from, to));
      }
    }
    return overflow;
  }

  float reciprocal() {
    return 1 / scale;
  }

  /**
   * Adjusts the scale after a step. Growth that would make it infinite is skipped.
   *
   * @param overflow whether the step had a gradient that was infinite or NaN
   */
  public void update(boolean overflow) {
    if (overflow) {
      scale = Math.max((float) (scale * backoffFactor), minScale);
      cleanSteps = 0;
      consecutiveOverflows++;
      return;
    }
    consecutiveOverflows = 0;
    if (cleanSteps < growthInterval - 1) {
      cleanSteps++;
      return;
    }
    float grown = (float) (scale * growthFactor);
    scale = Float.isFinite(grown) ? grown : scale;
    cleanSteps = 0;
  }

  /** {@return the overflows since the last clean step} A long run means that training diverged. */
  public long consecutiveOverflows() {
    return consecutiveOverflows;
  }

  /** {@return what a checkpoint must hold besides the settings} */
  public State state() {
    return new State(scale, cleanSteps, consecutiveOverflows);
  }

  /**
   * Continues from a checkpoint.
   *
   * @param state what {@link #state()} returned
   * @throws IllegalArgumentException if its scale is below the floor of this scaler
   */
  public void restore(State state) {
    scale = aboveFloor("scale", Objects.requireNonNull(state, "state").scale());
    cleanSteps = state.cleanSteps();
    consecutiveOverflows = state.consecutiveOverflows();
  }

  private float aboveFloor(String name, float value) {
    require(value >= minScale, name, value, "at least minScale, " + minScale);
    return value;
  }

  private static float requireScale(String name, double value) {
    float scale = (float) value;
    require(scale > 0 && Float.isFinite(scale), name, value, "a positive, finite float");
    return scale;
  }

  private static void require(boolean condition, String name, Number value, String rule) {
    if (!condition) {
      throw new IllegalArgumentException(name + " is " + value + ", but must be " + rule);
    }
  }

  /**
   * The part of a scaler that changes.
   *
   * @param scale the current scale
   * @param cleanSteps the steps since the last overflow or attempt to grow
   * @param consecutiveOverflows the overflows since the last clean step
   */
  public record State(float scale, int cleanSteps, long consecutiveOverflows) {
    /**
     * Checks the values.
     *
     * @throws IllegalArgumentException if the scale is not positive and finite, or a count is
     *     negative
     */
    public State {
      requireScale("scale", scale);
      require(cleanSteps >= 0, "cleanSteps", cleanSteps, "at least 0");
      require(
          consecutiveOverflows >= 0, "consecutiveOverflows", consecutiveOverflows, "at least 0");
    }
  }

  /** The settings of a scaler. A value out of range is an {@link IllegalArgumentException}. */
  public static final class Builder {
    private float initialScale = 65536;
    private double growthFactor = 2;
    private double backoffFactor = 0.5;
    private int growthInterval = 2000;
    private float minScale = 1;

    private Builder() {}

    /**
     * Sets the first scale.
     *
     * @param scale a positive, finite float; 65536 by default
     * @return this builder
     */
    public Builder initialScale(double scale) {
      initialScale = requireScale("initialScale", scale);
      return this;
    }

    /**
     * Sets what a run of clean steps multiplies the scale by.
     *
     * @param factor at least 1; 2 by default
     * @return this builder
     */
    public Builder growthFactor(double factor) {
      require(
          factor >= 1 && Double.isFinite(factor), "growthFactor", factor, "finite and at least 1");
      growthFactor = factor;
      return this;
    }

    /**
     * Sets what an overflow multiplies the scale by.
     *
     * @param factor above 0 and at most 1; 0.5 by default
     * @return this builder
     */
    public Builder backoffFactor(double factor) {
      require(factor > 0 && factor <= 1, "backoffFactor", factor, "above 0 and at most 1");
      backoffFactor = factor;
      return this;
    }

    /**
     * Sets how many clean steps in a row make the scale grow.
     *
     * @param steps at least 1; 2000 by default
     * @return this builder
     */
    public Builder growthInterval(int steps) {
      require(steps >= 1, "growthInterval", steps, "at least 1");
      growthInterval = steps;
      return this;
    }

    /**
     * Sets the floor of the scale. However low it is, the scale stops at {@link Float#MIN_NORMAL},
     * so that its reciprocal stays finite.
     *
     * @param scale at least 0; 1 by default
     * @return this builder
     */
    public Builder minScale(double scale) {
      require(
          scale >= 0 && scale <= Float.MAX_VALUE,
          "minScale",
          scale,
          "a finite float of at least 0");
      minScale = Math.max((float) scale, Float.MIN_NORMAL);
      return this;
    }

    /**
     * {@return a new scaler}
     *
     * @throws IllegalArgumentException if the initial scale is below the floor
     */
    public LossScaler build() {
      return new LossScaler(this);
    }
  }
}
