package io.github.narrowcast.samples;

import io.github.narrowcast.Narrowcast;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.dsl.Cast;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Quantize;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.scalar.Float8E4M3;
import io.github.narrowcast.scalar.Int8;
import java.io.PrintStream;
import java.time.Duration;
import java.util.function.BiConsumer;

/** Multiplies one linear layer in f32, bf16, f8e4m3 and i8, and prints error and speed. */
public final class Layer {
  @Kernels
  @SuppressWarnings("NullAway") // It mistakes any @Contract for a nullness contract.
  interface Linear {
    @Cast
    void toBf16(@In Tensor<Float32> from, @Out Tensor<BFloat16> to);

    @Cast
    void toF8(@In Tensor<Float32> from, @Out Tensor<Float8E4M3> to);

    /** Each row gets the scale that maps its largest magnitude to 127. */
    @Quantize("nk")
    void toI8(
        @In Tensor<Float32> from,
        @Out Tensor<Int8> to,
        @Scale(value = "to", axes = "n", computed = true) float[] scales);

    @Contract("mk,nk->mn")
    void f32(@In Tensor<Float32> x, @In Tensor<Float32> w, @Out Tensor<Float32> y);

    @Contract("mk,nk->mn")
    void bf16(@In Tensor<BFloat16> x, @In Tensor<BFloat16> w, @Out Tensor<Float32> y);

    @Contract("mk,nk->mn")
    void f8(@In Tensor<Float8E4M3> x, @In Tensor<Float8E4M3> w, @Out Tensor<Float32> y);

    /** The sum is an exact i32, which the two scales then turn into a float. */
    @Contract("mk,nk->mn")
    void i8(
        @In Tensor<Int8> x,
        @Scale(value = "x", axes = "m") float[] xScales,
        @In Tensor<Int8> w,
        @Scale(value = "w", axes = "n") float[] wScales,
        @Out Tensor<Float32> y);
  }

  private final Linear linear = new Layer_LinearImpl();
  private final PrintStream out;
  private final Duration round;

  Layer(PrintStream out, Duration round) {
    this.out = out;
    this.round = round;
  }

  /**
   * Runs the sample.
   *
   * @param args a model file as {@link LayerData} reads it, or nothing for made-up data
   */
  public static void main(String[] args) {
    Layer layer = new Layer(System.out, Duration.ofMillis(150));
    CommandLine.run(
        args, file -> layer.run(LayerData.from(file)), () -> layer.run(LayerData.madeUp()));
  }

  void run(LayerData data) {
    Tensor<Float32> x = data.x();
    Tensor<Float32> w = data.weight();
    Tensor<Float32> y = Tensor.allocate(Float32.class, x.size(0), w.size(0));
    linear.f32(x, w, y);
    float[] reference = data.product().orElse(y).toFloatArray();
    double operations = 2.0 * x.size(0) * w.length();
    BiConsumer<String, Runnable> report =
        (dtype, product) -> {
          double seconds = Measure.seconds(round, product);
          double error = Measure.relativeError(y.toFloatArray(), reference);
          out.printf(
              "%-7s %9.3g %9.3f %7.1f  %s%n",
              dtype, error, seconds * 1e3, operations / seconds / 1e9, Narrowcast.describe());
        };

    out.println(data);
    out.printf("%-7s %9s %9s %7s  %s%n", "dtype", "error", "time, ms", "Gop/s", "path");
    report.accept("f32", () -> linear.f32(x, w, y));
    report.accept("bf16", inBf16(x, w, y));
    report.accept("f8e4m3", inF8(x, w, y));
    report.accept("i8", inI8(x, w, y));
  }

  // Each of these narrows the operands once, and returns the product to be timed.

  private Runnable inBf16(Tensor<Float32> x, Tensor<Float32> w, Tensor<Float32> y) {
    Tensor<BFloat16> x16 = Tensor.allocate(BFloat16.class, x.shape());
    Tensor<BFloat16> w16 = Tensor.allocate(BFloat16.class, w.shape());
    linear.toBf16(x, x16);
    linear.toBf16(w, w16);
    return () -> linear.bf16(x16, w16, y);
  }

  private Runnable inF8(Tensor<Float32> x, Tensor<Float32> w, Tensor<Float32> y) {
    Tensor<Float8E4M3> x8 = Tensor.allocate(Float8E4M3.class, x.shape());
    Tensor<Float8E4M3> w8 = Tensor.allocate(Float8E4M3.class, w.shape());
    linear.toF8(x, x8);
    linear.toF8(w, w8);
    return () -> linear.f8(x8, w8, y);
  }

  private Runnable inI8(Tensor<Float32> x, Tensor<Float32> w, Tensor<Float32> y) {
    Tensor<Int8> x8 = Tensor.allocate(Int8.class, x.shape());
    Tensor<Int8> w8 = Tensor.allocate(Int8.class, w.shape());
    float[] xScales = new float[(int) x.size(0)];
    float[] wScales = new float[(int) w.size(0)];
    linear.toI8(x, x8, xScales);
    linear.toI8(w, w8, wScales);
    return () -> linear.i8(x8, xScales, w8, wScales, y);
  }
}
