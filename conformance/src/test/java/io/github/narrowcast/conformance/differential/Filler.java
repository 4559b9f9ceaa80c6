package io.github.narrowcast.conformance.differential;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.conformance.reference.Blocks;
import io.github.narrowcast.conformance.reference.Numbers;
import io.github.narrowcast.conformance.spec.Conversion;
import io.github.narrowcast.conformance.spec.Input;
import io.github.narrowcast.conformance.spec.Operand;
import io.github.narrowcast.conformance.spec.Output;
import io.github.narrowcast.conformance.spec.Side;
import io.github.narrowcast.conformance.spec.Spec;

/**
 * Fills a trial's operands. Real values stay near one, so that every term shows in a sum and few
 * results saturate; extreme codes, runs of zeros and non-finite values are mixed in.
 */
final class Filler {
  private final Spec spec;
  private final Trial trial;
  private final Dice dice;

  Filler(Spec spec, Trial trial, Dice dice) {
    this.spec = spec;
    this.trial = trial;
    this.dice = dice;
  }

  void fillInputs() {
    boolean extremes = dice.percent(15);
    for (Input input : spec.inputs()) {
      Buffer buffer = trial.buffer(input.slot());
      DType type = input.slot().dtype();
      if (input.slot().storage() instanceof Format format) {
        for (int i = 0; i < buffer.length(); i += format.blockLength()) {
          Blocks.randomize(format, buffer.block(i), dice);
        }
      } else if (type.isInteger()) {
        buffer.fill(_ -> extremes ? extreme(type) : anyCode(type));
      } else {
        fillFloats(buffer, type);
      }
      fillSides(input, type.isInteger() ? 2 / Numbers.max(type) : 1);
    }
  }

  /** Fills the output's sides, and the output if it is read, to suit results of a typical size. */
  void fillOutput(double typical) {
    Output output = spec.output();
    DType type = output.slot().dtype();
    fillSides(output, typical / Math.min(Numbers.max(type), 200));
    if (output.bias() != null) {
      fillAround(trial.buffer(output.bias().slot()), typical);
    }
    if (output.accumulate()) {
      fillAround(trial.buffer(output.slot()), output.scales().isEmpty() ? typical : 50);
    }
  }

  private void fillFloats(Buffer buffer, DType type) {
    boolean anyBits = spec instanceof Conversion c && !c.quantizes() && dice.nextBoolean();
    double size = spec instanceof Conversion ? dice.oneOf(1.0, 1.0, 100.0, 0.01) : 1;
    boolean holdsNaN = Numbers.holdsNaN(spec.output().slot().dtype());
    buffer.fill(_ -> {
      int code = anyBits ? anyCode(type) : Numbers.encode(type, size * dice.nextGaussian(), null);
      return holdsNaN || !Double.isNaN(Numbers.decode(type, code)) ? code : 0;
    });
    if (buffer.length() == 0) {
      return;
    }
    if (dice.percent(15)) {
      int start = dice.nextInt(buffer.length());
      for (int i = start; i < Math.min(start + 300, buffer.length()); i++) {
        buffer.set(i, 0);
      }
    }
    if (Numbers.holdsNaN(type) && dice.percent(10)) {
      for (int i = dice.between(1, 3); i > 0; i--) {
        double odd = dice.oneOf(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
        buffer.set(dice.nextInt(buffer.length()), Numbers.encode(type, odd, null));
      }
    }
  }

  private void fillSides(Operand operand, double step) {
    Side zero = operand.zero();
    if (zero != null && !zero.computed()) {
      DType type = zero.slot().dtype();
      trial.buffer(zero.slot()).fill(_ -> dice.percent(20) ? extreme(type) : anyCode(type));
    }
    for (Side scale : operand.scales()) {
      DType type = scale.slot().dtype();
      double size = scale.equals(operand.scales().getFirst()) ? step : 1;
      boolean signed = operand instanceof Input && type != DType.E8M0 && dice.percent(20);
      if (!scale.computed()) {
        trial
            .buffer(scale.slot())
            .fill(_ -> {
              double value = size * dice.nextDouble(0.4, 2.5);
              double stored = Numbers.roundScale(type, scale.divide() ? 1 / value : value);
              return Numbers.encode(type, signed && dice.nextBoolean() ? -stored : stored, null);
            });
      }
    }
  }

  /** Values of about a size; now and then an i32 at its limit, to show how a sum overflows. */
  private void fillAround(Buffer buffer, double size) {
    DType type = buffer.slot().dtype();
    boolean limits = type == DType.I32 && dice.percent(25);
    double spread = Math.min(type == DType.I32 ? Math.max(size, 100) : size, Numbers.max(type) / 8);
    buffer.fill(
        _ -> limits ? extreme(type) : Numbers.encode(type, spread * dice.nextGaussian(), null));
  }

  private int anyCode(DType type) {
    return dice.nextInt() >>> (32 - type.bits());
  }

  private int extreme(DType type) {
    return Numbers.encode(type, dice.percent(70) ? Numbers.min(type) : Numbers.max(type), null);
  }
}
