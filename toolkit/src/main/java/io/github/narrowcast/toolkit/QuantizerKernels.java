package io.github.narrowcast.toolkit;

import io.github.narrowcast.Tensor;
import io.github.narrowcast.dsl.Dequantize;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Quantize;
import io.github.narrowcast.dsl.Scale;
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

/** The kernels behind {@link Quantizers}. */
@Kernels
interface QuantizerKernels {
  @Quantize
  void toQ8_0(@In Tensor<Float32> from, @Out Tensor<Q8_0> to);

  @Quantize
  void toQ4_0(@In Tensor<Float32> from, @Out Tensor<Q4_0> to);

  @Quantize("nk")
  void toInt8Rows(
      @In Tensor<Float32> from,
      @Out Tensor<Int8> codes,
      @Scale(value = "codes", axes = "n", computed = true) Tensor<Float32> scales);

  @Dequantize("nk")
  void fromInt8Rows(
      @In Tensor<Int8> codes,
      @Scale(value = "codes", axes = "n") Tensor<Float32> scales,
      @Out Tensor<Float32> to);

  @Quantize("nk")
  void toMxfp4(
      @In Tensor<Float32> from,
      @Out Tensor<Float4E2M1> codes,
      @Scale(value = "codes", axes = "nk", block = Quantizers.MXFP4_BLOCK, computed = true)
          Tensor<Float8E8M0> scales);

  @Dequantize("nk")
  void fromMxfp4(
      @In Tensor<Float4E2M1> codes,
      @Scale(value = "codes", axes = "nk", block = Quantizers.MXFP4_BLOCK)
          Tensor<Float8E8M0> scales,
      @Out Tensor<Float32> to);

  @Quantize("nk")
  void toNvfp4(
      @In Tensor<Float32> from,
      @Out Tensor<Float4E2M1> codes,
      @Scale(value = "codes", axes = "nk", block = Quantizers.NVFP4_BLOCK, computed = true)
          Tensor<Float8E4M3> scales,
      @Scale(value = "codes", computed = true) float[] globalScale);

  @Dequantize("nk")
  void fromNvfp4(
      @In Tensor<Float4E2M1> codes,
      @Scale(value = "codes", axes = "nk", block = Quantizers.NVFP4_BLOCK)
          Tensor<Float8E4M3> scales,
      @Scale("codes") float globalScale,
      @Out Tensor<Float32> to);

  @Dequantize
  void fromQ8_0(@In Tensor<Q8_0> from, @Out Tensor<Float32> to);

  @Dequantize
  void fromQ4_0(@In Tensor<Q4_0> from, @Out Tensor<Float32> to);

  @Dequantize
  void fromQ4_1(@In Tensor<Q4_1> from, @Out Tensor<Float32> to);

  @Dequantize
  void fromQ4_K(@In Tensor<Q4_K> from, @Out Tensor<Float32> to);

  @Dequantize
  void fromQ5_K(@In Tensor<Q5_K> from, @Out Tensor<Float32> to);

  @Dequantize
  void fromQ6_K(@In Tensor<Q6_K> from, @Out Tensor<Float32> to);

  @Dequantize
  void fromMxfp4Blocks(@In Tensor<MXFP4> from, @Out Tensor<Float32> to);
}
