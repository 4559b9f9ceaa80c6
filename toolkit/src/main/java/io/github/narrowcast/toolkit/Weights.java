package io.github.narrowcast.toolkit;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.F16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.F8E4M3;

import io.github.narrowcast.Tensor;
import io.github.narrowcast.dsl.Cast;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Offset;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Float16;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.scalar.Float8E4M3;
import java.util.Objects;

/** One parameter of a {@link MixedPrecision}: its master weights and their narrow copy. */
final class Weights {
  /** Narrows one chunk. */
  @Kernels
  interface Narrowing {
    @Cast
    void toF16(
        @In(F32) float[] from,
        @Offset("from") int fromIndex,
        @Out(F16) short[] to,
        @Offset("to") int toIndex,
        int n);

    @Cast
    void toBf16(
        @In(F32) float[] from,
        @Offset("from") int fromIndex,
        @Out(BF16) short[] to,
        @Offset("to") int toIndex,
        int n);

    @Cast
    void toF8(@In(F32) float[] from, @Out(F8E4M3) byte[] to, @Offset("to") int toIndex, int n);
  }

  private static final Narrowing NARROWING = new Weights_NarrowingImpl();

  private final Precision precision;
  private final float[] master;
  private final Tensor<?> compute;

  /** In FP8, one chunk divided by the scale. */
  private final float[] scaled;

  private float scale = 1;

  Weights(Precision precision, long[] shape, int length) {
    this.precision = precision;
    master = new float[length];
    scaled = new float[precision == Precision.FP8_E4M3 ? Math.min(length, FloatRuns.CHUNK) : 0];
    compute =
        switch (precision) {
          case FP32 -> Tensor.wrap(Float32.class, master, shape);
          case FP16 -> Tensor.wrap(Float16.class, new short[length], shape);
          case BF16 -> Tensor.wrap(BFloat16.class, new short[length], shape);
          case FP8_E4M3 -> Tensor.wrap(Float8E4M3.class, new byte[length], shape);
        };
  }

  float[] master() {
    return master;
  }

  Tensor<?> compute() {
    return compute;
  }

  float scale() {
    return scale;
  }

  /** Makes the compute weights follow the master weights. */
  void refresh() {
    if (precision == Precision.FP8_E4M3) {
      scale = scaleFor(FloatRuns.largest(master, 0, master.length));
    }
    narrowAll();
  }

  /** Updates and refreshes, a chunk at a time, so that the master weights are fetched once. */
  void descend(float[] gradient, float unscale, float rate) {
    boolean hasScale = precision == Precision.FP8_E4M3;
    float largest = 0;
    for (int from = 0, to; from < master.length; from = to) {
      to = FloatRuns.chunkEnd(from, master.length);
      FloatRuns.descend(master, gradient, from, to, unscale, rate);
      narrow(from, to);
      largest = hasScale ? Math.max(largest, FloatRuns.largest(master, from, to)) : 0;
    }
    // The chunks took the old scale. It is a power of two, so it is nearly always still right.
    if (hasScale && scaleFor(largest) != scale) {
      scale = scaleFor(largest);
      narrowAll();
    }
  }

  private void narrowAll() {
    for (int from = 0, to; from < master.length; from = to) {
      to = FloatRuns.chunkEnd(from, master.length);
      narrow(from, to);
    }
  }

  private void narrow(int from, int to) {
    Object narrow = Objects.requireNonNull(compute.array());
    switch (precision) {
      case FP32 -> {}
      case FP16 -> NARROWING.toF16(master, from, (short[]) narrow, from, to - from);
      case BF16 -> NARROWING.toBf16(master, from, (short[]) narrow, from, to - from);
      case FP8_E4M3 -> {
        System.arraycopy(master, from, scaled, 0, to - from);
        FloatRuns.multiply(scaled, 0, to - from, 1 / scale);
        NARROWING.toF8(scaled, (byte[]) narrow, from, to - from);
      }
    }
  }

  /** The smallest normal power of two that brings a magnitude into the range of F8E4M3. */
  private static float scaleFor(float largest) {
    if (largest == 0 || !Float.isFinite(largest)) {
      return largest == 0 ? 1 : Float.NaN;
    }
    double least = Math.max(largest / F8E4M3.max(), Float.MIN_NORMAL);
    return Math.scalb(2f, Math.getExponent(Math.nextDown(least)));
  }
}
