package io.github.narrowcast.benchmarks;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U8;
import static io.github.narrowcast.benchmarks.DTypeKernels.NK;

import io.github.narrowcast.Format;
import io.github.narrowcast.Order;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.scalar.Int32;
import io.github.narrowcast.scalar.Int8;
import io.github.narrowcast.scalar.Q4_0;
import io.github.narrowcast.scalar.UInt8;
import java.lang.foreign.MemorySegment;

/** Other layouts and carriers for a few pairings. */
@Kernels
@SuppressWarnings("NullAway") // It takes any annotation named Contract for its own.
interface LayoutKernels {
  @Contract("mk,kn->mn")
  void bf16MkKn(
      @In(BF16) short[] x, @In(BF16) MemorySegment w, @Out(F32) float[] y, int m, int n, int k);

  @Contract("km,nk->mn")
  void bf16KmNk(
      @In(BF16) short[] x, @In(BF16) MemorySegment w, @Out(F32) float[] y, int m, int n, int k);

  @Contract("km,kn->mn")
  void bf16KmKn(
      @In(BF16) short[] x, @In(BF16) MemorySegment w, @Out(F32) float[] y, int m, int n, int k);

  @Contract("mk,nk->nm")
  void bf16ToNm(
      @In(BF16) short[] x, @In(BF16) MemorySegment w, @Out(F32) float[] y, int m, int n, int k);

  @Contract(NK)
  void bf16Arrays(
      @In(BF16) short[] x, @In(BF16) short[] w, @Out(F32) float[] y, int m, int n, int k);

  @Contract(NK)
  void bf16Segments(
      @In(BF16) MemorySegment x,
      @In(BF16) MemorySegment w,
      @Out(F32) MemorySegment y,
      int m,
      int n,
      int k);

  @Contract("mk,kn->mn")
  void u8I8MkKn(@In(U8) byte[] x, @In(I8) MemorySegment w, @Out(I32) int[] y, int m, int n, int k);

  @Contract("km,nk->mn")
  void u8I8KmNk(@In(U8) byte[] x, @In(I8) MemorySegment w, @Out(I32) int[] y, int m, int n, int k);

  @Contract("km,kn->mn")
  void u8I8KmKn(@In(U8) byte[] x, @In(I8) MemorySegment w, @Out(I32) int[] y, int m, int n, int k);

  @Contract("mk,nk->nm")
  void u8I8ToNm(@In(U8) byte[] x, @In(I8) MemorySegment w, @Out(I32) int[] y, int m, int n, int k);

  @Contract(NK)
  void u8I8Arrays(@In(U8) byte[] x, @In(I8) byte[] w, @Out(I32) int[] y, int m, int n, int k);

  @Contract(NK)
  void u8I8Segments(
      @In(U8) MemorySegment x,
      @In(I8) MemorySegment w,
      @Out(I32) MemorySegment y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void q40Q8Arrays(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In(format = Format.Q4_0) byte[] w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void bf16Tensors(@In Tensor<BFloat16> x, @In Tensor<BFloat16> w, @Out Tensor<Float32> y);

  @Contract(NK)
  void u8I8Tensors(@In Tensor<UInt8> x, @In Tensor<Int8> w, @Out Tensor<Int32> y);

  @Contract(NK)
  void q40Q8Tensors(
      @In(quantize = Format.Q8_0) Tensor<Float32> x, @In Tensor<Q4_0> w, @Out Tensor<Float32> y);

  @Contract("hqd,hkd->hqk")
  void scores(@In Tensor<BFloat16> queries, @In Tensor<BFloat16> keys, @Out Tensor<Float32> y);

  @Contract("hqk,hkd->hqd")
  void values(@In Tensor<BFloat16> scores, @In Tensor<BFloat16> values, @Out Tensor<Float32> y);

  @Contract(value = NK, extents = "m=16, n=64, k=64")
  void fixedF32(@In(F32) float[] x, @In(F32) float[] w, @Out(F32) float[] y);

  @Contract(value = NK, extents = "m=16, n=64, k=64")
  void fixedU8I8(@In(U8) byte[] x, @In(I8) byte[] w, @Out(I32) int[] y);

  @Contract(value = NK, order = Order.SEQUENTIAL)
  void sequential(
      @In(BF16) short[] x, @In(BF16) MemorySegment w, @Out(F32) float[] y, int m, int n, int k);
}
