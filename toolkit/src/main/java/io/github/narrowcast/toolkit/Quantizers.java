package io.github.narrowcast.toolkit;

import io.github.narrowcast.Format;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.scalar.Float4E2M1;
import io.github.narrowcast.scalar.Float8E4M3;
import io.github.narrowcast.scalar.Float8E8M0;
import io.github.narrowcast.scalar.Int8;
import io.github.narrowcast.scalar.MXFP4;
import io.github.narrowcast.scalar.Q4_0;
import io.github.narrowcast.scalar.Q4_1;
import io.github.narrowcast.scalar.Q4_K;
import io.github.narrowcast.scalar.Q5_K;
import io.github.narrowcast.scalar.Q6_K;
import io.github.narrowcast.scalar.Q8_0;

/**
 * Vectorized quantizers and dequantizers, ready to call without the annotation processor.
 *
 * <p>The quantizers compute their scales. A block of zeros gets zero codes, and a block with a NaN
 * or an infinity gets a NaN scale. A mismatched shape is an {@link IllegalArgumentException},
 * thrown before anything is written. All methods are thread-safe and run on the caller's thread.
 */
public final class Quantizers {
  /** The elements that share a scale in MXFP4. */
  public static final int MXFP4_BLOCK = 32;

  /** The elements that share a scale in NVFP4. */
  public static final int NVFP4_BLOCK = 16;

  private static final QuantizerKernels KERNELS = new QuantizerKernelsImpl();

  private Quantizers() {}

  /**
   * Quantizes to Q8_0 blocks, as ggml does.
   *
   * @param from the values
   * @param to the blocks, of the same shape
   */
  public static void toQ8_0(Tensor<Float32> from, Tensor<Q8_0> to) {
    KERNELS.toQ8_0(from, to);
  }

  /**
   * Quantizes to Q4_0 blocks, as ggml does.
   *
   * @param from the values
   * @param to the blocks, of the same shape
   */
  public static void toQ4_0(Tensor<Float32> from, Tensor<Q4_0> to) {
    KERNELS.toQ4_0(from, to);
  }

  /**
   * Dequantizes blocks of any {@link Format}, such as a tensor of a GGUF file.
   *
   * @param from the blocks
   * @param to the values, of the same shape
   * @throws IllegalArgumentException if the input holds a dtype and not a format
   */
  public static void dequantize(Tensor<?> from, Tensor<Float32> to) {
    if (!(from.storage() instanceof Format format)) {
      throw new IllegalArgumentException(
          "from holds " + from.storage() + ", which is not a block format; see Casts");
    }
    switch (format) {
      case Q8_0 -> KERNELS.fromQ8_0(from.as(Q8_0.class), to);
      case Q4_0 -> KERNELS.fromQ4_0(from.as(Q4_0.class), to);
      case Q4_1 -> KERNELS.fromQ4_1(from.as(Q4_1.class), to);
      case Q4_K -> KERNELS.fromQ4_K(from.as(Q4_K.class), to);
      case Q5_K -> KERNELS.fromQ5_K(from.as(Q5_K.class), to);
      case Q6_K -> KERNELS.fromQ6_K(from.as(Q6_K.class), to);
      case MXFP4 -> KERNELS.fromMxfp4Blocks(from.as(MXFP4.class), to);
    }
  }

  /**
   * Quantizes each row to i8, under its largest magnitude divided by 127.
   *
   * @param from the values, of shape [n, k]
   * @param codes the codes, of shape [n, k]
   * @param scales the scales, of shape [n]
   */
  public static void toInt8Rows(Tensor<Float32> from, Tensor<Int8> codes, Tensor<Float32> scales) {
    KERNELS.toInt8Rows(from, codes, scales);
  }

  /**
   * Dequantizes i8 with one scale for each row.
   *
   * @param codes the codes, of shape [n, k]
   * @param scales the scales, of shape [n]
   * @param to the values, of shape [n, k]
   */
  public static void fromInt8Rows(Tensor<Int8> codes, Tensor<Float32> scales, Tensor<Float32> to) {
    KERNELS.fromInt8Rows(codes, scales, to);
  }

  /**
   * Quantizes to MXFP4 with separate scales, as safetensors checkpoints hold it.
   *
   * @param from the values, of shape [n, k]
   * @param codes the codes, of shape [n, k]
   * @param scales the scales, of shape [n, k / 32]
   */
  public static void toMxfp4(
      Tensor<Float32> from, Tensor<Float4E2M1> codes, Tensor<Float8E8M0> scales) {
    KERNELS.toMxfp4(from, codes, scales);
  }

  /**
   * Dequantizes MXFP4 with separate scales.
   *
   * @param codes the codes, of shape [n, k]
   * @param scales the scales, of shape [n, k / 32]
   * @param to the values, of shape [n, k]
   */
  public static void fromMxfp4(
      Tensor<Float4E2M1> codes, Tensor<Float8E8M0> scales, Tensor<Float32> to) {
    KERNELS.fromMxfp4(codes, scales, to);
  }

  /**
   * Quantizes to NVFP4, in which a value is {@code code * (scale * globalScale)}.
   *
   * @param from the values, of shape [n, k]
   * @param codes the codes, of shape [n, k]
   * @param scales the scales, of shape [n, k / 16]
   * @return the global scale: the largest magnitude divided by 6 x 448
   */
  public static float toNvfp4(
      Tensor<Float32> from, Tensor<Float4E2M1> codes, Tensor<Float8E4M3> scales) {
    float[] globalScale = new float[1];
    KERNELS.toNvfp4(from, codes, scales, globalScale);
    return globalScale[0];
  }

  /**
   * Dequantizes NVFP4.
   *
   * @param codes the codes, of shape [n, k]
   * @param scales the scales, of shape [n, k / 16]
   * @param globalScale the factor of every scale, which ModelOpt calls {@code weight_scale_2}
   * @param to the values, of shape [n, k]
   */
  public static void fromNvfp4(
      Tensor<Float4E2M1> codes, Tensor<Float8E4M3> scales, float globalScale, Tensor<Float32> to) {
    KERNELS.fromNvfp4(codes, scales, globalScale, to);
  }
}
