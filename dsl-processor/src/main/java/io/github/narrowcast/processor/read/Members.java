package io.github.narrowcast.processor.read;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;

/** Finds the methods that a class must have to implement an interface. */
public final class Members {
  private final Elements elements;

  public Members(Elements elements) {
    this.elements = elements;
  }

  /** The methods that nothing implements, inherited ones first, each in declaration order. */
  public List<ExecutableElement> abstractMethods(TypeElement spec) {
    if (spec.getKind() != ElementKind.INTERFACE) {
      return List.of();
    }
    List<ExecutableElement> methods = new ArrayList<>();
    for (TypeElement type : hierarchy(spec)) {
      methods.addAll(ElementFilter.methodsIn(type.getEnclosedElements()));
    }
    Map<String, List<ExecutableElement>> namesakes =
        methods.stream().collect(Collectors.groupingBy(Members::name));
    TypeElement object = elements.getTypeElement(Object.class.getName());
    List<ExecutableElement> ofObject = ElementFilter.methodsIn(object.getEnclosedElements());
    return methods.stream()
        .filter(method -> method.getModifiers().contains(Modifier.ABSTRACT))
        .filter(method -> !isOverridden(method, namesakes.getOrDefault(name(method), List.of())))
        .filter(method -> ofObject.stream().noneMatch(other -> redeclares(method, other)))
        .toList();
  }

  /** An interface and all that it extends, each after its own superinterfaces. */
  static Set<TypeElement> hierarchy(TypeElement spec) {
    Set<TypeElement> types = new LinkedHashSet<>();
    collect(spec, types);
    return types;
  }

  static TypeElement owner(ExecutableElement method) {
    return (TypeElement) Objects.requireNonNull(method.getEnclosingElement());
  }

  static String name(ExecutableElement method) {
    return method.getSimpleName().toString();
  }

  private static void collect(TypeElement type, Set<TypeElement> types) {
    if (types.contains(type)) {
      return;
    }
    for (TypeMirror parent : type.getInterfaces()) {
      if (parent.getKind() == TypeKind.DECLARED) {
        collect((TypeElement) ((DeclaredType) parent).asElement(), types);
      }
    }
    types.add(type);
  }

  private boolean isOverridden(ExecutableElement method, List<ExecutableElement> namesakes) {
    return namesakes.stream()
        .filter(other -> !owner(other).equals(owner(method)))
        .anyMatch(other -> elements.overrides(other, method, owner(other)));
  }

  private boolean redeclares(ExecutableElement method, ExecutableElement ofObject) {
    return ofObject.getModifiers().contains(Modifier.PUBLIC)
        && name(method).equals(name(ofObject))
        && elements.overrides(method, ofObject, owner(method));
  }
}
