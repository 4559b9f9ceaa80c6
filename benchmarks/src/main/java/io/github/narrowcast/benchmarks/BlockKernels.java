package io.github.narrowcast.benchmarks;

import static io.github.narrowcast.DType.E8M0;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.F4E2M1;
import static io.github.narrowcast.DType.F8E4M3;
import static io.github.narrowcast.DType.U4;
import static io.github.narrowcast.benchmarks.DTypeKernels.NK;

import io.github.narrowcast.Format;
import io.github.narrowcast.Metric;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.Distance;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.dsl.ZeroPoint;
import java.lang.foreign.MemorySegment;

/** A product for each block-scaled layout, with exact activations and with quantized ones. */
@Kernels
@SuppressWarnings("NullAway") // It takes any annotation named Contract for its own.
interface BlockKernels {
  @Contract(NK)
  void q80(
      @In(F32) float[] x,
      @In(format = Format.Q8_0, as = F32) MemorySegment w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void q80Q8(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In(format = Format.Q8_0) MemorySegment w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void q40(
      @In(F32) float[] x,
      @In(format = Format.Q4_0, as = F32) MemorySegment w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void q40Q8(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In(format = Format.Q4_0) MemorySegment w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void q41(
      @In(F32) float[] x,
      @In(format = Format.Q4_1, as = F32) MemorySegment w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void q41Q8(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In(format = Format.Q4_1) MemorySegment w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void q4k(
      @In(F32) float[] x,
      @In(format = Format.Q4_K, as = F32) MemorySegment w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void q4kQ8(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In(format = Format.Q4_K) MemorySegment w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void q5k(
      @In(F32) float[] x,
      @In(format = Format.Q5_K, as = F32) MemorySegment w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void q5kQ8(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In(format = Format.Q5_K) MemorySegment w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void q6k(
      @In(F32) float[] x,
      @In(format = Format.Q6_K, as = F32) MemorySegment w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void q6kQ8(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In(format = Format.Q6_K) MemorySegment w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void mxfp4(
      @In(F32) float[] x,
      @In(format = Format.MXFP4, as = F32) MemorySegment w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void mxfp4Q8(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In(format = Format.MXFP4) MemorySegment w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void mxfp4Apart(
      @In(F32) float[] x,
      @In(value = F4E2M1, as = F32) MemorySegment w,
      @Scale(value = "w", axes = "nk", block = 32, dtype = E8M0) MemorySegment scales,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void mxfp4ApartQ8(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In(F4E2M1) MemorySegment w,
      @Scale(value = "w", axes = "nk", block = 32, dtype = E8M0) MemorySegment scales,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void mxfp8(
      @In(F32) float[] x,
      @In(value = F8E4M3, as = F32) MemorySegment w,
      @Scale(value = "w", axes = "nk", block = 32, dtype = E8M0) MemorySegment scales,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void nvfp4(
      @In(F32) float[] x,
      @In(value = F4E2M1, as = F32) MemorySegment w,
      @Scale(value = "w", axes = "nk", block = 16, dtype = F8E4M3) MemorySegment scales,
      @Scale("w") float factor,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void nvfp4Q8(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In(F4E2M1) MemorySegment w,
      @Scale(value = "w", axes = "nk", block = 16, dtype = F8E4M3) MemorySegment scales,
      @Scale("w") float factor,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void nBits(
      @In(F32) float[] x,
      @In(value = U4, as = F32) MemorySegment w,
      @ZeroPoint("w") int zero,
      @Scale(value = "w", axes = "nk", block = 32) MemorySegment scales,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void nBitsQ8(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In(U4) MemorySegment w,
      @ZeroPoint("w") int zero,
      @Scale(value = "w", axes = "nk", block = 32) MemorySegment scales,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void nBits128(
      @In(F32) float[] x,
      @In(value = U4, as = F32) MemorySegment w,
      @ZeroPoint(value = "w", axes = "nk", block = 128) byte[] zeros,
      @Scale(value = "w", axes = "nk", block = 128) MemorySegment scales,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void nBits128Q8(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In(U4) MemorySegment w,
      @ZeroPoint(value = "w", axes = "nk", block = 128) byte[] zeros,
      @Scale(value = "w", axes = "nk", block = 128) MemorySegment scales,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract("mk,kn->mn")
  void nBits128MkKn(
      @In(F32) float[] x,
      @In(value = U4, as = F32) MemorySegment w,
      @ZeroPoint(value = "w", axes = "nk", block = 128) byte[] zeros,
      @Scale(value = "w", axes = "nk", block = 128) MemorySegment scales,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Distance(value = NK, metric = Metric.COSINE_SIMILARITY)
  void q80Cosine(
      @In(F32) float[] x,
      @In(format = Format.Q8_0, as = F32) MemorySegment w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Distance(value = NK, metric = Metric.SQUARED_L2)
  void nBits128SquaredL2(
      @In(F32) float[] x,
      @In(value = U4, as = F32) MemorySegment w,
      @ZeroPoint(value = "w", axes = "nk", block = 128) byte[] zeros,
      @Scale(value = "w", axes = "nk", block = 128) MemorySegment scales,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);
}
