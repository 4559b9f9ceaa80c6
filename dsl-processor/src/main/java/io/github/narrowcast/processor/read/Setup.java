package io.github.narrowcast.processor.read;

import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Reporter;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;

/** What the user's compilation offers to generated code. */
public final class Setup {
  private static final int JAVA_VERSION = 25;

  private final Elements elements;
  private final int sourceVersion;
  private final Reporter reporter;
  private boolean failed;

  public Setup(ProcessingEnvironment environment, Reporter reporter) {
    this.elements = environment.getElementUtils();
    this.sourceVersion = environment.getSourceVersion().runtimeVersion().feature();
    this.reporter = reporter;
  }

  /**
   * Whether generated code would compile beside {@code spec}. A compilation is told why not once.
   */
  public boolean check(TypeElement spec) {
    if (failed) {
      return false;
    }
    if (sourceVersion < JAVA_VERSION) {
      reporter.error(spec, Message.OLD_SOURCE, JAVA_VERSION, sourceVersion);
    } else if (sees(spec, "jdk.incubator.vector.FloatVector")) {
      return true;
    } else {
      ModuleElement module = elements.getModuleOf(spec);
      if (module == null || module.isUnnamed()) {
        reporter.error(spec, Message.NO_VECTOR_FLAG);
      } else {
        reporter.error(spec, Message.NO_VECTOR_REQUIRES, module.getQualifiedName());
      }
    }
    failed = true;
    return false;
  }

  /** Whether code beside {@code spec} can use {@code @Generated}; few named modules can. */
  public boolean seesGenerated(TypeElement spec) {
    return sees(spec, "javax.annotation.processing.Generated");
  }

  private boolean sees(TypeElement spec, String type) {
    ModuleElement module = elements.getModuleOf(spec);
    return (module == null ? elements.getTypeElement(type) : elements.getTypeElement(module, type))
        != null;
  }
}
