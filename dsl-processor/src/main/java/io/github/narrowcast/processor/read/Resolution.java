package io.github.narrowcast.processor.read;

import io.github.narrowcast.dsl.Kernels;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** Finds types and constants that do not exist yet, and that another processor may generate. */
public final class Resolution {
  /** How javac shows an attribute that it could not evaluate, whatever the attribute's type. */
  private static final String ERROR_VALUE = "<error>";

  private Resolution() {}

  /** The first declaration that uses one, among an interface and its abstract methods. */
  public static @Nullable Element firstUnresolved(
      TypeElement spec, List<ExecutableElement> methods) {
    Stream<Element> signatures =
        methods.stream()
            .flatMap(method -> Stream.concat(Stream.of(method), method.getParameters().stream()));
    return Stream.concat(Members.hierarchy(spec).stream(), signatures)
        .filter(element -> !isResolved(element))
        .findFirst()
        .orElse(null);
  }

  /** The types that a declaration names; for a method, all but those of its parameters. */
  static List<? extends TypeMirror> typesOf(Element element) {
    return switch (element.getKind()) {
      case METHOD -> {
        ExecutableElement method = (ExecutableElement) element;
        yield Stream.concat(Stream.of(method.getReturnType()), method.getThrownTypes().stream())
            .toList();
      }
      case PARAMETER -> List.of(element.asType());
      default -> ((TypeElement) element).getInterfaces();
    };
  }

  private static boolean isResolved(Element element) {
    return typesOf(element).stream().allMatch(Resolution::exists)
        && element.getAnnotationMirrors().stream().allMatch(Resolution::isComplete);
  }

  private static boolean exists(TypeMirror type) {
    return switch (type.getKind()) {
      case ERROR -> false;
      case ARRAY -> exists(((ArrayType) type).getComponentType());
      case DECLARED ->
          ((DeclaredType) type).getTypeArguments().stream().allMatch(Resolution::exists);
      default -> true;
    };
  }

  private static boolean isComplete(AnnotationMirror mirror) {
    if (!exists(mirror.getAnnotationType())) {
      return false;
    }
    TypeElement type = (TypeElement) mirror.getAnnotationType().asElement();
    if (!type.getQualifiedName().toString().startsWith(Kernels.class.getPackageName() + ".")) {
      return true;
    }
    Map<? extends ExecutableElement, ? extends AnnotationValue> given = mirror.getElementValues();
    return given.values().stream().allMatch(Resolution::isEvaluated)
        && ElementFilter.methodsIn(type.getEnclosedElements()).stream()
            .allMatch(member -> member.getDefaultValue() != null || given.containsKey(member));
  }

  private static boolean isEvaluated(AnnotationValue value) {
    return value.getValue() instanceof List<?> items
        ? items.stream().allMatch(item -> isEvaluated((AnnotationValue) item))
        : value.getValue() != null && !ERROR_VALUE.equals(value.getValue());
  }
}
