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

/**
 * One parameter of a {@link MixedPrecision}: its master weights and their narrow copy. Each mode is
 * a class, because the JIT may fail to vectorize the f16 loop when it compiles all modes as one
 * method.
 */
abstract sealed class Weights {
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

  final float[] master;
  final Tensor<?> compute;

  private Weights(float[] master, Tensor<?> compute) {
    this.master = master;
    this.compute = compute;
  }

  static Weights of(Precision precision, long[] shape, int length) {
    return switch (precision) {
      case FP32 -> new Fp32(shape, length);
      case FP16 -> new Fp16(shape, length);
      case BF16 -> new Bf16(shape, length);
      case FP8_E4M3 -> new Fp8(shape, length);
    };
  }

  /** Rounds one chunk of the master weights into the compute weights. */
  abstract void narrow(int from, int to);

  float scale() {
    return 1;
  }

  /** Makes the compute weights follow the master weights. */
  void refresh() {
    for (int from = 0, to; from < master.length; from = to) {
      to = FloatRuns.chunkEnd(from, master.length);
      narrow(from, to);
    }
  }

  /** Updates and refreshes, a chunk at a time, so that the master weights are fetched once. */
  void descend(float[] gradient, float unscale, float rate) {
    for (int from = 0, to; from < master.length; from = to) {
      to = FloatRuns.chunkEnd(from, master.length);
      FloatRuns.descend(master, gradient, from, to, unscale, rate);
      narrow(from, to);
    }
  }

  private static final class Fp32 extends Weights {
    Fp32(long[] shape, int length) {
      float[] values = new float[length];
      super(values, Tensor.wrap(Float32.class, values, shape));
    }

    @Override
    void narrow(int from, int to) {}
  }

  private static final class Fp16 extends Weights {
    private final short[] bits;

    Fp16(long[] shape, int length) {
      short[] bits = new short[length];
      super(new float[length], Tensor.wrap(Float16.class, bits, shape));
      this.bits = bits;
    }

    @Override
    void narrow(int from, int to) {
      NARROWING.toF16(master, from, bits, from, to - from);
    }
  }

  private static final class Bf16 extends Weights {
    private final short[] bits;

    Bf16(long[] shape, int length) {
      short[] bits = new short[length];
      super(new float[length], Tensor.wrap(BFloat16.class, bits, shape));
      this.bits = bits;
    }

    @Override
    void narrow(int from, int to) {
      NARROWING.toBf16(master, from, bits, from, to - from);
    }
  }

  private static final class Fp8 extends Weights {
    private final byte[] bits;
    private final float[] scaledChunk;
    private float scale = 1;

    /** The largest magnitude in the chunks of the current pass. */
    private float largest;

    Fp8(long[] shape, int length) {
      byte[] bits = new byte[length];
      super(new float[length], Tensor.wrap(Float8E4M3.class, bits, shape));
      this.bits = bits;
      scaledChunk = new float[Math.min(length, FloatRuns.CHUNK)];
    }

    @Override
    void narrow(int from, int to) {
      largest = Math.max(from == 0 ? 0 : largest, FloatRuns.largest(master, from, to));
      System.arraycopy(master, from, scaledChunk, 0, to - from);
      FloatRuns.multiply(scaledChunk, 0, to - from, 1 / scale);
      NARROWING.toF8(scaledChunk, bits, from, to - from);
    }

    @Override
    float scale() {
      return scale;
    }

    @Override
    void refresh() {
      super.refresh();
      correctScale();
    }

    @Override
    void descend(float[] gradient, float unscale, float rate) {
      super.descend(gradient, unscale, rate);
      correctScale();
    }

    /** A pass takes the old scale. That is a power of two, so it is nearly always still right. */
    private void correctScale() {
      float needed = scaleFor(largest);
      if (needed != scale) {
        scale = needed;
        super.refresh();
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
}
