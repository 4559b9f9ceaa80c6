package io.github.narrowcast.processor.read;

import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Reporter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import javax.tools.JavaFileObject;

/** Refuses the Java declarations that a generated class could not implement. */
public final class JavaRules {
  private final Elements elements;
  private final Types types;
  private final Reporter reporter;

  public JavaRules(Elements elements, Types types, Reporter reporter) {
    this.elements = elements;
    this.types = types;
    this.reporter = reporter;
  }

  /** Checks an interface, and returns those of its abstract methods that are worth reading. */
  public List<ExecutableElement> check(TypeElement spec, List<ExecutableElement> methods) {
    if (spec.getKind() != ElementKind.INTERFACE) {
      reporter.error(spec, Message.NOT_AN_INTERFACE, spec.getSimpleName());
      return List.of();
    }
    checkInterface(spec);
    List<ExecutableElement> readable = new ArrayList<>();
    for (ExecutableElement method : methods) {
      if (isReadable(spec, method) && isUnambiguous(spec, method, readable)) {
        readable.add(method);
        checkAccess(spec, method);
        method.getParameters().forEach(parameter -> checkAccess(spec, parameter));
      }
    }
    return List.copyOf(readable);
  }

  private void checkInterface(TypeElement spec) {
    if (spec.getModifiers().contains(Modifier.SEALED)) {
      reporter.error(spec, Message.SEALED, spec.getSimpleName());
    }
    if (!spec.getTypeParameters().isEmpty()) {
      reporter.error(spec, Message.GENERIC, spec.getSimpleName());
    }
    if (!isAccessible(spec, spec)) {
      reporter.error(spec, Message.INACCESSIBLE, spec.getQualifiedName());
    }
    for (ExecutableElement method : ElementFilter.methodsIn(spec.getEnclosedElements())) {
      if (!method.getModifiers().contains(Modifier.ABSTRACT) && SpecReader.hasOperation(method)) {
        reporter.error(method, Message.KERNEL_WITH_BODY, method.getSimpleName());
      }
    }
  }

  private boolean isReadable(TypeElement spec, ExecutableElement method) {
    TypeElement owner = Members.owner(method);
    if (!owner.equals(spec) && hasLostNames(method)) {
      reporter.error(
          spec, Message.COMPILED_KERNEL, method.getSimpleName(), owner.getQualifiedName());
    } else if (!method.getTypeParameters().isEmpty()) {
      reporter.error(method, Message.GENERIC, method.getSimpleName());
    } else if (!owner.getTypeParameters().isEmpty()) {
      reporter.error(spec, Message.GENERIC, owner.getSimpleName());
    } else {
      return true;
    }
    return false;
  }

  /** Compilers number the parameters of a class file that was written without their names. */
  private boolean hasLostNames(ExecutableElement method) {
    List<? extends VariableElement> parameters = method.getParameters();
    if (!IntStream.range(0, parameters.size())
        .allMatch(i -> parameters.get(i).getSimpleName().contentEquals("arg" + i))) {
      return false;
    }
    JavaFileObject file = elements.getFileObjectOf(method);
    return file == null || file.getKind() != JavaFileObject.Kind.SOURCE;
  }

  private boolean isUnambiguous(
      TypeElement spec, ExecutableElement method, List<ExecutableElement> earlier) {
    TypeElement owner = Members.owner(method);
    if (owner.equals(spec)) {
      return true;
    }
    for (ExecutableElement other : earlier) {
      if (other.getSimpleName().equals(method.getSimpleName())
          && !Members.owner(other).equals(owner)
          && types.isSubsignature(erasure(method), erasure(other))) {
        reporter.error(
            spec,
            Message.AMBIGUOUS_KERNEL,
            method.getSimpleName(),
            Members.owner(other).getSimpleName(),
            owner.getSimpleName());
        return false;
      }
    }
    return true;
  }

  private ExecutableType erasure(ExecutableElement method) {
    return (ExecutableType) types.erasure(method.asType());
  }

  private void checkAccess(TypeElement spec, Element declaration) {
    Resolution.typesOf(declaration).forEach(type -> checkAccess(spec, declaration, type));
  }

  private void checkAccess(TypeElement spec, Element declaration, TypeMirror type) {
    if (type.getKind() != TypeKind.DECLARED) {
      return;
    }
    DeclaredType declared = (DeclaredType) type;
    TypeElement named = JavaTypes.element(declared);
    // The markers of an inaccessible interface are often nested in it: one error is enough.
    if (!isAccessible(spec, named) && isAccessible(spec, spec)) {
      reporter.error(declaration, Message.INACCESSIBLE, named.getQualifiedName());
    }
    declared.getTypeArguments().forEach(argument -> checkAccess(spec, declaration, argument));
  }

  /** Whether a top-level class in the package of {@code spec} can name {@code type}. */
  private boolean isAccessible(TypeElement spec, TypeElement type) {
    boolean samePackage = elements.getPackageOf(type).equals(elements.getPackageOf(spec));
    for (Element e = type; e instanceof TypeElement; e = e.getEnclosingElement()) {
      boolean visible =
          samePackage
              ? !e.getModifiers().contains(Modifier.PRIVATE)
              : e.getModifiers().contains(Modifier.PUBLIC);
      if (!visible || isImplicit((TypeElement) e)) {
        return false;
      }
    }
    return true;
  }

  /** The class around a compact source file cannot be named, nor looked up. */
  private boolean isImplicit(TypeElement type) {
    return type.getNestingKind() == NestingKind.TOP_LEVEL
        && elements.getPackageOf(type).isUnnamed()
        && elements.getTypeElement(type.getQualifiedName()) == null;
  }
}
