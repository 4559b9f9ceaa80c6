package io.github.narrowcast.processor.check;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Overflow;
import io.github.narrowcast.dsl.Cast;
import io.github.narrowcast.dsl.Dequantize;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Quantize;
import io.github.narrowcast.processor.check.Operand.SideOperand;
import io.github.narrowcast.processor.model.Buffer;
import io.github.narrowcast.processor.model.Conversion;
import io.github.narrowcast.processor.model.Extents;
import io.github.narrowcast.processor.model.Kernel;
import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.report.Site;
import io.github.narrowcast.processor.spec.JavaType;
import io.github.narrowcast.processor.spec.Method;
import io.github.narrowcast.processor.spec.Operation;
import io.github.narrowcast.processor.spec.Parameter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks a {@code @Cast}, {@code @Quantize} or {@code @Dequantize} method. */
final class ConversionChecker {
  private record Header(String subscripts, String extents) {
    static Header of(Method method) {
      return switch (method.annotation()) {
        case Quantize quantize -> new Header(quantize.value(), quantize.extents());
        case Dequantize dequantize -> new Header(dequantize.value(), dequantize.extents());
        default -> new Header("", ((Cast) method.annotation()).extents());
      };
    }
  }

  private final Method method;
  private final Operation operation;
  private final Report report;
  private final Signature signature;
  private final String axes;
  private final FixedExtents fixed;
  private final Operands operands;
  private final Storages storages;
  private final OutputRules outputRules;

  ConversionChecker(Method method, Report report) {
    this.method = method;
    this.report = report;
    operation = method.operation();
    signature = Signature.of(method, report);
    Header header = Header.of(method);
    String named = Axes.parse(header.subscripts(), method.at("value"), report);
    axes = named.isEmpty() ? defaultAxes(signature) : named;
    fixed = FixedExtents.parse(header.extents(), axes, method.at("extents"), report);
    operands = new Operands(signature, report);
    storages = new Storages(report);
    outputRules = new OutputRules(operation, report);
  }

  /** The kernel by its site. It means something only if the report is empty. */
  Map<Site, Kernel> check() {
    Operand input = null;
    for (Parameter parameter : signature.inputs()) {
      input = input(parameter);
    }
    Operand output = null;
    for (Parameter parameter : signature.outputs()) {
      output = output(parameter);
    }
    Extents extents = ExtentRules.check(signature, List.of(axes, axes), fixed, report);
    if (input == null || output == null || !signature.hasAllOperands()) {
      return Map.of();
    }
    if (operation == Operation.CAST && output.dtype().isInteger()) {
      checkCastToInteger(input.dtype(), output);
    }
    return Map.of(
        method.site(),
        new Conversion(
            method.name(), extents, input.toInput(null, false), OutputRules.toOutput(output)));
  }

  private static String defaultAxes(Signature signature) {
    if (!signature.hasAllOperands()) {
      return Axes.UNKNOWN;
    }
    return signature.operands().stream().anyMatch(p -> p.type() instanceof JavaType.Tensor)
        ? Buffer.ANY_SHAPE
        : "n";
  }

  private @Nullable Operand input(Parameter parameter) {
    Operand input = operands.plain(parameter, axes);
    checkUnstaged(parameter, input);
    if (input == null) {
      return null;
    }
    boolean allowed =
        switch (operation) {
          case QUANTIZE ->
              storages.isAmong(
                  parameter, input.storage(), TypeRules.UNQUANTIZED, "the input of a @Quantize");
          case DEQUANTIZE -> checkQuantizedInput(input);
          default -> isDtype(input);
        };
    return allowed ? input : null;
  }

  private @Nullable Operand output(Parameter parameter) {
    outputRules.checkEpilogue(parameter);
    Operand output = operands.plain(parameter, axes);
    if (output == null) {
      return null;
    }
    boolean allowed =
        switch (operation) {
          case QUANTIZE -> checkQuantizedOutput(output);
          case DEQUANTIZE ->
              storages.isAmong(
                  parameter, output.storage(), TypeRules.REALS, "the output of a @Dequantize");
          default -> isDtype(output);
        };
    return allowed && outputRules.checkMode(output) ? output : null;
  }

  /** Nothing is staged here, though {@code as = F32} on a format says only what is true. */
  private void checkUnstaged(Parameter parameter, @Nullable Operand input) {
    In in = parameter.role(In.class);
    String place = "the input of a @" + operation + " method";
    boolean format = input == null || input.storage() instanceof Format;
    if (in.as().length > 0 && !(format && List.of(in.as()).equals(List.of(DType.F32)))) {
      report.add(parameter.at("as"), Message.MISPLACED_ATTRIBUTE, "as = " + in.as()[0], place);
    }
    if (in.quantize().length > 0) {
      String attribute = "quantize = " + in.quantize()[0];
      report.add(parameter.at("quantize"), Message.MISPLACED_ATTRIBUTE, attribute, place);
    }
  }

  private boolean isDtype(Operand operand) {
    if (operand.storage() instanceof Format format) {
      report.add(
          Storages.site(operand.parameter()), Message.FORMAT_IN_CAST, operand.name(), format);
      return false;
    }
    return true;
  }

  private void checkCastToInteger(DType from, Operand output) {
    String value = "A value of " + from;
    if (!from.isInteger()) {
      outputRules.requireMode(output, value, List.of(Overflow.SATURATE));
      outputRules.checkMode(output, "a float cast to an integer", List.of(Overflow.SATURATE));
    } else if (!from.isExactIn(output.dtype())) {
      outputRules.requireMode(output, value, List.of(Overflow.WRAP, Overflow.SATURATE));
    }
  }

  private boolean checkQuantizedInput(Operand input) {
    if (input.storage() == DType.E8M0) {
      report.add(Storages.site(input.parameter()), Message.NO_ARITHMETIC, input.name());
      return false;
    }
    return checkFormatOrScale(input);
  }

  private boolean checkQuantizedOutput(Operand output) {
    String place = "the output of a @Quantize";
    if (!storages.isAmong(output.parameter(), output.storage(), TypeRules.QUANTIZED, place)) {
      return false;
    }
    if (output.storage() instanceof Format format && !output.scales().isEmpty()) {
      for (SideOperand scale : output.scales()) {
        report.add(
            scale.parameter().at("value"),
            Message.MISPLACED_ATTRIBUTE,
            "@Scale " + scale.name(),
            "a " + format + " output, which computes its own scales");
      }
      return false;
    }
    if (!output.scales().isEmpty() && signature.isUnderstood()) {
      ComputedRules.check(output, report);
    }
    return checkFormatOrScale(output);
  }

  private boolean checkFormatOrScale(Operand quantized) {
    if (quantized.storage() instanceof Format) {
      operands.checkFormat(quantized, String.valueOf(Axes.last(axes)), fixed);
      return true;
    }
    if (quantized.scales().isEmpty() && signature.isUnderstood()) {
      String reason = "without one, the conversion is a @Cast";
      report.add(quantized.parameter().site(), Message.MISSING_SCALE, quantized.name(), reason);
    }
    return !quantized.scales().isEmpty();
  }
}
