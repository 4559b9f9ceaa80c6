package io.github.narrowcast.processor;

import com.google.auto.service.AutoService;
import io.github.narrowcast.dsl.Kernels;
import java.util.Objects;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/**
 * Checks each {@code @Kernels} interface and writes the class that implements it.
 *
 * <p>An interface goes through four stages, each a package: {@code read} turns its elements into a
 * {@code spec}; {@code check} turns that into the kernels of {@code model}; {@code plan} chooses
 * their loops; {@code write} prints them. Mistakes leave through {@code report}.
 */
@AutoService(Processor.class)
public final class KernelProcessor extends AbstractProcessor {
  private @Nullable Rounds rounds;

  /** Called by the compiler. */
  public KernelProcessor() {}

  @Override
  public synchronized void init(ProcessingEnvironment environment) {
    super.init(environment);
    rounds = new Rounds(environment, getClass().getName());
  }

  @Override
  public Set<String> getSupportedAnnotationTypes() {
    return Set.of(Kernels.class.getName());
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
    Objects.requireNonNull(rounds, "init was not called").process(round);
    return false;
  }
}
