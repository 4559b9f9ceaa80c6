package io.github.narrowcast.benchmarks;

import io.github.narrowcast.DType;

/** What a product computes from a row of activations and a row of weights. */
enum Formula {
  DOT,
  /** Dot products with the rows that {@link #row} lists. */
  LISTED_DOT,
  SQUARED_L2,
  COSINE,
  /** A bias and a ReLU, stored as bf16. */
  BIAS_RELU,
  /** An integer bias and scales, stored as f32. */
  DEQUANTIZE,
  /** An integer bias, scales and a ReLU, stored as u8. */
  REQUANTIZE;

  static final float X_SCALE = 0x1p-6f;
  static final float Y_SCALE = 0.5f;

  /** A prime, so that its multiples visit every row. */
  private static final long SCATTER = 1_000_003;

  static float bias(int column) {
    return (float) (column % 7 * 4 - 12);
  }

  static float integerBias(int column) {
    return 4096 * bias(column);
  }

  static float weightScale(int column) {
    return (1 + column % 3) / 256f;
  }

  /** The row of weights, out of {@code n}, behind a column of the output. */
  int row(int column, int n) {
    return this == LISTED_DOT ? (int) (column * SCATTER % n) : column;
  }

  DType output(DType accumulator) {
    return switch (this) {
      case DOT, LISTED_DOT, SQUARED_L2 -> accumulator;
      case COSINE, DEQUANTIZE -> DType.F32;
      case BIAS_RELU -> DType.BF16;
      case REQUANTIZE -> DType.U8;
    };
  }

  /** The result in {@code column}, given the three sums of products that two rows make. */
  double apply(double xw, double xx, double ww, int column) {
    double scaled = (xw + integerBias(column)) * X_SCALE * weightScale(column);
    return switch (this) {
      case DOT, LISTED_DOT -> xw;
      case SQUARED_L2 -> xx - 2 * xw + ww;
      case COSINE -> xw / Math.sqrt(xx * ww);
      case BIAS_RELU -> Math.max(0, xw + bias(column));
      case DEQUANTIZE -> scaled;
      case REQUANTIZE -> Math.clamp(Math.rint(scaled / Y_SCALE), 0, 255);
    };
  }
}
