package io.github.narrowcast.processor.spec;

import io.github.narrowcast.processor.report.Site;
import java.lang.annotation.Annotation;
import java.util.List;

/**
 * An abstract method.
 *
 * @param operations its annotations that are an {@link Operation}; a correct method has one
 * @param result the return value, as a parameter that has the method's name and any {@code @Out}
 */
public record Method(List<Annotation> operations, Parameter result, List<Parameter> parameters) {
  public String name() {
    return result.name();
  }

  public Site site() {
    return result.site();
  }

  /** The annotation that says what the method computes. */
  public Annotation annotation() {
    return operations.getFirst();
  }

  public Operation operation() {
    return Operation.of(annotation());
  }

  /** The place of one attribute of that annotation. */
  public Site at(String attribute) {
    return site().on(annotation(), attribute);
  }
}
