package io.github.narrowcast.processor.check;

import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Pack;
import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.report.Site;
import io.github.narrowcast.processor.report.Words;
import io.github.narrowcast.processor.spec.JavaType;
import io.github.narrowcast.processor.spec.Method;
import io.github.narrowcast.processor.spec.Operation;
import io.github.narrowcast.processor.spec.Parameter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Ties each {@code Packed} input of an interface to its pack method, through their marker type. */
final class PackLinks {
  private record Use(Method kernel, Parameter input) {}

  private final Report report;
  private final Map<JavaType, Use> uses = new LinkedHashMap<>();
  private final Map<Site, Method> packs = new HashMap<>();
  private final List<Method> unlinked = new ArrayList<>();
  // Methods with a mistake that explains why a link is missing.
  private final Set<String> excused = new HashSet<>();

  private PackLinks(Report report) {
    this.report = report;
  }

  static PackLinks of(List<Method> methods, Report report) {
    PackLinks links = new PackLinks(report);
    List<Method> packs = new ArrayList<>();
    for (Method method : methods) {
      Operation operation = method.operations().size() == 1 ? method.operation() : null;
      if (operation == Operation.PACK) {
        packs.add(method);
      } else {
        links.addUses(method, operation == Operation.CONTRACT);
      }
    }
    packs.forEach(pack -> links.link(pack, methods));
    links.requirePacks(methods);
    return links;
  }

  /** The pack method of a packed input, or null after a mistake. */
  @Nullable Method packOf(Parameter input) {
    return packs.get(input.site());
  }

  /** The pack methods that a mistake has left without a kernel. */
  List<Method> unlinked() {
    return unlinked;
  }

  private void addUses(Method kernel, boolean isContract) {
    int count = 0;
    for (Parameter input : kernel.parameters()) {
      if (!(input.type() instanceof JavaType.Packed)) {
        continue;
      }
      int before = report.count();
      boolean usable = isContract && input.is(In.class);
      if (usable && count++ > 0) {
        String fix = "Packed from " + input.name();
        report.add(input.site(), Message.DUPLICATE, kernel.name(), "a packed input", fix);
      } else if (usable && hasMarker(input)) {
        Use earlier = uses.putIfAbsent(input.type(), new Use(kernel, input));
        if (earlier != null) {
          reportShared(input, earlier.kernel(), kernel);
        }
      }
      if (!usable || report.count() > before) {
        excused.add(kernel.name());
      }
    }
  }

  private void link(Method pack, List<Method> methods) {
    Parameter result = pack.result();
    String named = ((Pack) pack.annotation()).value();
    if (!(result.type() instanceof JavaType.Packed) || !result.roles().isEmpty()) {
      report.add(pack.site(), Message.PACK_RETURN, pack.name(), result.type());
    } else if (hasMarker(result)) {
      Use use = uses.get(result.type());
      if (use == null) {
        reportNoKernel(pack, named, methods);
      } else {
        Method earlier = packs.putIfAbsent(use.input().site(), pack);
        if (earlier == null) {
          checkName(pack, named, use.kernel());
          return;
        }
        if (!excused.contains(named)) {
          reportShared(result, earlier, pack);
        }
      }
    }
    unlinked.add(pack);
  }

  private void checkName(Method pack, String named, Method kernel) {
    if (!kernel.name().equals(named)) {
      String fix = Words.suggest(named, List.of(kernel.name()));
      report.add(pack.at("value"), Message.UNKNOWN_KERNEL, Words.quote(named), fix);
    }
  }

  private void reportNoKernel(Method pack, String named, List<Method> methods) {
    if (excused.contains(named)) {
      return;
    }
    if (uses.isEmpty() || methods.stream().anyMatch(method -> method.name().equals(named))) {
      report.add(
          pack.site(),
          Message.PACK_MISMATCH,
          pack.name(),
          pack.result().type(),
          Words.quote(named));
    } else {
      List<String> kernels =
          uses.values().stream().map(use -> use.kernel().name()).distinct().toList();
      report.add(
          pack.at("value"),
          Message.UNKNOWN_KERNEL,
          Words.quote(named),
          Words.suggest(named, kernels));
    }
  }

  private void requirePacks(List<Method> methods) {
    Set<String> named = new HashSet<>();
    unlinked.forEach(pack -> named.add(((Pack) pack.annotation()).value()));
    Set<JavaType> returned = new HashSet<>();
    methods.forEach(method -> returned.add(method.result().type()));
    uses.forEach((type, use) -> {
      String kernel = use.kernel().name();
      if (!returned.contains(type) && !named.contains(kernel)) {
        report.add(use.input().site(), Message.MISSING_PACK, type, kernel);
      }
    });
  }

  private boolean hasMarker(Parameter parameter) {
    boolean marked = !parameter.type().equals(new JavaType.Packed(null));
    if (!marked) {
      report.add(parameter.site(), Message.PACKED_ARGUMENT, parameter.name());
    }
    return marked;
  }

  private void reportShared(Parameter parameter, Method earlier, Method method) {
    report.add(
        parameter.site(), Message.SHARED_MARKER, parameter.type(), earlier.name(), method.name());
  }
}
