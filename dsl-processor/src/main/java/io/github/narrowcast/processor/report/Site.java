package io.github.narrowcast.processor.report;

import java.lang.annotation.Annotation;
import org.jspecify.annotations.Nullable;

/**
 * A place in a kernel interface: a method or parameter, and perhaps one attribute of one of its
 * annotations.
 *
 * @param method the position among the abstract methods
 * @param parameter the position among that method's parameters, or -1 for the method itself
 */
public record Site(
    int method,
    int parameter,
    @Nullable Class<? extends Annotation> annotation,
    @Nullable String attribute) {

  public static Site ofMethod(int method) {
    return ofParameter(method, -1);
  }

  public static Site ofParameter(int method, int parameter) {
    return new Site(method, parameter, null, null);
  }

  public boolean isMethod() {
    return parameter < 0;
  }

  /** The attribute's value, or the whole annotation where the attribute is not written. */
  public Site on(Annotation annotation, @Nullable String attribute) {
    return new Site(method, parameter, annotation.annotationType(), attribute);
  }
}
