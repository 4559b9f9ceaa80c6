package io.github.narrowcast.benchmarks;

import static io.github.narrowcast.DType.E8M0;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.F4E2M1;
import static io.github.narrowcast.DType.F8E4M3;
import static io.github.narrowcast.DType.I4;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U8;

import io.github.narrowcast.Format;
import io.github.narrowcast.dsl.Dequantize;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Quantize;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.dsl.ZeroPoint;

/** Quantizers and their inverses. */
@Kernels
interface QuantizerKernels {
  @Quantize
  void toI8(@In(F32) float[] x, @Out(I8) byte[] q, @Scale("q") float scale, int n);

  @Quantize
  void toF8(@In(F32) float[] x, @Out(F8E4M3) byte[] q, @Scale("q") float scale, int n);

  @Quantize
  void toU8Dynamic(
      @In(F32) float[] x,
      @Out(U8) byte[] q,
      @Scale(value = "q", computed = true) float[] scale,
      @ZeroPoint(value = "q", computed = true) byte[] zero,
      int n);

  @Quantize("nk")
  void toI8Rows(
      @In(F32) float[] x,
      @Out(I8) byte[] q,
      @Scale(value = "q", axes = "n", computed = true) float[] scales,
      int n,
      int k);

  @Quantize("nk")
  void toI4Blocks(
      @In(F32) float[] x,
      @Out(I4) byte[] q,
      @Scale(value = "q", axes = "nk", block = 32, computed = true) float[] scales,
      int n,
      int k);

  @Quantize("nk")
  void toMxfp4(
      @In(F32) float[] x,
      @Out(F4E2M1) byte[] q,
      @Scale(value = "q", axes = "nk", block = 32, dtype = E8M0, computed = true) byte[] scales,
      int n,
      int k);

  @Quantize("nk")
  void toNvfp4(
      @In(F32) float[] x,
      @Out(F4E2M1) byte[] q,
      @Scale(value = "q", axes = "nk", block = 16, dtype = F8E4M3, computed = true) byte[] scales,
      @Scale("q") float factor,
      int n,
      int k);

  @Dequantize
  void fromI8(@In(I8) byte[] q, @Scale("q") float scale, @Out(F32) float[] x, int n);

  @Quantize
  void toQ80(@In(F32) float[] x, @Out(format = Format.Q8_0) byte[] q, int n);

  @Quantize
  void toQ40(@In(F32) float[] x, @Out(format = Format.Q4_0) byte[] q, int n);

  @Dequantize
  void fromQ80(@In(format = Format.Q8_0) byte[] q, @Out(F32) float[] x, int n);

  @Dequantize
  void fromQ40(@In(format = Format.Q4_0) byte[] q, @Out(F32) float[] x, int n);

  @Dequantize
  void fromQ41(@In(format = Format.Q4_1) byte[] q, @Out(F32) float[] x, int n);

  @Dequantize
  void fromQ4k(@In(format = Format.Q4_K) byte[] q, @Out(F32) float[] x, int n);

  @Dequantize
  void fromQ5k(@In(format = Format.Q5_K) byte[] q, @Out(F32) float[] x, int n);

  @Dequantize
  void fromQ6k(@In(format = Format.Q6_K) byte[] q, @Out(F32) float[] x, int n);

  @Dequantize
  void fromMxfp4(@In(format = Format.MXFP4) byte[] q, @Out(F32) float[] x, int n);
}
