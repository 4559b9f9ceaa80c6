package io.github.narrowcast.processor.write;

import io.github.narrowcast.processor.plan.LoopPlan;
import java.util.List;

/** Writes a conversion that also applies one scale, and perhaps a zero point. */
final class RescaleClass extends ConvertClass {
  private final LoopPlan.Rescale plan;

  RescaleClass(Vocabulary vocabulary, LoopPlan.Rescale plan) {
    super(vocabulary, plan.convert());
    this.plan = plan;
  }

  @Override
  String name() {
    return "Scaled" + super.name();
  }

  @Override
  String verb() {
    return plan.quantizes() ? "Quantizes" : "Dequantizes";
  }

  @Override
  String contract() {
    return "Rescale";
  }

  @Override
  List<String> sides(boolean all) {
    return all || plan.zero() ? List.of("zero", "scale") : List.of("scale");
  }

  @Override
  boolean narrowsInts() {
    return false;
  }

  @Override
  boolean refusesNaN() {
    return !target.hasNaN();
  }

  @Override
  boolean isHalves() {
    return false;
  }

  @Override
  void rescale(Code code, boolean vector) {
    if (plan.quantizes()) {
      code.line(vector ? "value = value.div(scale)" : "value /= scale");
    } else {
      if (plan.zero()) {
        code.line(vector ? "value = value.sub(zero)" : "value -= zero");
      }
      code.line(vector ? "value = value.mul(scale)" : "value *= scale");
    }
    if (addsZero() && !vector) {
      code.comment("Round to nearest even first, as an odd zero point would move the ties.");
      code.line("value = (float) Math.rint(value) + zero");
    }
  }

  /** Only an integer target has a zero point. */
  @Override
  boolean addsZero() {
    return plan.zero() && plan.quantizes();
  }
}
