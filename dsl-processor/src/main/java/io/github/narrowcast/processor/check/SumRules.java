package io.github.narrowcast.processor.check;

import io.github.narrowcast.DType;
import io.github.narrowcast.Metric;
import io.github.narrowcast.Overflow;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.processor.check.Operand.SideOperand;
import io.github.narrowcast.processor.model.Product;
import io.github.narrowcast.processor.model.Range;
import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.spec.Method;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;

/** The accumulate and narrow steps of a product: how deep its sum may be, and where it can go. */
final class SumRules {
  private final Method method;
  private final Product product;
  private final Operand output;
  private final Report report;

  SumRules(Method method, Product product, Operand output, Report report) {
    this.method = method;
    this.product = product;
    this.output = output;
    this.report = report;
  }

  /** The rules that depend on the accumulator. */
  void checkSum() {
    boolean integer = product.accumulator() == DType.I32;
    DType staged = product.a().staged();
    if (product.wrapSum() && (!integer || product.isCosine())) {
      String place = product.isCosine() ? "a cosine" : "a float sum";
      report.add(method.at("wrapSum"), Message.MISPLACED_ATTRIBUTE, "wrapSum = true", place);
    } else if (integer && !product.wrapSum()) {
      if (TypeRules.isWideInteger(staged)) {
        Message message = product.isCosine() ? Message.WIDE_COSINE : Message.NEEDS_WRAP_SUM;
        report.add(method.at("wrapSum"), message, staged);
      } else {
        checkDepth();
      }
    }
    SideOperand bias = output.bias();
    if (bias != null && isInteger(bias) && !integer) {
      report.add(bias.parameter().site(), Message.INTEGER_BIAS, bias.name());
    }
  }

  /** The rules that depend on the type of the result. */
  void checkResult() {
    if (product.result() == DType.I32) {
      checkIntegerResult();
    } else if (output.dtype().isInteger() && output.scales().isEmpty()) {
      String requantize =
          product.metric() == null
              ? ", or requantize with a @Scale(\"" + output.name() + "\") parameter"
              : "";
      report.add(
          Storages.site(output.parameter()),
          Message.FLOAT_RESULT,
          output.name(),
          output.dtype(),
          requantize);
    }
  }

  private void checkDepth() {
    String reduced = product.reducedAxes();
    Map<Character, Long> fixed = product.extents().fixed();
    // An axis that is not fixed counts as 0: its depth is checked at run time.
    long depth =
        reduced.chars().mapToLong(c -> fixed.getOrDefault((char) c, 0L)).reduce(1, (x, y) -> x * y);
    if (depth <= product.safeDepth()) {
      return;
    }
    Range term = product.term();
    boolean upwards = term.max() * depth > Integer.MAX_VALUE;
    BigDecimal extreme = BigDecimal.valueOf((long) (upwards ? term.max() : term.min()));
    report.add(
        method.at("extents"),
        product.isCosine() ? Message.COSINE_OVERFLOW : Message.ACCUMULATOR_OVERFLOW,
        String.join(" x ", reduced.chars().mapToObj(Character::toString).toList()),
        depth,
        terms(),
        extreme.multiply(BigDecimal.valueOf(depth)),
        upwards ? Integer.MAX_VALUE : Integer.MIN_VALUE,
        product.safeDepth());
  }

  private String terms() {
    DType a = product.a().staged();
    DType b = product.b().staged();
    if (product.metric() == Metric.SQUARED_L2) {
      return "(" + a + " - " + b + ")^2";
    }
    return a + (product.isCosine() ? " and " : " x ") + b;
  }

  private void checkIntegerResult() {
    SideOperand bias = output.bias();
    if (!output.dtype().isInteger()) {
      report.add(
          Storages.site(output.parameter()), Message.INTEGER_RESULT, output.name(), output.dtype());
      return;
    }
    if (bias != null && !isInteger(bias)) {
      report.add(
          bias.parameter().site(), Message.FLOAT_BIAS, bias.side().buffer().dtype(), bias.name());
      return;
    }
    Out out = output.parameter().role(Out.class);
    checkClamp("min", out.min());
    checkClamp("max", out.max());
    boolean accumulates = out.accumulate() && product.metric() == null;
    accumulates &= !output.parameter().isResult();
    if (bias != null || accumulates || output.dtype() != DType.I32) {
      String added = bias != null ? " plus a bias" : accumulates ? " plus the old output" : "";
      new OutputRules(method.operation(), report)
          .requireMode(output, "An I32 sum" + added, List.of(Overflow.WRAP, Overflow.SATURATE));
    }
  }

  private void checkClamp(String attribute, double end) {
    if (Double.isFinite(end) && end != (int) end) {
      report.add(
          output.parameter().at(attribute), Message.INTEGER_CLAMP, attribute, end, output.name());
    }
  }

  private static boolean isInteger(SideOperand bias) {
    return bias.side().buffer().dtype().isInteger();
  }
}
