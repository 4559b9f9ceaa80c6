package io.github.narrowcast.samples;

import io.github.narrowcast.Tensor;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Float16;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.scalar.Float8E4M3;
import io.github.narrowcast.toolkit.Casts;
import io.github.narrowcast.toolkit.MixedPrecision;
import io.github.narrowcast.toolkit.Precision;
import java.util.Random;

/** A classifier with one hidden ReLU layer. All five products of a step take narrow operands. */
final class Perceptron {
  static final int BATCH = 128;
  static final int INPUTS = 64;
  static final int HIDDEN = 256;
  static final int CLASSES = 16;

  private static final TrainingKernels KERNELS = new TrainingKernelsImpl();

  /** A matrix in the mode's dtype. Its values are its elements times the scale. */
  private record Narrow(Tensor<?> elements, float scale) {
    Narrow transpose() {
      return new Narrow(elements.transpose(), scale);
    }
  }

  private final MixedPrecision weights;
  private final Matrix inputs;
  private final Matrix hidden;
  private final Matrix logits;
  private final Matrix hiddenGradient;
  private final Matrix firstGradient;
  private final Matrix secondGradient;

  Perceptron(Precision precision, Random random) {
    weights =
        MixedPrecision.builder(precision)
            .parameter(INPUTS, HIDDEN)
            .parameter(HIDDEN, CLASSES)
            .build();
    initialize(weights.masterWeights(0), INPUTS, random);
    initialize(weights.masterWeights(1), HIDDEN, random);
    weights.refresh();
    inputs = new Matrix(precision, BATCH, INPUTS);
    hidden = new Matrix(precision, BATCH, HIDDEN);
    logits = new Matrix(precision, BATCH, CLASSES);
    hiddenGradient = new Matrix(precision, BATCH, HIDDEN);
    firstGradient = new Matrix(precision, INPUTS, HIDDEN);
    secondGradient = new Matrix(precision, HIDDEN, CLASSES);
  }

  private static void initialize(float[] layer, int fanIn, Random random) {
    for (int i = 0; i < layer.length; i++) {
      layer[i] = (float) random.nextGaussian(0, 1 / Math.sqrt(fanIn));
    }
  }

  MixedPrecision.Statistics statistics() {
    return weights.statistics();
  }

  /** Learns from one batch, and returns the mean cross-entropy that it had on it before. */
  double step(float[] features, int[] labels, float learningRate) {
    System.arraycopy(features, 0, inputs.values, 0, features.length);
    Narrow x = inputs.narrow();
    hidden.setToProduct(x, layer(0));
    for (int i = 0; i < hidden.values.length; i++) {
      hidden.values[i] = Math.max(hidden.values[i], 0);
    }
    Narrow h = hidden.narrow();
    logits.setToProduct(h, layer(1));

    double loss = replaceLogitsByGradient(labels);
    Narrow dy = logits.narrow();
    secondGradient.setToProduct(h.transpose(), dy);
    hiddenGradient.setToProduct(dy, layer(1).transpose());
    for (int i = 0; i < hidden.values.length; i++) {
      hiddenGradient.values[i] *= Math.signum(hidden.values[i]); // The slope of ReLU.
    }
    firstGradient.setToProduct(x.transpose(), hiddenGradient.narrow());

    weights.step(learningRate, firstGradient.values, secondGradient.values);
    return loss;
  }

  private Narrow layer(int number) {
    return new Narrow(weights.computeWeights(number), weights.computeScale(number));
  }

  /** Returns the mean loss, and leaves the gradient of the scaled loss in place of the logits. */
  private double replaceLogitsByGradient(int[] labels) {
    float[] values = logits.values;
    double loss = 0;
    for (int row = 0; row < BATCH; row++) {
      int start = row * CLASSES;
      int label = start + labels[row];
      float top = values[start];
      for (int i = start; i < start + CLASSES; i++) {
        top = Math.max(top, values[i]);
      }
      loss += top - values[label];
      float total = 0;
      for (int i = start; i < start + CLASSES; i++) {
        values[i] = (float) Math.exp(values[i] - top);
        total += values[i];
      }
      loss += Math.log(total);
      for (int i = start; i < start + CLASSES; i++) {
        values[i] = (values[i] / total - (i == label ? 1 : 0)) * weights.lossScale() / BATCH;
      }
    }
    return loss / BATCH;
  }

  /** An f32 matrix with room for its narrow copy. */
  private static final class Matrix {
    final float[] values;
    private final Precision precision;
    private final Tensor<Float32> wide;
    private final Tensor<?> narrow;
    private final float[] scale = {1};

    Matrix(Precision precision, int rows, int columns) {
      this.precision = precision;
      values = new float[rows * columns];
      wide = Tensor.wrap(Float32.class, values, rows, columns);
      narrow =
          switch (precision) {
            case FP32 -> wide;
            case FP16 -> Tensor.allocate(Float16.class, rows, columns);
            case BF16 -> Tensor.allocate(BFloat16.class, rows, columns);
            case FP8_E4M3 -> Tensor.allocate(Float8E4M3.class, rows, columns);
          };
    }

    Narrow narrow() {
      switch (precision) {
        case FP32 -> {}
        case FP16 -> Casts.toF16(wide, narrow.as(Float16.class));
        case BF16 -> Casts.toBf16(wide, narrow.as(BFloat16.class));
        case FP8_E4M3 -> KERNELS.toFp8(wide, narrow.as(Float8E4M3.class), scale);
      }
      return new Narrow(narrow, scale[0]);
    }

    void setToProduct(Narrow left, Narrow right) {
      Tensor<?> a = left.elements();
      Tensor<?> b = right.elements();
      switch (precision) {
        case FP32 -> KERNELS.fp32(a.as(Float32.class), b.as(Float32.class), wide);
        case FP16 -> KERNELS.fp16(a.as(Float16.class), b.as(Float16.class), wide);
        case BF16 -> KERNELS.bf16(a.as(BFloat16.class), b.as(BFloat16.class), wide);
        case FP8_E4M3 ->
            KERNELS.fp8(
                a.as(Float8E4M3.class), left.scale(), b.as(Float8E4M3.class), right.scale(), wide);
      }
    }
  }
}
