package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.F4E2M1;
import static io.github.narrowcast.DType.F8E4M3;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I4;
import static io.github.narrowcast.DType.I8;

import io.github.narrowcast.Format;
import io.github.narrowcast.Packed;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.dsl.Cast;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Pack;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Float32;
import java.lang.foreign.MemorySegment;

/** Everyday kernels that several tests share. */
@Kernels
interface Layers {
  /** Marks packed bf16 weights. */
  interface Halves {}

  /** Marks packed i8 weights. */
  interface Bytes {}

  /** Marks packed Q4_0 weights. */
  interface Quarters {}

  @Contract("k,k->")
  @Out(F32)
  float dot(@In(F32) float[] a, @In(F32) float[] b, int k);

  @Contract("k,k->")
  @Out(I32)
  int dot(@In(I8) byte[] a, @In(I8) byte[] b, int k);

  @Contract("mk,nk->mn")
  void f32(
      @In(F32) MemorySegment x,
      @In(F32) MemorySegment w,
      @Out(F32) MemorySegment y,
      long m,
      long n,
      long k);

  @Contract("mk,nk->mn")
  void bf16(@In(BF16) short[] x, @In(BF16) short[] w, @Out(F32) float[] y, int m, int n, int k);

  @Contract("mk,nk->mn")
  void packedBf16(@In(BF16) short[] x, @In Packed<Halves> w, @Out(F32) float[] y, int m);

  @Pack("packedBf16")
  Packed<Halves> packBf16(@In(BF16) short[] w, int n, int k);

  @Contract("mk,nk->mn")
  void i8(@In(I8) byte[] x, @In(I8) MemorySegment w, @Out(I32) int[] y, int m, int n, int k);

  @Contract("mk,nk->mn")
  void packedI8(@In(I8) byte[] x, @In Packed<Bytes> w, @Out(I32) int[] y, int m);

  @Pack("packedI8")
  Packed<Bytes> packI8(@In(I8) byte[] w, int n, int k);

  @Contract("mk,nk->mn")
  void q4(
      @In(F32) float[] x,
      @In(format = Format.Q4_0, as = F32) byte[] w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract("mk,nk->mn")
  void quantizedQ4(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In(format = Format.Q4_0) byte[] w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract("mk,nk->mn")
  void packedQ4(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In Packed<Quarters> w,
      @Out(F32) float[] y,
      int m);

  @Pack("packedQ4")
  Packed<Quarters> packQ4(@In(format = Format.Q4_0) byte[] w, int n, int k);

  @Contract("bqd,bkd->bqk")
  void scores(@In Tensor<BFloat16> queries, @In Tensor<BFloat16> keys, @Out Tensor<Float32> scores);

  @Contract("mk,nk->mn")
  void toNibbles(
      @In(BF16) short[] x,
      @In(BF16) short[] w,
      @Out(I4) byte[] y,
      @Scale("y") float step,
      int m,
      int n,
      int k);

  @Cast
  void toF8(@In(F32) float[] from, @Out(F8E4M3) byte[] to, int n);

  @Cast
  void toF4(@In(F32) float[] from, @Out(F4E2M1) byte[] to, int n);
}
