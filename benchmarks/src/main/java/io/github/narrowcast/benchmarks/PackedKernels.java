package io.github.narrowcast.benchmarks;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.F8E4M3;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I4;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U4;
import static io.github.narrowcast.DType.U8;
import static io.github.narrowcast.benchmarks.DTypeKernels.NK;

import io.github.narrowcast.Format;
import io.github.narrowcast.Packed;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Pack;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.dsl.ZeroPoint;
import java.lang.foreign.MemorySegment;

/** Products whose weights are packed once, as ONNX Runtime's are. */
@Kernels
@SuppressWarnings("NullAway") // It takes any annotation named Contract for its own.
interface PackedKernels {
  interface F32Weights {}

  @Pack("f32")
  Packed<F32Weights> packF32(@In(F32) MemorySegment w, int n, int k);

  @Contract(NK)
  void f32(@In(F32) float[] x, @In Packed<F32Weights> w, @Out(F32) float[] y, int m, int n, int k);

  interface Bf16Weights {}

  @Pack("bf16")
  Packed<Bf16Weights> packBf16(@In(BF16) MemorySegment w, int n, int k);

  @Contract(NK)
  void bf16(
      @In(BF16) short[] x, @In Packed<Bf16Weights> w, @Out(F32) float[] y, int m, int n, int k);

  interface F8e4m3Weights {}

  @Pack("f8e4m3")
  Packed<F8e4m3Weights> packF8e4m3(@In(F8E4M3) MemorySegment w, int n, int k);

  @Contract(NK)
  void f8e4m3(
      @In(F8E4M3) byte[] x, @In Packed<F8e4m3Weights> w, @Out(F32) float[] y, int m, int n, int k);

  interface I8Weights {}

  @Pack("i8")
  Packed<I8Weights> packI8(@In(I8) MemorySegment w, int n, int k);

  @Contract(NK)
  void i8(@In(I8) byte[] x, @In Packed<I8Weights> w, @Out(I32) int[] y, int m, int n, int k);

  interface U8I8Weights {}

  @Pack("u8I8")
  Packed<U8I8Weights> packU8I8(@In(I8) MemorySegment w, int n, int k);

  @Contract(NK)
  void u8I8(@In(U8) byte[] x, @In Packed<U8I8Weights> w, @Out(I32) int[] y, int m, int n, int k);

  interface I4Weights {}

  @Pack("i4")
  Packed<I4Weights> packI4(@In(I4) MemorySegment w, int n, int k);

  @Contract(NK)
  void i4(@In(I4) byte[] x, @In Packed<I4Weights> w, @Out(I32) int[] y, int m, int n, int k);

  interface ZeroPointsWeights {}

  @Pack("zeroPoints")
  Packed<ZeroPointsWeights> packZeroPoints(
      @In(I8) MemorySegment w, @ZeroPoint("w") int wZero, int n, int k);

  @Contract(NK)
  void zeroPoints(
      @In(U8) byte[] x,
      @ZeroPoint("x") int xZero,
      @In Packed<ZeroPointsWeights> w,
      @Out(I32) int[] y,
      int m,
      int n,
      int k);

  interface Q40Weights {}

  @Pack("q40")
  Packed<Q40Weights> packQ40(@In(format = Format.Q4_0) MemorySegment w, int n, int k);

  @Contract(NK)
  void q40(
      @In(F32) float[] x,
      @In(as = F32) Packed<Q40Weights> w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  interface Q80Q8Weights {}

  @Pack("q80Q8")
  Packed<Q80Q8Weights> packQ80Q8(@In(format = Format.Q8_0) MemorySegment w, int n, int k);

  @Contract(NK)
  void q80Q8(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In Packed<Q80Q8Weights> w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  interface Q40Q8Weights {}

  @Pack("q40Q8")
  Packed<Q40Q8Weights> packQ40Q8(@In(format = Format.Q4_0) MemorySegment w, int n, int k);

  @Contract(NK)
  void q40Q8(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In Packed<Q40Q8Weights> w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  interface Q4kQ8Weights {}

  @Pack("q4kQ8")
  Packed<Q4kQ8Weights> packQ4kQ8(@In(format = Format.Q4_K) MemorySegment w, int n, int k);

  @Contract(NK)
  void q4kQ8(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In Packed<Q4kQ8Weights> w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  interface Q6kQ8Weights {}

  @Pack("q6kQ8")
  Packed<Q6kQ8Weights> packQ6kQ8(@In(format = Format.Q6_K) MemorySegment w, int n, int k);

  @Contract(NK)
  void q6kQ8(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In Packed<Q6kQ8Weights> w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  interface Mxfp4Q8Weights {}

  @Pack("mxfp4Q8")
  Packed<Mxfp4Q8Weights> packMxfp4Q8(@In(format = Format.MXFP4) MemorySegment w, int n, int k);

  @Contract(NK)
  void mxfp4Q8(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In Packed<Mxfp4Q8Weights> w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  interface NBitsQ8Weights {}

  @Pack("nBitsQ8")
  Packed<NBitsQ8Weights> packNBitsQ8(
      @In(U4) MemorySegment w,
      @ZeroPoint("w") int zero,
      @Scale(value = "w", axes = "nk", block = 32) MemorySegment scales,
      int n,
      int k);

  @Contract(NK)
  void nBitsQ8(
      @In(value = F32, quantize = Format.Q8_0) float[] x,
      @In Packed<NBitsQ8Weights> w,
      @Out(F32) float[] y,
      int m,
      int n,
      int k);

  interface FixedF32Weights {}

  @Pack("fixedF32")
  Packed<FixedF32Weights> packFixedF32(@In(F32) MemorySegment w, int n, int k);

  @Contract(value = NK, extents = "m=16, n=64, k=64")
  void fixedF32(@In(F32) float[] x, @In Packed<FixedF32Weights> w, @Out(F32) float[] y);

  interface FixedU8I8Weights {}

  @Pack("fixedU8I8")
  Packed<FixedU8I8Weights> packFixedU8I8(@In(I8) MemorySegment w, int n, int k);

  @Contract(value = NK, extents = "m=16, n=64, k=64")
  void fixedU8I8(@In(U8) byte[] x, @In Packed<FixedU8I8Weights> w, @Out(I32) int[] y);
}
