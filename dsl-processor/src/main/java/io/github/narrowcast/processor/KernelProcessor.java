package io.github.narrowcast.processor;

import com.google.auto.service.AutoService;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Checks each {@code @Kernels} interface and writes the class that implements it.
 *
 * <p>An interface goes through four stages, each a package: {@code read} turns its elements into a
 * {@code spec}; {@code check} turns that into the kernels of {@code model}; {@code plan} chooses
 * their loops; {@code write} prints them. Mistakes leave through {@code report}.
 *
 * <p>This class alone is compiled for Java 17, so that an old JDK can load it and be told what is
 * wrong. It touches no other class of the processor until it knows the version.
 */
@AutoService(Processor.class)
public final class KernelProcessor extends AbstractProcessor {
  private @Nullable Rounds rounds;

  /** Called by the compiler. */
  public KernelProcessor() {}

  @Override
  public synchronized void init(ProcessingEnvironment environment) {
    super.init(environment);
    int version = Runtime.version().feature();
    if (version >= Rounds.JAVA_VERSION) {
      rounds = new Rounds(environment, getClass().getName());
      return;
    }
    environment
        .getMessager()
        .printMessage(
            Diagnostic.Kind.ERROR,
            "[JavaVersion] Narrowcast needs Java "
                + Rounds.JAVA_VERSION
                + ", but the compiler runs on JDK "
                + version
                + ". Build with a newer JDK.");
  }

  @Override
  public Set<String> getSupportedAnnotationTypes() {
    return Set.of("io.github.narrowcast.dsl.Kernels");
  }

  @Override
  public Set<String> getSupportedOptions() {
    return Set.of(Rounds.EXPLAIN_OPTION);
  }

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    if (rounds != null) {
      rounds.process(round);
    }
    return false;
  }
}
