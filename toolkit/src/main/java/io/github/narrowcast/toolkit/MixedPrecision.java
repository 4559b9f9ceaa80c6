package io.github.narrowcast.toolkit;

import io.github.narrowcast.Tensor;
import io.github.narrowcast.scalar.Storable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The weights of a mixed-precision training run: f32 master weights that take the updates, and a
 * copy in the {@linkplain Precision mode's} dtype for the forward and backward passes.
 *
 * <p>Parameters are numbered from 0 in the order of their declaration. Gradients come as one
 * row-major {@code float[]} for each, and are never changed. Gradients of the wrong count or length
 * are an {@link IllegalArgumentException}, thrown before anything changes. Nothing allocates once
 * it is built. It is not thread-safe.
 */
public final class MixedPrecision {
  private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

  private final Precision precision;
  private final Weights[] parameters;
  private final @Nullable LossScaler scaler;
  private long successfulSteps;
  private long skippedSteps;

  private MixedPrecision(Precision precision, Weights[] parameters, @Nullable LossScaler scaler) {
    this.precision = precision;
    this.parameters = parameters;
    this.scaler = scaler;
  }

  /**
   * {@return a builder with no parameters yet}
   *
   * @param precision the type to compute in
   */
  public static Builder builder(Precision precision) {
    return new Builder(Objects.requireNonNull(precision, "precision"));
  }

  /** {@return the mode} */
  public Precision precision() {
    return precision;
  }

  /** {@return how many parameters there are} */
  public int parameterCount() {
    return parameters.length;
  }

  /**
   * {@return the master weights themselves, row-major and at first zero} Call {@link #refresh}
   * after writing to them.
   *
   * @param parameter its number
   */
  public float[] masterWeights(int parameter) {
    return weights(parameter).master;
  }

  /**
   * {@return the compute weights, which are the same tensor for the whole run} In FP32 they are a
   * view of the master weights.
   *
   * @param parameter its number
   */
  public Tensor<?> computeWeights(int parameter) {
    return weights(parameter).compute;
  }

  /**
   * {@return the compute weights, typed}
   *
   * @param <T> the scalar class of the mode
   * @param parameter its number
   * @param type that class
   * @throws IllegalArgumentException if the mode has another dtype
   */
  public <T extends Storable> Tensor<T> computeWeights(int parameter, Class<T> type) {
    return computeWeights(parameter).as(type);
  }

  /**
   * {@return what the compute weights must be multiplied by} It is 1 except in FP8, where it is the
   * smallest power of two under which no weight saturates, or NaN if a weight is not finite. Read
   * it again after each step.
   *
   * @param parameter its number
   */
  public float computeScale(int parameter) {
    return weights(parameter).scale();
  }

  private Weights weights(int parameter) {
    return parameters[Objects.checkIndex(parameter, parameters.length)];
  }

  /** Rounds the master weights into the compute weights. Updates and steps do so themselves. */
  public void refresh() {
    for (Weights weights : parameters) {
      weights.refresh();
    }
  }

  /** {@return the loss scaler, if there is one} */
  public Optional<LossScaler> scaler() {
    return Optional.ofNullable(scaler);
  }

  /** {@return what to multiply the loss by before the backward pass: 1 without a scaler} */
  public float lossScale() {
    return scaler == null ? 1 : scaler.scale();
  }

  /**
   * {@return whether any gradient is infinite or NaN, or would be once unscaled}
   *
   * @param gradients the gradients of the scaled loss
   */
  public boolean hasOverflow(float[]... gradients) {
    checkGradients(gradients);
    for (float[] gradient : gradients) {
      if (!Float.isFinite(FloatRuns.largest(gradient, 0, gradient.length) * unscale())) {
        return true;
      }
    }
    return false;
  }

  /**
   * Subtracts {@code learningRate * gradient} from each weight, and refreshes. Unlike {@link #step}
   * it neither unscales nor looks for an overflow, and leaves the scaler and statistics alone.
   *
   * @param learningRate finite and not negative
   * @param gradients the gradients of the unscaled loss
   */
  public void update(float learningRate, float[]... gradients) {
    checkLearningRate(learningRate);
    checkGradients(gradients);
    descend(gradients, 1, learningRate);
  }

  /**
   * Takes a whole step: updates by the unscaled gradients unless they {@linkplain #hasOverflow
   * overflow}, adjusts the loss scale and counts the outcome.
   *
   * @param learningRate finite and not negative
   * @param gradients the gradients of the loss times {@link #lossScale()}
   * @return true if the weights were updated, and false if the step was skipped
   */
  public boolean step(float learningRate, float[]... gradients) {
    checkLearningRate(learningRate);
    boolean overflow = hasOverflow(gradients);
    if (overflow) {
      skippedSteps++;
    } else {
      descend(gradients, unscale(), learningRate);
      successfulSteps++;
    }
    if (scaler != null) {
      scaler.update(overflow);
    }
    return !overflow;
  }

  /** {@return how the steps so far have gone} */
  public Statistics statistics() {
    return new Statistics(successfulSteps, skippedSteps, lossScale());
  }

  private float unscale() {
    return scaler == null ? 1 : scaler.reciprocal();
  }

  private void descend(float[][] gradients, float unscale, float learningRate) {
    for (int i = 0; i < parameters.length; i++) {
      parameters[i].descend(gradients[i], unscale, learningRate);
    }
  }

  private static void checkLearningRate(float rate) {
    if (rate < 0 || !Float.isFinite(rate)) {
      throw new IllegalArgumentException(
          "learningRate is " + rate + ", but must be finite and not negative");
    }
  }

  private void checkGradients(float[][] gradients) {
    if (gradients.length != parameters.length) {
      throw new IllegalArgumentException(
          "the count of gradients is %d, but that of parameters is %d"
              .formatted(gradients.length, parameters.length));
    }
    for (int i = 0; i < gradients.length; i++) {
      if (gradients[i] == null) {
        throw new NullPointerException("gradient " + i + " is null");
      }
      Tensor<?> weights = parameters[i].compute;
      if (gradients[i].length != weights.length()) {
        throw new IllegalArgumentException(
            "gradient %d has length %d, but its parameter of shape %s has %d"
                .formatted(
                    i, gradients[i].length, Arrays.toString(weights.shape()), weights.length()));
      }
    }
  }

  /**
   * The record of a run.
   *
   * @param successfulSteps the steps that updated the weights
   * @param skippedSteps the steps that overflowed
   * @param scale the current loss scale
   */
  public record Statistics(long successfulSteps, long skippedSteps, float scale) {}

  /** Collects the parameters and the scaler of a run. */
  public static final class Builder {
    private final Precision precision;
    private final List<long[]> shapes = new ArrayList<>();
    private boolean defaultScaler = true;
    private @Nullable LossScaler scaler;

    private Builder(Precision precision) {
      this.precision = precision;
    }

    /**
     * Adds a parameter.
     *
     * @param shape the size of each axis
     * @return this builder
     */
    public Builder parameter(long... shape) {
      shapes.add(shape.clone());
      return this;
    }

    /**
     * Uses a given scaler. Otherwise FP16 has one with the default settings, and no other mode
     * does.
     *
     * @param scaler the scaler, which each step updates
     * @return this builder
     */
    public Builder scaler(LossScaler scaler) {
      this.scaler = Objects.requireNonNull(scaler, "scaler");
      defaultScaler = false;
      return this;
    }

    /**
     * Leaves the loss unscaled, even in FP16.
     *
     * @return this builder
     */
    public Builder noScaler() {
      scaler = null;
      defaultScaler = false;
      return this;
    }

    /**
     * {@return a run whose weights are all zero}
     *
     * @throws IllegalArgumentException if a shape has a negative size, or more elements than an
     *     array
     */
    public MixedPrecision build() {
      int[] lengths = shapes.stream().mapToInt(Builder::length).toArray();
      Weights[] parameters = new Weights[lengths.length];
      Arrays.setAll(parameters, i -> Weights.of(precision, shapes.get(i), lengths[i]));
      boolean scaled = defaultScaler && precision == Precision.FP16;
      return new MixedPrecision(
          precision, parameters, scaled ? LossScaler.builder().build() : scaler);
    }

    private static int length(long[] shape) {
      double length = Arrays.stream(shape).asDoubleStream().reduce(1, (a, b) -> a * b);
      if (length > MAX_LENGTH || Arrays.stream(shape).anyMatch(size -> size < 0)) {
        throw new IllegalArgumentException(
            "a parameter of shape %s must have no negative size and at most %d elements"
                .formatted(Arrays.toString(shape), MAX_LENGTH));
      }
      return (int) length;
    }
  }
}
