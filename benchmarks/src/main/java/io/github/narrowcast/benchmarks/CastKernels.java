package io.github.narrowcast.benchmarks;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.F16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.F8E4M3;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I4;
import static io.github.narrowcast.DType.I8;

import io.github.narrowcast.Overflow;
import io.github.narrowcast.dsl.Cast;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import java.lang.foreign.MemorySegment;

/** Some casts that the toolkit does not have ready-made. */
@Kernels
interface CastKernels {
  @Cast
  void f16ToBf16(@In(F16) MemorySegment from, @Out(BF16) MemorySegment to, int n);

  @Cast
  void bf16ToF8e4m3(@In(BF16) short[] from, @Out(F8E4M3) byte[] to, int n);

  @Cast
  void i8ToF32(@In(I8) byte[] from, @Out(F32) float[] to, int n);

  @Cast
  void f32ToI8(
      @In(F32) float[] from, @Out(value = I8, overflow = Overflow.SATURATE) byte[] to, int n);

  @Cast
  void i32ToI8(
      @In(I32) int[] from, @Out(value = I8, overflow = Overflow.SATURATE) byte[] to, int n);

  @Cast
  void i4ToI8(@In(I4) MemorySegment from, @Out(I8) MemorySegment to, int n);
}
