package io.github.narrowcast.processor;

import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.processor.check.SpecChecker;
import io.github.narrowcast.processor.model.Kernel;
import io.github.narrowcast.processor.plan.Explanation;
import io.github.narrowcast.processor.read.JavaRules;
import io.github.narrowcast.processor.read.Members;
import io.github.narrowcast.processor.read.Resolution;
import io.github.narrowcast.processor.read.Setup;
import io.github.narrowcast.processor.read.SpecReader;
import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.report.Reporter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import org.jspecify.annotations.Nullable;

/** Takes each interface through the stages, in the first round in which all its types exist. */
final class Rounds {
  static final String EXPLAIN_OPTION = "narrowcast.explain";

  /** Elements do not outlive their round, so an interface waits by name. */
  private record Deferred(@Nullable String module, String name) {}

  private final Elements elements;
  private final Reporter reporter;
  private final Setup setup;
  private final Members members;
  private final JavaRules javaRules;
  private final ImplFiles files;
  private final boolean explain;
  private final List<Deferred> deferred = new ArrayList<>();

  Rounds(ProcessingEnvironment environment, String processor) {
    elements = environment.getElementUtils();
    reporter = new Reporter(environment.getMessager());
    setup = new Setup(environment, reporter);
    members = new Members(elements);
    javaRules = new JavaRules(elements, environment.getTypeUtils(), reporter);
    files = new ImplFiles(environment.getFiler(), processor, reporter);
    Map<String, String> options = environment.getOptions();
    explain = options.containsKey(EXPLAIN_OPTION) && !"false".equals(options.get(EXPLAIN_OPTION));
  }

  void process(RoundEnvironment round) {
    List<TypeElement> specs = takeDeferred();
    specs.addAll(ElementFilter.typesIn(round.getElementsAnnotatedWith(Kernels.class)));
    for (TypeElement spec : specs) {
      try {
        process(spec, round);
      } catch (RuntimeException | AssertionError | LinkageError e) {
        StackTraceElement[] frames = e.getStackTrace();
        Object origin = frames.length == 0 ? "an unknown place" : frames[0];
        reporter.error(spec, Message.INTERNAL_ERROR, spec.getSimpleName(), e, origin);
      }
    }
  }

  private void process(TypeElement spec, RoundEnvironment round) {
    List<ExecutableElement> methods = members.abstractMethods(spec);
    Element unresolved = Resolution.firstUnresolved(spec, methods);
    if (round.processingOver()) {
      // After another error, the missing type may be one that the error kept from being written.
      if (unresolved != null && !round.errorRaised()) {
        reporter.error(unresolved, Message.UNRESOLVED, unresolved.getSimpleName());
      }
    } else if (unresolved != null) {
      defer(spec);
    } else {
      generate(spec, methods);
    }
  }

  private void generate(TypeElement spec, List<ExecutableElement> declared) {
    int earlierErrors = reporter.errorCount();
    boolean ready = setup.check(spec);
    List<ExecutableElement> methods = javaRules.check(spec, declared);
    Report report = new Report();
    List<Kernel> checked = SpecChecker.check(SpecReader.read(spec, methods), report);
    reporter.print(report, methods);
    if (!ready || reporter.errorCount() > earlierErrors) {
      return;
    }
    Map<ExecutableElement, Kernel> kernels = new LinkedHashMap<>();
    for (int i = 0; i < methods.size(); i++) {
      kernels.put(methods.get(i), checked.get(i));
    }
    if (explain) {
      kernels.forEach((method, kernel) -> reporter.note(method, Explanation.of(kernel)));
    }
    files.write(spec, kernels, setup.seesGenerated(spec));
  }

  private void defer(TypeElement spec) {
    ModuleElement module = elements.getModuleOf(spec);
    deferred.add(
        new Deferred(
            module == null ? null : module.getQualifiedName().toString(),
            spec.getQualifiedName().toString()));
  }

  private List<TypeElement> takeDeferred() {
    List<TypeElement> specs = new ArrayList<>();
    for (Deferred spec : deferred) {
      ModuleElement module =
          spec.module() == null ? null : elements.getModuleElement(spec.module());
      specs.add(
          module == null
              ? elements.getTypeElement(spec.name())
              : elements.getTypeElement(module, spec.name()));
    }
    // An interface in a compact source file cannot be found again, nor implemented.
    specs.removeIf(Objects::isNull);
    deferred.clear();
    return specs;
  }
}
