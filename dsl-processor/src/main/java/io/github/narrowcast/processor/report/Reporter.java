package io.github.narrowcast.processor.report;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.annotation.processing.Messager;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/** Hands diagnostics to the compiler, on the element, annotation and value that they concern. */
public final class Reporter {
  private record Printed(Element element, String text) {}

  private final Messager messager;
  // A method that several interfaces inherit is checked with each, but reported once.
  private final Set<Printed> printed = new HashSet<>();
  private int errorCount;

  public Reporter(Messager messager) {
    this.messager = messager;
  }

  public int errorCount() {
    return errorCount;
  }

  public void note(Element element, String text) {
    messager.printMessage(Diagnostic.Kind.NOTE, text, element);
  }

  public void error(Element element, Message message, Object... arguments) {
    print(message.text(arguments), element, null, null);
  }

  /** Prints a report whose sites count in {@code methods}. */
  public void print(Report report, List<ExecutableElement> methods) {
    for (Report.Problem problem : report.problems()) {
      Site site = problem.site();
      ExecutableElement method = methods.get(site.method());
      Element element = site.isMethod() ? method : method.getParameters().get(site.parameter());
      AnnotationMirror mirror = mirror(element, site);
      print(problem.text(), element, mirror, mirror == null ? null : value(mirror, site));
    }
  }

  private void print(
      String text,
      Element element,
      @Nullable AnnotationMirror mirror,
      @Nullable AnnotationValue value) {
    errorCount++;
    if (printed.add(new Printed(element, text))) {
      messager.printMessage(Diagnostic.Kind.ERROR, text, element, mirror, value);
    }
  }

  private static @Nullable AnnotationMirror mirror(Element element, Site site) {
    Class<?> wanted = site.annotation();
    if (wanted != null) {
      for (AnnotationMirror mirror : element.getAnnotationMirrors()) {
        TypeElement type = (TypeElement) mirror.getAnnotationType().asElement();
        if (type.getQualifiedName().contentEquals(wanted.getName())) {
          return mirror;
        }
      }
    }
    return null;
  }

  private static @Nullable AnnotationValue value(AnnotationMirror mirror, Site site) {
    for (var entry : mirror.getElementValues().entrySet()) {
      if (entry.getKey().getSimpleName().toString().equals(site.attribute())) {
        return entry.getValue();
      }
    }
    return null;
  }
}
