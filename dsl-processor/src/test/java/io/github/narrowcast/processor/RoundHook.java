package io.github.narrowcast.processor;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;

/** A processor that runs a test's action in each round. */
final class RoundHook extends AbstractProcessor {
  interface Action {
    /** Rounds count from 0. */
    void run(ProcessingEnvironment environment, int round) throws IOException;
  }

  private final Action action;
  private int round;

  RoundHook(Action action) {
    this.action = action;
  }

  @Override
  public Set<String> getSupportedAnnotationTypes() {
    return Set.of("*");
  }

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment environment) {
    try {
      action.run(processingEnv, round++);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return false;
  }
}
