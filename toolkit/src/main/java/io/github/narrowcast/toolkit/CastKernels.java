package io.github.narrowcast.toolkit;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.F16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.F4E2M1;
import static io.github.narrowcast.DType.F8E4M3;
import static io.github.narrowcast.DType.F8E5M2;

import io.github.narrowcast.Tensor;
import io.github.narrowcast.dsl.Cast;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Float16;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.scalar.Float4E2M1;
import io.github.narrowcast.scalar.Float8E4M3;
import io.github.narrowcast.scalar.Float8E5M2;
import java.lang.foreign.MemorySegment;

/** The kernels behind {@link Casts}. */
@Kernels
interface CastKernels {
  @Cast
  void toBf16(@In(F32) float[] from, @Out(BF16) short[] to, int n);

  @Cast
  void toBf16(@In(F32) MemorySegment from, @Out(BF16) MemorySegment to, long n);

  @Cast
  void toBf16(@In Tensor<Float32> from, @Out Tensor<BFloat16> to);

  @Cast
  void fromBf16(@In(BF16) short[] from, @Out(F32) float[] to, int n);

  @Cast
  void fromBf16(@In(BF16) MemorySegment from, @Out(F32) MemorySegment to, long n);

  @Cast
  void fromBf16(@In Tensor<BFloat16> from, @Out Tensor<Float32> to);

  @Cast
  void toF16(@In(F32) float[] from, @Out(F16) short[] to, int n);

  @Cast
  void toF16(@In(F32) MemorySegment from, @Out(F16) MemorySegment to, long n);

  @Cast
  void toF16(@In Tensor<Float32> from, @Out Tensor<Float16> to);

  @Cast
  void fromF16(@In(F16) short[] from, @Out(F32) float[] to, int n);

  @Cast
  void fromF16(@In(F16) MemorySegment from, @Out(F32) MemorySegment to, long n);

  @Cast
  void fromF16(@In Tensor<Float16> from, @Out Tensor<Float32> to);

  @Cast
  void toF8E4M3(@In(F32) float[] from, @Out(F8E4M3) byte[] to, int n);

  @Cast
  void toF8E4M3(@In(F32) MemorySegment from, @Out(F8E4M3) MemorySegment to, long n);

  @Cast
  void toF8E4M3(@In Tensor<Float32> from, @Out Tensor<Float8E4M3> to);

  @Cast
  void fromF8E4M3(@In(F8E4M3) byte[] from, @Out(F32) float[] to, int n);

  @Cast
  void fromF8E4M3(@In(F8E4M3) MemorySegment from, @Out(F32) MemorySegment to, long n);

  @Cast
  void fromF8E4M3(@In Tensor<Float8E4M3> from, @Out Tensor<Float32> to);

  @Cast
  void toF8E5M2(@In(F32) float[] from, @Out(F8E5M2) byte[] to, int n);

  @Cast
  void toF8E5M2(@In(F32) MemorySegment from, @Out(F8E5M2) MemorySegment to, long n);

  @Cast
  void toF8E5M2(@In Tensor<Float32> from, @Out Tensor<Float8E5M2> to);

  @Cast
  void fromF8E5M2(@In(F8E5M2) byte[] from, @Out(F32) float[] to, int n);

  @Cast
  void fromF8E5M2(@In(F8E5M2) MemorySegment from, @Out(F32) MemorySegment to, long n);

  @Cast
  void fromF8E5M2(@In Tensor<Float8E5M2> from, @Out Tensor<Float32> to);

  @Cast
  void toF4E2M1(@In(F32) float[] from, @Out(F4E2M1) byte[] to, int n);

  @Cast
  void toF4E2M1(@In(F32) MemorySegment from, @Out(F4E2M1) MemorySegment to, long n);

  @Cast
  void toF4E2M1(@In Tensor<Float32> from, @Out Tensor<Float4E2M1> to);

  @Cast
  void fromF4E2M1(@In(F4E2M1) byte[] from, @Out(F32) float[] to, int n);

  @Cast
  void fromF4E2M1(@In(F4E2M1) MemorySegment from, @Out(F32) MemorySegment to, long n);

  @Cast
  void fromF4E2M1(@In Tensor<Float4E2M1> from, @Out Tensor<Float32> to);

  @Cast
  void toBf16(@In(F32) float[] from, @Out(BF16) MemorySegment to, long n);
}
