package io.github.narrowcast.benchmarks;

import io.github.narrowcast.DType;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.benchmarks.Buffer.Placement;
import io.github.narrowcast.toolkit.LossScaler;
import io.github.narrowcast.toolkit.MixedPrecision;
import io.github.narrowcast.toolkit.Precision;
import java.util.List;

/** One whole step of mixed-precision training, on one parameter. */
record Training(Precision precision, Size size) {
  private static final float LEARNING_RATE = 0x1p-4f;
  private static final float LOSS_SCALE = 16;

  Case step() {
    return Case.elementwise(
        Case.path("training", precision, size),
        footprint(),
        Contender.ours(size.length(), this::prepare),
        List.of());
  }

  /** A copy of as many bytes as a step touches. */
  Contender copy() {
    return Probes.copy(footprint(), size.length());
  }

  /** The gradients, the master weights and any narrower weights to compute with. */
  private long footprint() {
    long floats = DType.F32.byteSize(size.length());
    return 2 * floats
        + (precision == Precision.FP32 ? 0 : precision.dtype().byteSize(size.length()));
  }

  /** The weights start at zero. A loss scale is held still, as it is for thousands of steps. */
  private Call prepare(Resources resources) {
    MixedPrecision.Builder builder = MixedPrecision.builder(precision).parameter(size.length());
    if (precision == Precision.FP16) {
      builder.scaler(
          LossScaler.builder().initialScale(LOSS_SCALE).growthInterval(Integer.MAX_VALUE).build());
    }
    MixedPrecision training = builder.build();
    Encoding f32 = Encoding.of(DType.F32);
    Matrix values = size.draw(f32);
    float[][] gradients = {f32.store(values, Placement.HEAP, resources).floats()};
    Tensor<?> weights = training.computeWeights(0);
    return new Call(
        () -> training.step(LEARNING_RATE, gradients),
        new Check(
            size.length(),
            i -> -LEARNING_RATE * values.at(i) / training.lossScale(),
            i -> weights.getFloat(i) * training.computeScale(0),
            precision == Precision.FP8_E4M3 ? Check.FEW_BITS : Check.EIGHT_BITS));
  }
}
