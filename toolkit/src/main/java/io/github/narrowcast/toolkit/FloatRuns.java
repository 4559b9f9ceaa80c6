package io.github.narrowcast.toolkit;

/** Loops over part of a {@code float[]}, shaped so that the JIT vectorizes them. */
final class FloatRuns {
  /**
   * Elements to a chunk: few enough that later loops find it in cache while the next is fetched.
   */
  static final int CHUNK = 1024;

  private FloatRuns() {}

  /** The end of the chunk that starts at {@code from}. */
  static int chunkEnd(int from, int length) {
    return from + Math.min(CHUNK, length - from);
  }

  /** The largest magnitude, which is NaN if any element is. */
  static float largest(float[] values, int from, int to) {
    // A float maximum has a long latency, so four elements share each step of the running one.
    int quarter = (to - from) / 4;
    float largest = 0;
    for (int i = from; i < from + quarter; i++) {
      float first = Math.max(Math.abs(values[i]), Math.abs(values[i + quarter]));
      float second = Math.max(Math.abs(values[i + 2 * quarter]), Math.abs(values[i + 3 * quarter]));
      largest = Math.max(largest, Math.max(first, second));
    }
    for (int i = from + 4 * quarter; i < to; i++) {
      largest = Math.max(largest, Math.abs(values[i]));
    }
    return largest;
  }

  static void multiply(float[] values, int from, int to, float factor) {
    for (int i = from; i < to; i++) {
      values[i] *= factor;
    }
  }

  /** Gradient descent, with the bits of unscaling first and updating after. */
  static void descend(
      float[] weights, float[] gradient, int from, int to, float unscale, float rate) {
    for (int i = from; i < to; i++) {
      weights[i] -= rate * (gradient[i] * unscale);
    }
  }
}
