package io.github.narrowcast.samples;

import io.github.narrowcast.Format;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.scalar.Float4E2M1;
import io.github.narrowcast.scalar.Float8E4M3;
import io.github.narrowcast.scalar.Float8E8M0;
import io.github.narrowcast.scalar.MXFP4;
import io.github.narrowcast.scalar.Q4_0;
import io.github.narrowcast.scalar.Q4_1;
import io.github.narrowcast.scalar.Q4_K;
import io.github.narrowcast.scalar.Q5_K;
import io.github.narrowcast.scalar.Q6_K;
import io.github.narrowcast.scalar.Q8_0;
import java.util.Arrays;
import java.util.function.BiConsumer;

/**
 * A weight matrix in one format.
 *
 * @param bytes its size, with its scales
 * @param product multiplies it by the first array, into the second
 */
record Encoded(long bytes, BiConsumer<float[], float[]> product) {
  private static final FormatKernels KERNELS = new FormatKernelsImpl();

  static Encoded f32(Tensor<Float32> w) {
    return new Encoded(bytes(w), (x, y) -> KERNELS.f32(x, w, y));
  }

  static Encoded bf16(Tensor<Float32> from) {
    Tensor<BFloat16> w = Tensor.allocate(BFloat16.class, from.shape());
    KERNELS.toBf16(from, w);
    return new Encoded(bytes(w), (x, y) -> KERNELS.bf16(x, w, y));
  }

  static Encoded f8(Tensor<Float32> from) {
    Tensor<Float8E4M3> w = Tensor.allocate(Float8E4M3.class, from.shape());
    Tensor<Float32> scales = Tensor.allocate(Float32.class, w.size(0));
    KERNELS.toF8(from, w, scales);
    return new Encoded(bytes(w, scales), (x, y) -> KERNELS.f8(x, w, scales, y));
  }

  static Encoded q8_0(Tensor<Float32> from) {
    Tensor<Q8_0> w = Tensor.allocate(Q8_0.class, from.shape());
    KERNELS.toQ8_0(from, w);
    return inPlace(w);
  }

  static Encoded q4_0(Tensor<Float32> from) {
    Tensor<Q4_0> w = Tensor.allocate(Q4_0.class, from.shape());
    KERNELS.toQ4_0(from, w);
    return inPlace(w);
  }

  static Encoded mxfp4(Tensor<Float32> from) {
    Tensor<Float4E2M1> w = Tensor.allocate(Float4E2M1.class, from.shape());
    Tensor<Float8E8M0> scales = Tensor.allocate(Float8E8M0.class, w.size(0), w.size(1) / 32);
    KERNELS.toMxfp4(from, w, scales);
    return new Encoded(bytes(w, scales), (x, y) -> KERNELS.mxfp4(x, w, scales, y));
  }

  static Encoded nvfp4(Tensor<Float32> from) {
    Tensor<Float4E2M1> w = Tensor.allocate(Float4E2M1.class, from.shape());
    Tensor<Float8E4M3> scales = Tensor.allocate(Float8E4M3.class, w.size(0), w.size(1) / 16);
    float[] global = new float[1];
    KERNELS.toNvfp4(from, w, scales, global);
    return new Encoded(bytes(w, scales), (x, y) -> KERNELS.nvfp4(x, w, scales, global[0], y));
  }

  /** A matrix in a GGUF block format, multiplied where it lies. */
  static Encoded inPlace(Tensor<?> w) {
    return new Encoded(
        bytes(w),
        switch ((Format) w.storage()) {
          case Q8_0 -> (x, y) -> KERNELS.q8_0(x, w.as(Q8_0.class), y);
          case Q4_0 -> (x, y) -> KERNELS.q4_0(x, w.as(Q4_0.class), y);
          case Q4_1 -> (x, y) -> KERNELS.q4_1(x, w.as(Q4_1.class), y);
          case Q4_K -> (x, y) -> KERNELS.q4_k(x, w.as(Q4_K.class), y);
          case Q5_K -> (x, y) -> KERNELS.q5_k(x, w.as(Q5_K.class), y);
          case Q6_K -> (x, y) -> KERNELS.q6_k(x, w.as(Q6_K.class), y);
          case MXFP4 -> (x, y) -> KERNELS.ggufMxfp4(x, w.as(MXFP4.class), y);
        });
  }

  private static long bytes(Tensor<?>... parts) {
    return Arrays.stream(parts).mapToLong(part -> part.storage().byteSize(part.length())).sum();
  }
}
