package io.github.narrowcast.processor.check;

import static io.github.narrowcast.Overflow.NON_FINITE;
import static io.github.narrowcast.Overflow.SATURATE;
import static io.github.narrowcast.Overflow.WRAP;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Overflow;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.processor.model.Output;
import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.report.Words;
import io.github.narrowcast.processor.spec.Operation;
import io.github.narrowcast.processor.spec.Parameter;
import java.util.List;

/** The attributes of an {@code @Out}: the epilogue and the overflow mode. */
final class OutputRules {
  private final Operation operation;
  private final Report report;

  OutputRules(Operation operation, Report report) {
    this.operation = operation;
    this.report = report;
  }

  /** The rules that hold whatever the types are. */
  void checkEpilogue(Parameter output) {
    Out out = output.role(Out.class);
    new Storages(report).single(output, "overflow", out.overflow());
    if (out.accumulate() && (operation != Operation.CONTRACT || output.isResult())) {
      misplace(output, "accumulate", true);
    }
    if (operation.isProduct()) {
      double min = min(out);
      if (!(min <= out.max() && min < Double.POSITIVE_INFINITY)
          || out.max() == Double.NEGATIVE_INFINITY) {
        report.add(output.at("max"), Message.EMPTY_CLAMP, output.name(), min, out.max());
      }
      return;
    }
    if (out.relu()) {
      misplace(output, "relu", true);
    }
    if (out.min() != Double.NEGATIVE_INFINITY) {
      misplace(output, "min", out.min());
    }
    if (out.max() != Double.POSITIVE_INFINITY) {
      misplace(output, "max", out.max());
    }
  }

  static Output toOutput(Operand operand) {
    Out out = operand.parameter().role(Out.class);
    return new Output(
        operand.buffer(),
        out.overflow().length == 0 ? null : out.overflow()[0],
        out.accumulate(),
        min(out),
        out.max(),
        Operand.sideOf(operand.zeroPoint()),
        operand.scaleSides(),
        Operand.sideOf(operand.bias()));
  }

  /** Whether any overflow mode that was named is one that the output's type has. */
  boolean checkMode(Operand output) {
    DType dtype = output.dtype();
    if (output.storage() instanceof Format || !output.scales().isEmpty()) {
      return checkMode(output, "a quantized output, which saturates", List.of(SATURATE));
    }
    List<Overflow> modes =
        dtype.isInteger()
            ? List.of(WRAP, SATURATE)
            : dtype.hasNaN() ? List.of(SATURATE, NON_FINITE) : List.of(SATURATE);
    return checkMode(output, dtype.name(), modes);
  }

  /** Whether any overflow mode that was named is among those of a case, given in words. */
  boolean checkMode(Operand output, String situation, List<Overflow> modes) {
    Parameter parameter = output.parameter();
    Overflow[] named = parameter.role(Out.class).overflow();
    if (named.length != 1 || modes.contains(named[0])) {
      return true;
    }
    report.add(
        parameter.at("overflow"),
        Message.OVERFLOW_MODE,
        named[0],
        output.name(),
        situation,
        Words.or(modes));
    return false;
  }

  /** An integer output must name one of the modes, because a value, in words, may not fit. */
  void requireMode(Operand output, String value, List<Overflow> modes) {
    if (output.parameter().role(Out.class).overflow().length == 0) {
      DType dtype = output.dtype();
      report.add(
          output.parameter().at("overflow"),
          Message.NEEDS_OVERFLOW,
          value,
          dtype,
          (long) dtype.min(),
          (long) dtype.max(),
          Words.or(modes),
          output.name());
    }
  }

  private static double min(Out out) {
    return out.relu() ? Math.max(out.min(), 0) : out.min();
  }

  private void misplace(Parameter output, String attribute, Object value) {
    String place =
        operation == Operation.CONTRACT
            ? "a return value, which holds nothing to add to"
            : "the output of a @" + operation + " method";
    report.add(output.at(attribute), Message.MISPLACED_ATTRIBUTE, attribute + " = " + value, place);
  }
}
