package io.github.narrowcast.benchmarks;

import java.util.Arrays;

/** The extents of {@code batch} products of an m x k matrix with an n x k one. */
record Shape(int batch, int m, int n, int k) {
  /** The usual matrix product. */
  static final Shape GEMM = new Shape(512, 1024, 1024);

  /** The usual matrix-vector product. */
  static final Shape GEMV = new Shape(1, 4096, 4096);

  /** A matrix-vector product whose weights take over 100 MB even with 4 bits each. */
  static final Shape HUGE_GEMV = new Shape(1, 49152, 4096);

  Shape(int m, int n, int k) {
    this(1, m, n, k);
  }

  /** Reads {@code MxNxK}. */
  static Shape parse(String text) {
    if (!text.matches("[1-9]\\d*(x[1-9]\\d*){2}")) {
      throw new IllegalArgumentException("a shape is MxNxK, such as " + GEMM);
    }
    int[] extents = Arrays.stream(text.split("x", -1)).mapToInt(Integer::parseInt).toArray();
    return new Shape(extents[0], extents[1], extents[2]);
  }

  long activations() {
    return (long) batch * m * k;
  }

  long weights() {
    return (long) batch * n * k;
  }

  long outputs() {
    return (long) batch * m * n;
  }

  /** Counts a multiply-add as two operations. */
  double ops() {
    return 2.0 * outputs() * k;
  }

  @Override
  public String toString() {
    return (batch > 1 ? batch + "x" : "") + m + "x" + n + "x" + k;
  }
}
