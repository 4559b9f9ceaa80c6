package io.github.narrowcast.samples;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Storage;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.dsl.Cast;
import io.github.narrowcast.dsl.Dequantize;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Float16;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.scalar.Float8E4M3;
import io.github.narrowcast.scalar.Float8E5M2;
import io.github.narrowcast.scalar.MXFP4;
import io.github.narrowcast.scalar.Q4_0;
import io.github.narrowcast.scalar.Q4_1;
import io.github.narrowcast.scalar.Q4_K;
import io.github.narrowcast.scalar.Q5_K;
import io.github.narrowcast.scalar.Q6_K;
import io.github.narrowcast.scalar.Q8_0;
import io.github.narrowcast.toolkit.TensorInfo;
import java.util.SplittableRandom;

/** The f32 tensors that the samples start from: made up, or decoded from a file. */
final class Floats {
  private static final Decoders DECODERS = new Floats_DecodersImpl();

  private Floats() {}

  @Kernels
  interface Decoders {
    @Cast
    void f32(@In Tensor<Float32> from, @Out Tensor<Float32> to);

    @Cast
    void f16(@In Tensor<Float16> from, @Out Tensor<Float32> to);

    @Cast
    void bf16(@In Tensor<BFloat16> from, @Out Tensor<Float32> to);

    @Cast
    void f8e4m3(@In Tensor<Float8E4M3> from, @Out Tensor<Float32> to);

    @Cast
    void f8e5m2(@In Tensor<Float8E5M2> from, @Out Tensor<Float32> to);

    @Dequantize
    void q8_0(@In Tensor<Q8_0> from, @Out Tensor<Float32> to);

    @Dequantize
    void q4_0(@In Tensor<Q4_0> from, @Out Tensor<Float32> to);

    @Dequantize
    void q4_1(@In Tensor<Q4_1> from, @Out Tensor<Float32> to);

    @Dequantize
    void q4_k(@In Tensor<Q4_K> from, @Out Tensor<Float32> to);

    @Dequantize
    void q5_k(@In Tensor<Q5_K> from, @Out Tensor<Float32> to);

    @Dequantize
    void q6_k(@In Tensor<Q6_K> from, @Out Tensor<Float32> to);

    @Dequantize
    void mxfp4(@In Tensor<MXFP4> from, @Out Tensor<Float32> to);
  }

  static float[] gaussian(long seed, double deviation, int length) {
    SplittableRandom random = new SplittableRandom(seed);
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = (float) random.nextGaussian(0, deviation);
    }
    return values;
  }

  static Tensor<Float32> gaussianMatrix(long seed, double deviation, long rows, long columns) {
    float[] values = gaussian(seed, deviation, Math.toIntExact(rows * columns));
    return Tensor.wrap(Float32.class, values, rows, columns);
  }

  static boolean canDecode(TensorInfo info) {
    Storage storage = info.storage();
    // The other floats, F4E2M1 and E8M0, mean little without their partners in other tensors.
    return storage instanceof Format
        || (storage instanceof DType dtype && dtype.hasNaN() && dtype.isSigned());
  }

  /** A file's type is known only at run time, so this picks the kernel that was compiled for it. */
  static Tensor<Float32> decode(Tensor<?> from) {
    Tensor<Float32> to = Tensor.allocate(Float32.class, from.shape());
    switch (from.storage()) {
      case DType.F32 -> DECODERS.f32(from.as(Float32.class), to);
      case DType.F16 -> DECODERS.f16(from.as(Float16.class), to);
      case DType.BF16 -> DECODERS.bf16(from.as(BFloat16.class), to);
      case DType.F8E4M3 -> DECODERS.f8e4m3(from.as(Float8E4M3.class), to);
      case DType.F8E5M2 -> DECODERS.f8e5m2(from.as(Float8E5M2.class), to);
      case Format.Q8_0 -> DECODERS.q8_0(from.as(Q8_0.class), to);
      case Format.Q4_0 -> DECODERS.q4_0(from.as(Q4_0.class), to);
      case Format.Q4_1 -> DECODERS.q4_1(from.as(Q4_1.class), to);
      case Format.Q4_K -> DECODERS.q4_k(from.as(Q4_K.class), to);
      case Format.Q5_K -> DECODERS.q5_k(from.as(Q5_K.class), to);
      case Format.Q6_K -> DECODERS.q6_k(from.as(Q6_K.class), to);
      case Format.MXFP4 -> DECODERS.mxfp4(from.as(MXFP4.class), to);
      default -> throw new IllegalArgumentException(from.storage() + " does not hold weights");
    }
    return to;
  }
}
