package io.github.narrowcast.benchmarks;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.F16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U4;
import static io.github.narrowcast.DType.U8;

import io.github.narrowcast.Metric;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.Distance;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Rows;
import io.github.narrowcast.scalar.Int8;
import java.lang.foreign.MemorySegment;

/** One query against one vector or many. */
@Kernels
@SuppressWarnings("NullAway") // It takes any annotation named Contract for its own.
interface SearchKernels {
  String ROWS = "k,nk->n";

  @Contract("k,k->")
  @Out(I32)
  int i8Dot(@In(I8) byte[] x, @In(I8) byte[] w, int k);

  @Contract("k,k->")
  @Out(I32)
  int i8TensorDot(@In Tensor<Int8> x, @In Tensor<Int8> w);

  @Contract(value = "k,k->", extents = "k=768")
  @Out(I32)
  int i8FixedDot(@In(I8) byte[] x, @In(I8) byte[] w);

  @Contract("k,k->")
  @Out(F32)
  float f32Dot(@In(F32) float[] x, @In(F32) float[] w, int k);

  @Contract(ROWS)
  void i8Listed(
      @In(I8) byte[] x, @In(I8) MemorySegment w, @Rows("w") int[] rows, @Out(I32) int[] y, int k);

  @Contract(ROWS)
  void i8Rows(@In(I8) byte[] x, @In(I8) MemorySegment w, @Out(I32) int[] y, int n, int k);

  @Distance(ROWS)
  void i8SquaredL2(@In(I8) byte[] x, @In(I8) MemorySegment w, @Out(I32) int[] y, int n, int k);

  @Distance(value = ROWS, metric = Metric.COSINE_SIMILARITY)
  void i8Cosine(@In(I8) byte[] x, @In(I8) MemorySegment w, @Out(F32) float[] y, int n, int k);

  @Contract(ROWS)
  void u8Rows(@In(U8) byte[] x, @In(U8) MemorySegment w, @Out(I32) int[] y, int n, int k);

  @Distance(ROWS)
  void u8SquaredL2(@In(U8) byte[] x, @In(U8) MemorySegment w, @Out(I32) int[] y, int n, int k);

  @Contract(ROWS)
  void u4Rows(@In(U4) byte[] x, @In(U4) MemorySegment w, @Out(I32) int[] y, int n, int k);

  @Distance(ROWS)
  void u4SquaredL2(@In(U4) byte[] x, @In(U4) MemorySegment w, @Out(I32) int[] y, int n, int k);

  @Contract(ROWS)
  void f32Rows(@In(F32) float[] x, @In(F32) MemorySegment w, @Out(F32) float[] y, int n, int k);

  @Distance(ROWS)
  void f32SquaredL2(
      @In(F32) float[] x, @In(F32) MemorySegment w, @Out(F32) float[] y, int n, int k);

  @Distance("k,kn->n")
  void f32SquaredL2Kn(
      @In(F32) float[] x, @In(F32) MemorySegment w, @Out(F32) float[] y, int n, int k);

  @Distance(value = ROWS, metric = Metric.COSINE_SIMILARITY)
  void f32Cosine(@In(F32) float[] x, @In(F32) MemorySegment w, @Out(F32) float[] y, int n, int k);

  @Contract(ROWS)
  void bf16Rows(@In(BF16) short[] x, @In(BF16) MemorySegment w, @Out(F32) float[] y, int n, int k);

  @Distance(ROWS)
  void bf16SquaredL2(
      @In(BF16) short[] x, @In(BF16) MemorySegment w, @Out(F32) float[] y, int n, int k);

  @Distance(value = ROWS, metric = Metric.COSINE_SIMILARITY)
  void bf16Cosine(
      @In(BF16) short[] x, @In(BF16) MemorySegment w, @Out(F32) float[] y, int n, int k);

  @Contract(ROWS)
  void f16Rows(@In(F16) short[] x, @In(F16) MemorySegment w, @Out(F32) float[] y, int n, int k);

  @Distance(ROWS)
  void f16SquaredL2(
      @In(F16) short[] x, @In(F16) MemorySegment w, @Out(F32) float[] y, int n, int k);
}
