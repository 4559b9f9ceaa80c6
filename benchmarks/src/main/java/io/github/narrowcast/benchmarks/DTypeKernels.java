package io.github.narrowcast.benchmarks;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.F16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.F4E2M1;
import static io.github.narrowcast.DType.F8E4M3;
import static io.github.narrowcast.DType.F8E5M2;
import static io.github.narrowcast.DType.I16;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I4;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U4;
import static io.github.narrowcast.DType.U8;

import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.ZeroPoint;
import java.lang.foreign.MemorySegment;

/** A product for each pairing of dtypes, with the weights where they lie. */
@Kernels
@SuppressWarnings("NullAway") // It takes any annotation named Contract for its own.
interface DTypeKernels {
  String NK = "mk,nk->mn";

  @Contract(NK)
  void f32(@In(F32) float[] x, @In(F32) MemorySegment w, @Out(F32) float[] y, int m, int n, int k);

  @Contract(NK)
  void bf16(
      @In(BF16) short[] x, @In(BF16) MemorySegment w, @Out(F32) float[] y, int m, int n, int k);

  @Contract(NK)
  void f16(@In(F16) short[] x, @In(F16) MemorySegment w, @Out(F32) float[] y, int m, int n, int k);

  @Contract(NK)
  void f8e4m3(
      @In(F8E4M3) byte[] x, @In(F8E4M3) MemorySegment w, @Out(F32) float[] y, int m, int n, int k);

  @Contract(NK)
  void f8e5m2(
      @In(F8E5M2) byte[] x, @In(F8E5M2) MemorySegment w, @Out(F32) float[] y, int m, int n, int k);

  @Contract(NK)
  void i8(@In(I8) byte[] x, @In(I8) MemorySegment w, @Out(I32) int[] y, int m, int n, int k);

  @Contract(NK)
  void u8I8(@In(U8) byte[] x, @In(I8) MemorySegment w, @Out(I32) int[] y, int m, int n, int k);

  @Contract(NK)
  void u8(@In(U8) byte[] x, @In(U8) MemorySegment w, @Out(I32) int[] y, int m, int n, int k);

  @Contract(NK)
  void i4(@In(I4) byte[] x, @In(I4) MemorySegment w, @Out(I32) int[] y, int m, int n, int k);

  @Contract(NK)
  void u4(@In(U4) byte[] x, @In(U4) MemorySegment w, @Out(I32) int[] y, int m, int n, int k);

  @Contract(NK)
  void f4e2m1(
      @In(value = F4E2M1, as = F8E4M3) byte[] x,
      @In(value = F4E2M1, as = F8E4M3) MemorySegment w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void f32Bf16(
      @In(F32) float[] x,
      @In(value = BF16, as = F32) MemorySegment w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  @Contract(NK)
  void zeroPoints(
      @In(U8) byte[] x,
      @ZeroPoint("x") int xZero,
      @In(I8) MemorySegment w,
      @ZeroPoint("w") int wZero,
      @Out(I32) int[] y,
      int m,
      int n,
      int k);

  @Contract(value = NK, wrapSum = true)
  void i16(@In(I16) short[] x, @In(I16) MemorySegment w, @Out(I32) int[] y, int m, int n, int k);

  @Contract(value = NK, wrapSum = true)
  void i32(@In(I32) int[] x, @In(I32) MemorySegment w, @Out(I32) int[] y, int m, int n, int k);
}
