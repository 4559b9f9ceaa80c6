package io.github.narrowcast.benchmarks;

import io.github.narrowcast.DType;
import io.github.narrowcast.Packed;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/**
 * The arguments of one of our products.
 *
 * @param scales the separate block scales of {@code w}, which are empty if it has none
 */
record Operands(Problem problem, Resources resources, Buffer x, Buffer w, Buffer scales, Buffer y) {

  /** Does what a caller does once, such as packing weights, and returns the call to time. */
  interface Binding {
    Runnable bind(Operands operands);
  }

  /** A kernel that takes activations, weights, an output and the three extents. */
  interface Gemm<X, W, Y> {
    void run(X x, W w, Y y, int m, int n, int k);
  }

  /** A kernel whose 4-bit weights have a zero point and a scale for each block. */
  interface WithZeroPoints {
    void run(
        float[] x,
        MemorySegment w,
        byte[] zeros,
        MemorySegment scales,
        float[] y,
        int m,
        int n,
        int k);
  }

  /** A method that packs weights. */
  interface Pack<T> {
    Packed<T> run(MemorySegment w, int n, int k);
  }

  /** Calls {@code kernel} with these extents. */
  <X, W, Y> Runnable call(Gemm<X, W, Y> kernel, X x, W w, Y y) {
    int m = m();
    int n = n();
    int k = k();
    return () -> kernel.run(x, w, y, m, n, k);
  }

  /** Likewise, giving each block the zero point of the encoding. */
  Runnable withZeroPoints(WithZeroPoints kernel) {
    Encoding encoding = problem.pairing().w();
    byte[] zeros = new byte[n() * Math.ceilDiv(k() / encoding.block(), 2)];
    Arrays.fill(zeros, (byte) (0x11 * encoding.zero()));
    return call(
        (a, b, c, m, n, k) -> kernel.run(a, b, zeros, scales.segment(), c, m, n, k),
        x.floats(),
        weights(),
        y.floats());
  }

  <T> Packed<T> pack(Pack<T> pack) {
    return pack.run(weights(), n(), k());
  }

  MemorySegment weights() {
    return w.segment();
  }

  Buffer perColumn(DType dtype, IntToDoubleFunction value) {
    return problem.perColumn(dtype, value, resources);
  }

  int m() {
    return problem.shape().m();
  }

  int n() {
    return problem.shape().n();
  }

  int k() {
    return problem.shape().k();
  }
}
