package io.github.narrowcast.processor.check;

import io.github.narrowcast.DType;
import io.github.narrowcast.processor.check.Operand.SideOperand;
import io.github.narrowcast.processor.model.Carrier;
import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.report.Site;
import java.util.List;

/** Which scales and zero points a quantization can compute, and in what company. */
final class ComputedRules {
  private ComputedRules() {}

  /** Checks an output that has at least one scale. */
  static void check(Operand output, Report report) {
    for (SideOperand side : output.sides()) {
      if (side.side().computed() && side.side().buffer().carrier() == Carrier.PRIMITIVE) {
        report.add(site(side), Message.COMPUTED_PRIMITIVE, side.name());
      }
      if (side.side().computed() && side.side().divide()) {
        report.add(side.parameter().at("divide"), Message.COMPUTED_DIVIDE, side.name());
      }
    }
    if (!output.hasKnownAxes()) {
      return;
    }
    List<SideOperand> scales = output.scales();
    SideOperand scale = scales.getFirst();
    if (!scale.side().computed() && scales.getLast().side().computed()) {
      SideOperand second = scales.getLast();
      report.add(site(second), Message.COMPUTED_SECOND, second.name(), scale.name());
    } else {
      checkZeroPoint(output, scale, report);
    }
  }

  private static void checkZeroPoint(Operand output, SideOperand scale, Report report) {
    SideOperand zeroPoint = output.zeroPoint();
    boolean computed = scale.side().computed();
    if (zeroPoint == null) {
      if (computed && !output.dtype().isSigned()) {
        report.add(site(scale), Message.UNSIGNED_COMPUTED, output.name(), output.dtype());
      }
    } else if (!zeroPoint.side().computed()) {
      if (computed) {
        report.add(site(zeroPoint), Message.GIVEN_ZERO_POINT, zeroPoint.name(), scale.name());
      }
    } else if (!computed || !areTwins(zeroPoint, scale)) {
      report.add(site(zeroPoint), Message.COMPUTED_ZERO_POINT, zeroPoint.name(), scale.name());
    }
  }

  /** A power-of-two scale is defined by the largest magnitude, so it has no zero point. */
  private static boolean areTwins(SideOperand zeroPoint, SideOperand scale) {
    boolean blocksDiffer = zeroPoint.isBlocked() != scale.isBlocked();
    return zeroPoint.axes().equals(scale.axes())
        && !blocksDiffer
        && scale.side().buffer().storage() != DType.E8M0;
  }

  private static Site site(SideOperand side) {
    return side.parameter().at("computed");
  }
}
