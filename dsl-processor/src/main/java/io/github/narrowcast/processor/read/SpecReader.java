package io.github.narrowcast.processor.read;

import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.processor.report.Site;
import io.github.narrowcast.processor.spec.Method;
import io.github.narrowcast.processor.spec.Operation;
import io.github.narrowcast.processor.spec.Parameter;
import io.github.narrowcast.processor.spec.Spec;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;

/** Copies what the rules need out of the compiler's elements. */
public final class SpecReader {
  private static final List<Class<? extends Annotation>> OPERATIONS =
      Stream.of(Operation.values())
          .<Class<? extends Annotation>>map(Operation::annotation)
          .toList();

  private SpecReader() {}

  /** Reads a resolved interface. The sites of the result count in {@code methods}. */
  public static Spec read(TypeElement spec, List<ExecutableElement> methods) {
    List<Method> read = new ArrayList<>();
    for (ExecutableElement method : methods) {
      read.add(method(method, read.size()));
    }
    Kernels kernels = Objects.requireNonNull(spec.getAnnotation(Kernels.class));
    return new Spec(kernels.profile(), List.copyOf(read));
  }

  /** Whether a method says what it computes. */
  static boolean hasOperation(ExecutableElement method) {
    return !annotations(method, OPERATIONS).isEmpty();
  }

  private static Method method(ExecutableElement method, int index) {
    List<Parameter> parameters = new ArrayList<>();
    for (VariableElement parameter : method.getParameters()) {
      Site site = Site.ofParameter(index, parameters.size());
      parameters.add(parameter(parameter, parameter.asType(), site));
    }
    return new Method(
        annotations(method, OPERATIONS),
        parameter(method, method.getReturnType(), Site.ofMethod(index)),
        List.copyOf(parameters));
  }

  private static Parameter parameter(Element element, TypeMirror type, Site site) {
    return new Parameter(
        element.getSimpleName().toString(),
        JavaTypes.of(type),
        annotations(element, Parameter.ROLES),
        site);
  }

  private static List<Annotation> annotations(
      Element element, List<Class<? extends Annotation>> types) {
    List<Annotation> found = new ArrayList<>();
    for (Class<? extends Annotation> type : types) {
      Annotation annotation = element.getAnnotation(type);
      if (annotation != null) {
        found.add(annotation);
      }
    }
    return List.copyOf(found);
  }
}
