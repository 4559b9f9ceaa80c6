package io.github.narrowcast.processor.check;

import io.github.narrowcast.Profile;
import io.github.narrowcast.processor.check.Operand.SideOperand;
import io.github.narrowcast.processor.model.Extents;
import io.github.narrowcast.processor.model.Input;
import io.github.narrowcast.processor.model.Kernel;
import io.github.narrowcast.processor.model.Product;
import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.report.Site;
import io.github.narrowcast.processor.report.Words;
import io.github.narrowcast.processor.spec.JavaType;
import io.github.narrowcast.processor.spec.Method;
import io.github.narrowcast.processor.spec.Parameter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Checks a {@code @Contract} or {@code @Distance} method, and its pack method with it. Each step
 * runs when the steps that it builds on have succeeded, whatever became of the others.
 */
final class ProductChecker {
  private final Method method;
  private final Profile profile;
  private final PackLinks links;
  private final Report report;
  private final ProductHeader header;
  private final Signature signature;
  private final Subscripts subscripts;
  private final FixedExtents fixed;
  private final Operands operands;
  private @Nullable PackChecker pack;

  ProductChecker(Method method, Profile profile, PackLinks links, Report report) {
    this.method = method;
    this.profile = profile;
    this.links = links;
    this.report = report;
    header = ProductHeader.of(method);
    signature = Signature.of(method, report);
    subscripts = Subscripts.parse(header.subscripts(), method.at("value"), report);
    fixed = FixedExtents.parse(header.extents(), subscripts.all(), method.at("extents"), report);
    operands = new Operands(signature, report);
  }

  /** The kernel, and any pack method, by site. They mean something only if the report is empty. */
  Map<Site, Kernel> check() {
    checkDistanceAxes();
    if (!signature.hasAllOperands()) {
      signature.inputs().forEach(input -> input(input, Axes.UNKNOWN));
      signature.outputs().forEach(output -> output(output, Axes.UNKNOWN));
      return Map.of();
    }
    Operand first = input(signature.inputs().getFirst(), subscripts.a());
    Operand second = input(signature.inputs().getLast(), subscripts.b());
    Operand output = output(signature.outputs().getFirst(), subscripts.output());
    checkRows(first, subscripts.b());
    checkRows(second, subscripts.a());
    List<String> groups = List.of(subscripts.a(), subscripts.b(), subscripts.output());
    Extents extents = ExtentRules.check(signature, groups, fixed, report);
    Product product = multiply(first, second, output, extents);
    if (product == null) {
      return Map.of();
    }
    return pack == null
        ? Map.of(method.site(), product)
        : Map.of(method.site(), product, pack.site(), pack.toPacking(product));
  }

  private void checkDistanceAxes() {
    if (header.metric() != null
        && subscripts.isKnown()
        && (subscripts.reduced().isEmpty() || !subscripts.sharesReducedAxes())) {
      report.add(method.at("value"), Message.DISTANCE_AXES, Words.quote(header.subscripts()));
    }
  }

  private @Nullable Operand input(Parameter parameter, String axes) {
    Operand operand;
    if (parameter.type() instanceof JavaType.Packed && header.metric() == null) {
      Method packMethod = links.packOf(parameter);
      if (packMethod != null) {
        pack = new PackChecker(packMethod, axes, fixed, report);
      }
      operand =
          operands.packed(
              parameter, axes, packMethod == null || pack == null ? null : pack.source());
    } else {
      operand = operands.plain(parameter, axes);
    }
    if (operand != null) {
      operands.checkFormat(operand, subscripts.reduced(), fixed);
    }
    return operand;
  }

  private @Nullable Operand output(Parameter parameter, String axes) {
    OutputRules rules = new OutputRules(method.operation(), report);
    rules.checkEpilogue(parameter);
    Operand output = operands.plain(parameter, axes);
    if (output == null) {
      return null;
    }
    boolean scaled = !output.scales().isEmpty();
    if (!new Storages(report)
        .isAmong(
            parameter,
            output.storage(),
            scaled ? TypeRules.REQUANTIZED : TypeRules.OUTPUTS,
            scaled ? "an output with a scale" : "the output of a product")) {
      return null;
    }
    SideOperand zeroPoint = output.zeroPoint();
    if (zeroPoint != null && !scaled && signature.isUnderstood()) {
      String reason = "an output's zero point is added when it is requantized";
      report.add(zeroPoint.parameter().site(), Message.MISSING_SCALE, output.name(), reason);
      return null;
    }
    rules.checkMode(output);
    return output;
  }

  private void checkRows(@Nullable Operand input, String otherAxes) {
    Parameter rows = input == null ? null : input.rows();
    if (input == null || rows == null || !subscripts.isKnown()) {
      return;
    }
    String axes = input.buffer().axes();
    if (axes.isEmpty()
        || subscripts.output().indexOf(axes.charAt(0)) < 0
        || otherAxes.indexOf(axes.charAt(0)) >= 0) {
      report.add(rows.at("value"), Message.ROWS_AXIS, input.name());
    }
  }

  /** Follows the operands through staging, pairing, summing and narrowing. */
  private @Nullable Product multiply(
      @Nullable Operand first,
      @Nullable Operand second,
      @Nullable Operand output,
      Extents extents) {
    boolean quantizesFirst = QuantizedRules.isQuantized(signature.inputs().getFirst());
    boolean quantizesSecond = QuantizedRules.isQuantized(signature.inputs().getLast());
    if (quantizesFirst && quantizesSecond) {
      Parameter last = signature.inputs().getLast();
      report.add(
          last.at("quantize"), Message.QUANTIZE_WITH, last.name(), "quantize on the other input");
      return null;
    }
    Input a = stage(first, second, quantizesSecond);
    Input b = stage(second, first, quantizesFirst);
    boolean understood = signature.isUnderstood() && (pack == null || pack.isUnderstood());
    if (first == null || second == null || a == null || b == null || !understood) {
      return null;
    }
    boolean quantized = quantizesFirst || quantizesSecond;
    boolean pairs =
        quantized
            ? quantizedRules().pair(quantizesFirst ? second : first)
            : new Staging(profile, report).pair(first, a, second, b);
    // Two integers or two floats that do not pair still tell what the result would be.
    if (output == null || (!pairs && a.staged().isInteger() != b.staged().isInteger())) {
      return null;
    }
    Product product =
        new Product(
            method.name(),
            extents,
            header.metric(),
            a,
            b,
            OutputRules.toOutput(output),
            header.wrapSum(),
            header.order());
    SumRules rules = new SumRules(method, product, output, report);
    if (pairs && first.hasKnownAxes() && second.hasKnownAxes()) {
      rules.checkSum();
    }
    rules.checkResult();
    return product;
  }

  private @Nullable Input stage(
      @Nullable Operand operand, @Nullable Operand partner, boolean meetsQuantized) {
    if (operand == null) {
      return null;
    }
    return QuantizedRules.isQuantized(operand.parameter())
        ? quantizedRules().stage(operand)
        : new Staging(profile, report).stage(operand, partner, meetsQuantized);
  }

  private QuantizedRules quantizedRules() {
    return new QuantizedRules(profile, header, subscripts, report);
  }
}
