package io.github.narrowcast.benchmarks;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I8;

import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;

/** A small interface, like one that an application would have, for timing a first call. */
@Kernels
@SuppressWarnings("NullAway") // It takes any annotation named Contract for its own.
interface FreshKernels {
  @Contract("mk,nk->mn")
  void bf16(@In(BF16) short[] x, @In(BF16) short[] w, @Out(F32) float[] y, int m, int n, int k);

  @Contract("mk,nk->mn")
  void i8(@In(I8) byte[] x, @In(I8) byte[] w, @Out(I32) int[] y, int m, int n, int k);

  @Contract("k,k->")
  @Out(I32)
  int dot(@In(I8) byte[] x, @In(I8) byte[] w, int k);
}
