package io.github.narrowcast.processor.check;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Order;
import io.github.narrowcast.Profile;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.processor.check.Operand.SideOperand;
import io.github.narrowcast.processor.model.Input;
import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.report.Site;
import io.github.narrowcast.processor.report.Words;
import io.github.narrowcast.processor.spec.Parameter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules of {@code quantize = Q8_0}: for the input that has it, and for the one it meets. */
final class QuantizedRules {
  /** The fewest elements that an integer dot product sums under one scale. */
  private static final int BLOCK_STEP = 16;

  private static final List<DType> CODES = List.of(DType.I4, DType.U4, DType.F4E2M1, DType.I8);

  private final Profile profile;
  private final ProductHeader header;
  private final Subscripts subscripts;
  private final Report report;

  QuantizedRules(Profile profile, ProductHeader header, Subscripts subscripts, Report report) {
    this.profile = profile;
    this.header = header;
    this.subscripts = subscripts;
    this.report = report;
  }

  static boolean isQuantized(Parameter input) {
    return input.role(In.class).quantize().length > 0;
  }

  /** Checks the input that is rounded, or returns null after a mistake. */
  @Nullable Input stage(Operand operand) {
    int before = report.count();
    Parameter parameter = operand.parameter();
    Site site = parameter.at("quantize");
    if (profile == Profile.NPU) {
      report.add(site, Message.NPU_STAGING, "quantize", operand.name());
      return null;
    }
    Storages storages = new Storages(report);
    Format format = storages.single(parameter, "quantize", parameter.role(In.class).quantize());
    if (format != null && format != Format.Q8_0) {
      report.add(site, Message.QUANTIZE_FORMAT, format, operand.name());
    }
    storages.isAmong(parameter, operand.storage(), TypeRules.ACTIVATIONS, "an input with quantize");
    List<String> conflicts = conflicts(operand);
    if (!conflicts.isEmpty()) {
      report.add(site, Message.QUANTIZE_WITH, operand.name(), Words.or(conflicts));
    }
    String reduced = subscripts.reduced();
    if (subscripts.isKnown() && (reduced.length() != 1 || !subscripts.sharesReducedAxes())) {
      report.add(site, Message.QUANTIZE_AXES, operand.name(), Words.axes(reduced));
    }
    return report.count() == before ? operand.toInput(null, true) : null;
  }

  /** Whether the other input is block-scaled, with codes that fit a signed byte. */
  boolean pair(Operand partner) {
    String obstacle = obstacle(partner);
    if (obstacle != null) {
      report.add(partner.parameter().site(), Message.QUANTIZED_PARTNER, partner.name(), obstacle);
    }
    return obstacle == null;
  }

  private List<String> conflicts(Operand operand) {
    List<String> conflicts = new ArrayList<>();
    if (Staging.hasAs(operand.parameter())) {
      conflicts.add("as");
    }
    if (operand.source() != null) {
      conflicts.add("Packed");
    }
    if (operand.rows() != null) {
      conflicts.add("@Rows");
    }
    for (SideOperand side : operand.sides()) {
      conflicts.add("@" + side.parameter().roleName() + " " + side.name());
    }
    if (header.metric() != null) {
      conflicts.add("@Distance");
    }
    if (header.order() == Order.SEQUENTIAL) {
      conflicts.add("Order.SEQUENTIAL");
    }
    return conflicts;
  }

  private @Nullable String obstacle(Operand partner) {
    if (partner.storage() instanceof Format) {
      return null;
    }
    SideOperand zeroPoint = partner.zeroPoint();
    if (!CODES.contains(partner.dtype())) {
      return "it is " + partner.dtype() + ", not a block format or " + Words.or(CODES);
    }
    if (partner.dtype() == DType.I8 && zeroPoint != null) {
      return "an I8 minus its zero point does not fit a byte";
    }
    if (!partner.hasKnownAxes()) {
      return null;
    }
    String axis = subscripts.reduced();
    SideOperand scale = partner.scales().isEmpty() ? null : partner.scales().getFirst();
    if (scale == null || !scale.axes().endsWith(axis) || scale.side().block() % BLOCK_STEP != 0) {
      return "it needs a @Scale with blocks of a multiple of " + BLOCK_STEP + " along " + axis;
    }
    if (zeroPoint != null && zeroPoint.side().variesAlong(axis) && !zeroPoint.isBlocked()) {
      return "its zero point varies along " + axis + " within the blocks of its scale";
    }
    return null;
  }
}
