package io.github.narrowcast.conformance.differential;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Metric;
import io.github.narrowcast.Overflow;
import io.github.narrowcast.conformance.reference.Blocks;
import io.github.narrowcast.conformance.reference.Interval;
import io.github.narrowcast.conformance.reference.Numbers;
import io.github.narrowcast.conformance.spec.Input;
import io.github.narrowcast.conformance.spec.Output;
import io.github.narrowcast.conformance.spec.Product;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A contraction or distance. Each step of the epilogue rises or falls with the sum, so the ends of
 * a sum's interval, taken through the exact f32 steps, bound what may be stored.
 */
final class ProductReference implements Reference {
  private final Product spec;
  private final Trial trial;
  private final Output output;
  private final String axes;
  private final String reduced;
  private final Interval[] sums;
  private final float[] sumScales;
  private double[] biases;
  private double[] existing;
  private double[] zeros;
  private float[] steps;

  ProductReference(Product spec, Trial trial) {
    this.spec = spec;
    this.trial = trial;
    this.output = spec.output();
    this.axes = output.slot().axes();
    this.reduced = Axes.without(spec.axes(), axes);
    boolean integers = sumsIntegers(spec.metric(), spec.a(), spec.b(), reduced);
    int depth = Axes.count(reduced, trial.shape());
    Sums all = new Sums(spec, integers, depth, terms(spec.a()), terms(spec.b()));
    sums =
        IntStream.range(0, Axes.count(axes, trial.shape()))
            .mapToObj(all::at)
            .toArray(Interval[]::new);
    sumScales = new float[sums.length];
    Arrays.fill(sumScales, 1);
    for (Input input : spec.inputs()) {
      if (!scalesElements(spec.metric(), input, reduced)) {
        float[] factors = trial.factors(input, axes);
        for (int i = 0; i < factors.length; i++) {
          sumScales[i] *= factors[i];
        }
      }
    }
  }

  static boolean sumsIntegers(Metric metric, Input a, Input b, String reduced) {
    return a.isStagedAsInteger()
        && b.isStagedAsInteger()
        && !scalesElements(metric, a, reduced)
        && !scalesElements(metric, b, reduced);
  }

  private static boolean scalesElements(Metric metric, Input input, String reduced) {
    return input.scales().stream()
        .map(scale -> scale.slot().axes())
        .anyMatch(along -> metric != null || !Axes.without(along, reduced).equals(along));
  }

  private Sums.Terms terms(Input input) {
    String own = input.slot().axes();
    double[] values = trial.values(input, scalesElements(spec.metric(), input, reduced));
    if (input.quantized()) {
      roundRows(values, Axes.indices(Axes.without(own, reduced) + reduced, own, trial.shape()));
    }
    return new Sums.Terms(trial, own, axes, reduced, values, magnitudes(input, values));
  }

  /** Takes each row through Q8_0; {@code order} lists the elements row by row. */
  private void roundRows(double[] values, int[] order) {
    int length = Axes.count(reduced, trial.shape());
    for (int start = 0; start < values.length; start += length) {
      float[] row = new float[length];
      for (int i = 0; i < length; i++) {
        row[i] = (float) values[order[start + i]];
      }
      float[] rounded = Blocks.throughQ8(row);
      for (int i = 0; i < length; i++) {
        values[order[start + i]] = rounded[i];
      }
    }
  }

  /** Against quantized activations, a minimum or zero point is summed apart from its codes. */
  private double[] magnitudes(Input input, double[] values) {
    String own = input.slot().axes();
    double[] magnitudes = Arrays.stream(values).map(Math::abs).toArray();
    if (input.quantized() || spec.inputs().stream().noneMatch(Input::quantized)) {
      return magnitudes;
    }
    int[] elements = trial.elements(input, null, own);
    Buffer buffer = trial.buffer(input.slot());
    if (input.slot().storage() instanceof Format) {
      Arrays.setAll(magnitudes, i -> buffer.blockElement(elements[i]).magnitude());
    } else {
      double[] codes = buffer.values();
      double[] zero = trial.spread(input, input.zero(), own);
      float[] factors = trial.factors(input, own);
      // As the manual says, 4-bit codes count from the middle of their range.
      int middle = input.slot().storage() == DType.U4 ? 8 : 0;
      Arrays.setAll(
          magnitudes,
          i ->
              (Math.abs(codes[elements[i]] - middle) + Math.abs(zero[i] - middle))
                  * Math.abs(factors[i]));
    }
    return magnitudes;
  }

  @Override
  public double typicalResult() {
    return IntStream.range(0, sums.length)
        .mapToDouble(i -> 3 * Math.abs(sums[i].high() * sumScales[i]))
        .filter(size -> size > 1e-3 && Double.isFinite(size))
        .average()
        .orElse(1);
  }

  @Override
  public void beforeCall() {
    biases = trial.spread(output, output.bias(), axes);
    zeros = trial.spread(output, output.zero(), axes);
    steps = trial.factors(output, axes);
    existing = output.accumulate() ? trial.values(output, true) : new double[sums.length];
  }

  @Override
  public boolean meetsNaN() {
    return !Numbers.holdsNaN(output.slot().dtype())
        && IntStream.range(0, sums.length).anyMatch(i -> Double.isNaN(finish(i, sums[i].low())));
  }

  @Override
  public void verify() {
    Overflow overflow = output.scales().isEmpty() ? output.overflow() : Overflow.SATURATE;
    Reference.assertWithin(
        trial.buffer(output.slot()),
        i ->
            sums[i]
                .map(sum -> finish(i, sum))
                .map(v -> Numbers.round(output.slot().dtype(), v, overflow)));
  }

  /** The epilogue, up to the last narrowing. */
  private double finish(int i, double sum) {
    DType type = output.slot().dtype();
    boolean requantized = !output.scales().isEmpty();
    if (type.isInteger() && !requantized) {
      return output.clamp().apply(sum + biases[i] + existing[i]);
    }
    boolean floatBias = output.bias() != null && !output.bias().slot().dtype().isInteger();
    float value = (float) (floatBias ? sum : sum + biases[i]);
    if (requantized
        && !floatBias
        && !output.accumulate()
        && output.clamp().equals(Output.Clamp.NONE)) {
      value *= sumScales[i] / steps[i];
    } else {
      value *= sumScales[i];
      value += floatBias ? (float) biases[i] : 0;
      value += (float) existing[i];
      value = (float) output.clamp().apply(value) / steps[i];
    }
    return type.isInteger() ? Math.rint(value) + zeros[i] : value;
  }
}
