package io.github.narrowcast.processor.write;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.TypeSpec;
import io.github.narrowcast.processor.model.Kernel;
import java.util.Map;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;

/** Writes the class that implements one kernel interface. */
public final class ImplWriter {
  private ImplWriter() {}

  /**
   * Builds the source file.
   *
   * @param kernels in declaration order
   * @param processor the value of {@code @Generated}
   * @param annotate whether the user's module can see {@code @Generated}
   */
  public static JavaFile write(
      TypeElement spec,
      ClassName name,
      Map<ExecutableElement, Kernel> kernels,
      String processor,
      boolean annotate) {
    return JavaFile.builder(
            name.packageName(), TypeSpec.classBuilder(name).addOriginatingElement(spec).build())
        .build();
  }
}
