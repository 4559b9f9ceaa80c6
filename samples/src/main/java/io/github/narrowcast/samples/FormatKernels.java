package io.github.narrowcast.samples;

import static io.github.narrowcast.DType.F32;

import io.github.narrowcast.Format;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.dsl.Cast;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Quantize;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.scalar.Float4E2M1;
import io.github.narrowcast.scalar.Float8E4M3;
import io.github.narrowcast.scalar.Float8E8M0;
import io.github.narrowcast.scalar.MXFP4;
import io.github.narrowcast.scalar.Q4_0;
import io.github.narrowcast.scalar.Q4_1;
import io.github.narrowcast.scalar.Q4_K;
import io.github.narrowcast.scalar.Q5_K;
import io.github.narrowcast.scalar.Q6_K;
import io.github.narrowcast.scalar.Q8_0;

/** For {@link Formats}: kernels that encode a weight matrix, and that multiply it by a vector. */
@Kernels
@SuppressWarnings("NullAway") // It mistakes any @Contract for a nullness contract.
interface FormatKernels {
  String MATVEC = "k,nk->n";

  @Cast
  void toBf16(@In Tensor<Float32> from, @Out Tensor<BFloat16> w);

  @Quantize("nk")
  void toF8(
      @In Tensor<Float32> from,
      @Out Tensor<Float8E4M3> w,
      @Scale(value = "w", axes = "n", computed = true) Tensor<Float32> scales);

  @Quantize
  void toQ8_0(@In Tensor<Float32> from, @Out Tensor<Q8_0> w);

  @Quantize
  void toQ4_0(@In Tensor<Float32> from, @Out Tensor<Q4_0> w);

  @Quantize("nk")
  void toMxfp4(
      @In Tensor<Float32> from,
      @Out Tensor<Float4E2M1> w,
      @Scale(value = "w", axes = "nk", block = 32, computed = true) Tensor<Float8E8M0> scales);

  @Quantize("nk")
  void toNvfp4(
      @In Tensor<Float32> from,
      @Out Tensor<Float4E2M1> w,
      @Scale(value = "w", axes = "nk", block = 16, computed = true) Tensor<Float8E4M3> scales,
      @Scale(value = "w", computed = true) float[] global);

  // Float weights are widened, and meet the exact activations.

  @Contract(MATVEC)
  void f32(@In(F32) float[] x, @In Tensor<Float32> w, @Out(F32) float[] y);

  @Contract(MATVEC)
  void bf16(@In(F32) float[] x, @In(as = F32) Tensor<BFloat16> w, @Out(F32) float[] y);

  @Contract(MATVEC)
  void f8(
      @In(F32) float[] x,
      @In(as = F32) Tensor<Float8E4M3> w,
      @Scale(value = "w", axes = "n") Tensor<Float32> scales,
      @Out(F32) float[] y);

  // Block-scaled weights meet activations rounded to 8 bits, in an integer product.

  @Contract(MATVEC)
  void mxfp4(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In Tensor<Float4E2M1> w,
      @Scale(value = "w", axes = "nk", block = 32) Tensor<Float8E8M0> scales,
      @Out(F32) float[] y);

  @Contract(MATVEC)
  void nvfp4(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In Tensor<Float4E2M1> w,
      @Scale(value = "w", axes = "nk", block = 16) Tensor<Float8E4M3> scales,
      @Scale("w") float global,
      @Out(F32) float[] y);

  @Contract(MATVEC)
  void q8_0(
      @In(value = F32, quantize = Format.Q8_0) float[] x, @In Tensor<Q8_0> w, @Out(F32) float[] y);

  @Contract(MATVEC)
  void q4_0(
      @In(value = F32, quantize = Format.Q8_0) float[] x, @In Tensor<Q4_0> w, @Out(F32) float[] y);

  @Contract(MATVEC)
  void q4_1(
      @In(value = F32, quantize = Format.Q8_0) float[] x, @In Tensor<Q4_1> w, @Out(F32) float[] y);

  @Contract(MATVEC)
  void q4_k(
      @In(value = F32, quantize = Format.Q8_0) float[] x, @In Tensor<Q4_K> w, @Out(F32) float[] y);

  @Contract(MATVEC)
  void q5_k(
      @In(value = F32, quantize = Format.Q8_0) float[] x, @In Tensor<Q5_K> w, @Out(F32) float[] y);

  @Contract(MATVEC)
  void q6_k(
      @In(value = F32, quantize = Format.Q8_0) float[] x, @In Tensor<Q6_K> w, @Out(F32) float[] y);

  @Contract(MATVEC)
  void ggufMxfp4(
      @In(value = F32, quantize = Format.Q8_0) float[] x, @In Tensor<MXFP4> w, @Out(F32) float[] y);
}
