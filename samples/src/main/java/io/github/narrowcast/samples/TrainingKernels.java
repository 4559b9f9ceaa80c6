package io.github.narrowcast.samples;

import io.github.narrowcast.Tensor;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Quantize;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Float16;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.scalar.Float8E4M3;

/** One product for each precision. The backward pass calls it on transposed views. */
@SuppressWarnings("NullAway") // It takes any annotation named Contract for its own.
@Kernels
interface TrainingKernels {
  @Contract("mk,kn->mn")
  void fp32(@In Tensor<Float32> a, @In Tensor<Float32> b, @Out Tensor<Float32> y);

  @Contract("mk,kn->mn")
  void fp16(@In Tensor<Float16> a, @In Tensor<Float16> b, @Out Tensor<Float32> y);

  @Contract("mk,kn->mn")
  void bf16(@In Tensor<BFloat16> a, @In Tensor<BFloat16> b, @Out Tensor<Float32> y);

  @Contract("mk,kn->mn")
  void fp8(
      @In Tensor<Float8E4M3> a,
      @Scale("a") float aScale,
      @In Tensor<Float8E4M3> b,
      @Scale("b") float bScale,
      @Out Tensor<Float32> y);

  @Quantize
  void toFp8(
      @In Tensor<Float32> from,
      @Out Tensor<Float8E4M3> to,
      @Scale(value = "to", computed = true) float[] scale);
}
