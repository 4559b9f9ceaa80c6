package io.github.narrowcast.processor.check;

import io.github.narrowcast.processor.model.Carrier;
import io.github.narrowcast.processor.model.Extents;
import io.github.narrowcast.processor.model.Input;
import io.github.narrowcast.processor.model.Packing;
import io.github.narrowcast.processor.model.Product;
import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.report.Site;
import io.github.narrowcast.processor.spec.Method;
import io.github.narrowcast.processor.spec.Parameter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks a {@code @Pack} method, whose axes and fixed extents come from its kernel. */
final class PackChecker {
  private final Signature signature;
  private final Extents extents;
  private final @Nullable Operand source;

  PackChecker(Method method, String axes, FixedExtents fixed, Report report) {
    signature = Signature.of(method, report);
    Operands operands = new Operands(signature, report);
    Operand input = null;
    for (Parameter parameter : signature.inputs()) {
      input = operands.plain(parameter, signature.hasAllOperands() ? axes : Axes.UNKNOWN);
      if (QuantizedRules.isQuantized(parameter)) {
        report.add(parameter.at("quantize"), Message.QUANTIZE_WITH, parameter.name(), "@Pack");
      }
    }
    source = signature.hasAllOperands() ? input : null;
    extents = ExtentRules.check(signature, List.of(axes), fixed.of(axes), report);
  }

  /** Finds what mistakes it can in a pack method that has no kernel. */
  static void checkAlone(Method method, Report report) {
    var _ = new PackChecker(method, Axes.UNKNOWN, new FixedExtents(Map.of(), false), report);
  }

  Site site() {
    return signature.method().site();
  }

  boolean isUnderstood() {
    return signature.isUnderstood();
  }

  /** The operand to pack, or null if a mistake has left its type in doubt. */
  @Nullable Operand source() {
    return source;
  }

  /** The model of this method, given that of its kernel. */
  Packing toPacking(Product target) {
    Input packed = target.a().buffer().carrier() == Carrier.PACKED ? target.a() : target.b();
    Input input = Objects.requireNonNull(source).toInput(packed.as(), false);
    return new Packing(signature.method().name(), extents, input, target);
  }
}
