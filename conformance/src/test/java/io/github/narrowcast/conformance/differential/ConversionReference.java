package io.github.narrowcast.conformance.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Overflow;
import io.github.narrowcast.conformance.reference.Blocks;
import io.github.narrowcast.conformance.reference.Interval;
import io.github.narrowcast.conformance.reference.Numbers;
import io.github.narrowcast.conformance.spec.Conversion;
import io.github.narrowcast.conformance.spec.Output;
import io.github.narrowcast.conformance.spec.Side;
import java.util.Arrays;

/** A cast, quantizer or dequantizer. Computed scales are checked first, then codes given them. */
final class ConversionReference implements Reference {
  private final Conversion spec;
  private final Trial trial;
  private final Output output;
  private final DType type;
  private final double[] values;

  ConversionReference(Conversion spec, Trial trial) {
    this.spec = spec;
    this.trial = trial;
    this.output = spec.output();
    this.type = output.slot().dtype();
    this.values = trial.values(spec.input(), true);
  }

  @Override
  public double typicalResult() {
    return 3
        * Arrays.stream(values)
            .map(Math::abs)
            .filter(v -> v > 0 && Double.isFinite(v))
            .average()
            .orElse(1);
  }

  @Override
  public boolean meetsNaN() {
    return !computesScales()
        && !Numbers.holdsNaN(type)
        && Arrays.stream(values).anyMatch(Double::isNaN);
  }

  private boolean computesScales() {
    return output.scales().stream().anyMatch(Side::computed);
  }

  @Override
  public void verify() {
    Buffer buffer = trial.buffer(output.slot());
    if (output.slot().storage() instanceof Format format) {
      verifyBlocks(format, buffer);
    } else if (spec.quantizes()) {
      if (computesScales()) {
        verifyScales();
      }
      verifyCodes(buffer);
    } else {
      double[] actual = buffer.values();
      for (int i = 0; i < actual.length; i++) {
        int element = i;
        double expected = Numbers.round(type, values[i], output.overflow());
        assertEquals(expected, actual[i], () -> "element " + element + ", from " + values[element]);
      }
    }
  }

  private void verifyBlocks(Format format, Buffer buffer) {
    for (int start = 0; start < values.length; start += 32) {
      float[] block = new float[32];
      for (int i = 0; i < 32; i++) {
        block[i] = (float) values[start + i];
      }
      var expected = Blocks.quantize(format, block);
      if (Float.isNaN(Blocks.element(format, expected, 0).value())) {
        assertEquals(Float.NaN, buffer.blockElement(start).value(), "the block at " + start);
      } else {
        assertEquals(
            -1, expected.mismatch(buffer.block(start)), "wrong byte in the block at " + start);
      }
    }
  }

  private void verifyCodes(Buffer buffer) {
    float[] steps = trial.factors(output, spec.axes());
    double[] zeros = trial.spread(output, output.zero(), spec.axes());
    Reference.assertWithin(
        buffer,
        i -> {
          if (steps[i] == 0 || Float.isNaN(steps[i])) {
            return Interval.exactly(0);
          }
          float quotient = (float) values[i] / steps[i];
          double code = type.isInteger() ? Math.rint(quotient) + zeros[i] : quotient;
          return Interval.exactly(Numbers.round(type, code, Overflow.SATURATE));
        });
  }

  private void verifyScales() {
    Side scale = output.scales().getFirst();
    Buffer scales = trial.buffer(scale.slot());
    float[] lows = new float[scales.length()];
    float[] highs = new float[scales.length()];
    int[] groups = trial.elements(output, scale, spec.axes());
    for (int i = 0; i < groups.length; i++) {
      lows[groups[i]] = Math.min(lows[groups[i]], (float) values[i]);
      highs[groups[i]] = Math.max(highs[groups[i]], (float) values[i]);
    }
    double factor = output.scales().size() > 1 ? secondFactor(scale.slot().dtype()) : 1;
    Reference.assertWithin(scales, g -> scale(scale.slot().dtype(), lows[g], highs[g], factor));
    if (output.zero() != null) {
      double[] steps = scales.values();
      Reference.assertWithin(
          trial.buffer(output.zero().slot()),
          g -> Interval.exactly(zeroPoint(lows[g], (float) steps[g])));
    }
  }

  /** Checks a computed second scale, and returns what the second scale multiplies by. */
  private double secondFactor(DType first) {
    Side second = output.scales().getLast();
    Buffer buffer = trial.buffer(second.slot());
    if (second.computed()) {
      double largest =
          Arrays.stream(values).map(Math::abs).filter(Double::isFinite).max().orElse(0);
      float expected = (float) largest / (float) (Numbers.max(type) * Numbers.max(first));
      Reference.assertWithin(buffer, _ -> Interval.exactly(expected));
    }
    return second.divide() ? 1 / buffer.values()[0] : buffer.values()[0];
  }

  private Interval scale(DType stored, float low, float high, double factor) {
    float largest = Math.max(-low, high);
    if (!Float.isFinite(largest)) {
      return Interval.exactly(Double.NaN);
    }
    if (largest == 0) {
      return Interval.exactly(Numbers.decode(stored, 0));
    }
    if (stored == DType.E8M0) {
      int exponent = Math.getExponent((double) largest) - Math.getExponent(Numbers.max(type));
      return Interval.exactly(Numbers.roundScale(stored, Math.scalb(1.0, exponent)));
    }
    float ideal =
        output.zero() == null
            ? largest / (float) Numbers.max(type)
            : (high - low) / (float) (Numbers.max(type) - Numbers.min(type));
    // The order of the divisions is open when there are two.
    double error = output.scales().size() > 1 ? ideal / factor * 0x1p-22 : 0;
    return Interval.around(ideal / factor, error).map(v -> Numbers.roundScale(stored, v));
  }

  private double zeroPoint(float low, float step) {
    return step > 0 ? Numbers.round(type, (float) Numbers.min(type) - low / step, null) : 0;
  }
}
