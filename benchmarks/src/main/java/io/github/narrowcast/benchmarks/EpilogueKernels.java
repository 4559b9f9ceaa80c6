package io.github.narrowcast.benchmarks;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U8;
import static io.github.narrowcast.benchmarks.DTypeKernels.NK;

import io.github.narrowcast.Packed;
import io.github.narrowcast.dsl.Bias;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Pack;
import io.github.narrowcast.dsl.Scale;
import java.lang.foreign.MemorySegment;

/** Products that scale, add, clamp and narrow as they store. */
@Kernels
@SuppressWarnings("NullAway") // It takes any annotation named Contract for its own.
interface EpilogueKernels {
  @Contract(NK)
  void biasRelu(
      @In(BF16) short[] x,
      @In(BF16) MemorySegment w,
      @Bias("y") float[] bias,
      @Out(value = BF16, relu = true) short[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void accumulate(
      @In(BF16) short[] x,
      @In(BF16) MemorySegment w,
      @Out(value = F32, accumulate = true) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void dequantize(
      @In(U8) byte[] x,
      @Scale("x") float xScale,
      @In(I8) MemorySegment w,
      @Scale(value = "w", axes = "n") float[] wScales,
      @Bias("y") int[] bias,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  interface Weights {}

  @Pack("requantize")
  Packed<Weights> pack(
      @In(I8) MemorySegment w, @Scale(value = "w", axes = "n") float[] wScales, int n, int k);

  @Contract(NK)
  void requantize(
      @In(U8) byte[] x,
      @Scale("x") float xScale,
      @In Packed<Weights> w,
      @Bias("y") int[] bias,
      @Out(value = U8, relu = true) byte[] y,
      @Scale("y") float yScale,
      int m,
      int n,
      int k);
}
