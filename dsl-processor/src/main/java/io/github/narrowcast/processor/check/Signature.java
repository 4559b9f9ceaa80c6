package io.github.narrowcast.processor.check;

import io.github.narrowcast.dsl.Bias;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Offset;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Rows;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.dsl.Stride;
import io.github.narrowcast.dsl.ZeroPoint;
import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.report.Site;
import io.github.narrowcast.processor.report.Words;
import io.github.narrowcast.processor.spec.Method;
import io.github.narrowcast.processor.spec.Operation;
import io.github.narrowcast.processor.spec.Parameter;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A method's parameters sorted by role, with each that names an operand attached to it. */
final class Signature {
  private final Method method;
  private final Report report;
  private final List<Parameter> marked = new ArrayList<>();
  private final List<Parameter> extents = new ArrayList<>();
  private final Set<String> refused = new HashSet<>();
  private final Map<Site, List<Parameter>> attachments = new HashMap<>();
  private boolean hasAllOperands;
  private boolean understood = true;

  private Signature(Method method, Report report) {
    this.method = method;
    this.report = report;
  }

  /** Sorts the parameters of a method that has one operation. */
  static Signature of(Method method, Report report) {
    Signature signature = new Signature(method, report);
    method.parameters().forEach(signature::sort);
    signature.sortResult();
    signature.countOperands();
    signature.marked.forEach(signature::attach);
    return signature;
  }

  static void reportConflict(String name, List<Annotation> annotations, Site site, Report report) {
    List<String> names =
        annotations.stream().map(one -> "@" + one.annotationType().getSimpleName()).toList();
    report.add(
        site.on(annotations.getLast(), null),
        Message.CONFLICTING_ANNOTATIONS,
        name,
        Words.and(names));
  }

  Method method() {
    return method;
  }

  List<Parameter> inputs() {
    return withRole(marked, In.class);
  }

  List<Parameter> outputs() {
    return withRole(marked, Out.class);
  }

  /** The inputs, then the output. */
  List<Parameter> operands() {
    return Stream.concat(inputs().stream(), outputs().stream()).toList();
  }

  /** The {@code int} and {@code long} parameters that have no annotation. */
  List<Parameter> extents() {
    return extents;
  }

  /** Whether there are as many inputs and outputs as the operation takes. */
  boolean hasAllOperands() {
    return hasAllOperands;
  }

  /** Whether every parameter has found its place, so that no operand may be missing a side. */
  boolean isUnderstood() {
    return understood;
  }

  /** The parameters that name {@code owner}, in their order. */
  List<Parameter> attached(Parameter owner) {
    return attachments.getOrDefault(owner.site(), List.of());
  }

  List<Parameter> attached(Parameter owner, Class<? extends Annotation> role) {
    return withRole(attached(owner), role);
  }

  static boolean isSide(Parameter parameter) {
    return parameter.is(ZeroPoint.class) || parameter.is(Scale.class) || parameter.is(Bias.class);
  }

  private static List<Parameter> withRole(List<Parameter> all, Class<? extends Annotation> role) {
    return all.stream().filter(parameter -> parameter.is(role)).toList();
  }

  private void sort(Parameter parameter) {
    Operation operation = method.operation();
    String name = parameter.name();
    int before = report.count();
    if (parameter.roles().size() > 1) {
      reportConflict(name, parameter.roles(), parameter.site(), report);
    } else if (parameter.roles().isEmpty()) {
      if (parameter.type().isIndex()) {
        extents.add(parameter);
      } else {
        report.add(parameter.site(), Message.NO_ROLE, parameter.type(), name);
      }
    } else if (operation.allows(parameter.role())) {
      marked.add(parameter);
    } else if (operation == Operation.CAST && parameter.is(Scale.class)) {
      report.add(parameter.site(), Message.SIDE_IN_CAST, parameter.roleName(), name);
    } else {
      report.add(parameter.site(), Message.MISPLACED_ROLE, parameter.roleName(), name, operation);
    }
    if (report.count() > before) {
      refused.add(name);
      understood = false;
    }
  }

  private void sortResult() {
    Parameter result = method.result();
    if (method.operation() == Operation.PACK) {
      return;
    }
    if (result.is(Out.class)) {
      marked.add(result);
    } else if (!result.type().is(void.class)) {
      report.add(result.site(), Message.RETURNS_WITHOUT_OUT, result.name(), result.type());
      refused.add(result.name());
    }
  }

  private void countOperands() {
    Operation operation = method.operation();
    int inputs = inputs().size();
    int outputs = outputs().size();
    int wantedOutputs = operation == Operation.PACK ? 0 : 1;
    hasAllOperands = inputs == operation.inputCount() && outputs == wantedOutputs;
    // A parameter that was refused may be the operand that is missing.
    if (inputs > operation.inputCount() || (inputs < operation.inputCount() && understood)) {
      report.add(
          method.site(),
          Message.INPUT_COUNT,
          operation,
          operation.inputCount(),
          method.name(),
          inputs);
    }
    if (outputs > wantedOutputs || (outputs < wantedOutputs && refused.isEmpty())) {
      report.add(method.site(), Message.OUTPUT_COUNT, operation, method.name(), outputs);
    }
  }

  private void attach(Parameter parameter) {
    switch (parameter.role()) {
      case ZeroPoint zeroPoint -> attach(parameter, zeroPoint.value(), operands(), "an operand");
      case Scale scale -> attach(parameter, scale.value(), operands(), "an operand");
      case Bias bias -> attach(parameter, bias.value(), outputs(), "the output");
      case Rows rows -> attach(parameter, rows.value(), inputs(), "an input");
      case Offset offset -> attach(parameter, offset.value(), buffers(), "an operand");
      case Stride stride -> attach(parameter, stride.value(), buffers(), "an operand");
      default -> {}
    }
  }

  private void attach(Parameter parameter, String name, List<Parameter> owners, String kind) {
    Parameter owner = owners.stream().filter(o -> o.name().equals(name)).findFirst().orElse(null);
    Operation operation = method.operation();
    if (owner != null && (!isSide(parameter) || operation.allowsSidesOn(owner))) {
      attachments.computeIfAbsent(owner.site(), _ -> new ArrayList<>()).add(parameter);
      return;
    }
    understood &= parameter.is(Offset.class) || parameter.is(Stride.class);
    if (owner != null) {
      report.add(
          parameter.at("value"),
          Message.MISPLACED_SIDE,
          parameter.roleName(),
          parameter.name(),
          owner.is(In.class) ? "input" : "output",
          operation);
    } else if (hasAllOperands && !refused.contains(name)) {
      report.add(
          parameter.at("value"),
          Message.UNKNOWN_OPERAND,
          parameter.roleName(),
          Words.quote(name),
          kind,
          Words.suggest(name, owners.stream().map(Parameter::name).toList()));
    }
  }

  /** The operands and the side operands. */
  private List<Parameter> buffers() {
    return marked.stream()
        .filter(parameter -> parameter.is(In.class) || parameter.is(Out.class) || isSide(parameter))
        .toList();
  }
}
