package io.github.narrowcast.processor;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.testing.compile.Compilation;
import io.github.narrowcast.processor.check.SpecChecker;
import io.github.narrowcast.processor.model.Kernel;
import io.github.narrowcast.processor.read.Members;
import io.github.narrowcast.processor.read.SpecReader;
import io.github.narrowcast.processor.report.Report;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;

/** Runs reading and checking alone, to show what the later stages are given. */
public final class Models {
  private Models() {}

  /** The kernels of the body of an interface that has no mistakes. */
  public static List<Kernel> of(String body) {
    List<Kernel> kernels = new ArrayList<>();
    Report report = new Report();
    RoundHook hook =
        new RoundHook((environment, round) -> {
          if (round == 0) {
            Elements elements = environment.getElementUtils();
            TypeElement spec = elements.getTypeElement("Spec");
            kernels.addAll(
                SpecChecker.check(
                    SpecReader.read(spec, new Members(elements).abstractMethods(spec)), report));
          }
        });
    Compilation compilation =
        Sources.checker(hook)
            .compile(Sources.spec("Spec", "@Kernels interface Spec {" + body + "}"));
    assertEquals(List.of(), Sources.errors(compilation));
    assertEquals(List.of(), report.problems());
    return kernels;
  }
}
