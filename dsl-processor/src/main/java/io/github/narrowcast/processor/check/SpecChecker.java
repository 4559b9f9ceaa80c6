package io.github.narrowcast.processor.check;

import io.github.narrowcast.processor.model.Kernel;
import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.report.Site;
import io.github.narrowcast.processor.report.Words;
import io.github.narrowcast.processor.spec.Method;
import io.github.narrowcast.processor.spec.Operation;
import io.github.narrowcast.processor.spec.Spec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Checks a whole interface. A mistake in one method never hides one in another. */
public final class SpecChecker {
  private SpecChecker() {}

  /** One kernel for each method, in their order; or none, if there are mistakes to report. */
  public static List<Kernel> check(Spec spec, Report report) {
    PackLinks links = PackLinks.of(spec.methods(), report);
    Map<Site, Kernel> kernels = new HashMap<>();
    for (Method method : spec.methods()) {
      if (hasOneOperation(method, report)) {
        kernels.putAll(
            switch (method.operation()) {
              case CONTRACT, DISTANCE ->
                  new ProductChecker(method, spec.profile(), links, report).check();
              case CAST, QUANTIZE, DEQUANTIZE -> new ConversionChecker(method, report).check();
              case PACK -> Map.of();
            });
      }
    }
    links.unlinked().forEach(pack -> PackChecker.checkAlone(pack, report));
    if (report.count() > 0) {
      return List.of();
    }
    return spec.methods().stream()
        .map(method -> Objects.requireNonNull(kernels.get(method.site()), method.name()))
        .toList();
  }

  private static boolean hasOneOperation(Method method, Report report) {
    if (method.operations().isEmpty()) {
      List<String> choices = Stream.of(Operation.values()).map(one -> "@" + one).toList();
      report.add(method.site(), Message.MISSING_OPERATION, method.name(), Words.or(choices));
    } else if (method.operations().size() > 1) {
      Signature.reportConflict(method.name(), method.operations(), method.site(), report);
    }
    return method.operations().size() == 1;
  }
}
