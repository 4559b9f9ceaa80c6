package io.github.narrowcast.processor;

import static com.google.testing.compile.CompilationSubject.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.testing.compile.Compilation;
import java.io.IOException;
import java.io.Writer;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import javax.annotation.processing.Filer;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.lang.model.element.Element;
import javax.tools.JavaFileObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the processor lives with the compiler, the build tool and other processors. */
class RoundsTest {
  private static final String CAST =
      "@Cast void f(@In(F32) float[] x, @Out(F16) short[] y, int n);";

  private static final String LATE =
      """
      interface Late {
        String AXES = "k,k->";
        int BLOCK = 32;
        class Failure extends Exception {}
      }
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "extends Late {}",
        "{ @Contract(Late.AXES) @Out(F32) float f(@In(F32) float[] a, @In(F32) float[] b, int k);"
            + " }",
        """
        { @Dequantize void f(@In(I8) byte[] x, @Out(F32) float[] y, int n,
            @Scale(value = "x", axes = "n", block = Late.BLOCK) float[] s); }
        """,
        """
        { @Pack("f") Packed<Late> pack(@In(F32) float[] w, int k);
          @Contract("k,k") @Out(F32) float f(@In(F32) float[] x, @In Packed<Late> w); }
        """,
        "{ @Cast void f(@In(F32) float[] x, @Out(F16) short[] y, int n) throws Late.Failure; }"
      })
  void waitsForATypeThatAnotherProcessorGenerates(String declaration) {
    // The first file only causes the round in which Late is written.
    RoundHook other =
        new RoundHook((environment, round) -> {
          if (round < 2) {
            String name = round == 0 ? "Early" : "Late";
            try (Writer out = environment.getFiler().createSourceFile(name).openWriter()) {
              out.write(round == 0 ? "class Early {}" : LATE);
            }
          }
        });
    JavaFileObject spec = Sources.spec("Spec", "@Kernels interface Spec " + declaration);
    Compilation compilation = Sources.checker(new KernelProcessor(), other).compile(spec);
    assertThat(compilation).succeeded();
    assertThat(compilation).generatedSourceFile("SpecImpl");

    List<String> errors = Sources.errors(Sources.checker(new KernelProcessor()).compile(spec));
    assertEquals(
        "Unresolved", Sources.tags(errors.stream().filter(e -> e.startsWith("[")).toList()));
  }

  @Test
  void anUnresolvedTypeIsReportedWhereItIsUsed() {
    JavaFileObject spec =
        Sources.spec(
            "Spec",
            """
            @Kernels interface Spec {
              @Cast void f(@In(F32) float[] x,
                  @Out Tensor<Half> y);
            }
            """);
    assertThat(Sources.checker(new KernelProcessor()).compile(spec))
        .hadErrorContaining("[Unresolved] The declaration of y uses a type or constant")
        .inFile(spec)
        .onLine(3);
  }

  @Test
  void eachFileHasItsInterfaceAsItsOneOriginAndABadNeighbourDoesNotStopIt() {
    List<String> created = new ArrayList<>();
    Processor processor =
        withFiler((filer, arguments) -> {
          Element[] origins = (Element[]) arguments[1];
          created.add(arguments[0] + " from " + List.of(origins));
          return filer.createSourceFile((CharSequence) arguments[0], origins);
        });
    String body =
        """
        interface Base { %s }
        @Kernels interface Bad { void f(); }
        class Outer { @Kernels interface Good extends Base {} }
        """
            .formatted(CAST);
    Compilation compilation = Sources.checker(processor).compile(Sources.spec("Spec", body));
    assertEquals("MissingOperation", Sources.tags(Sources.errors(compilation)));
    assertEquals(List.of("Outer_GoodImpl from [Outer.Good]"), created);
  }

  @Test
  void gradleIsToldThatTheProcessorIsIsolating() {
    assertEquals(
        KernelProcessor.class.getName() + ",isolating",
        Sources.read("target/classes/META-INF/gradle/incremental.annotation.processors").strip());
  }

  @Test
  void anExceptionBecomesAnErrorOnItsInterface() {
    assertFailure(
        new IllegalStateException("broken"),
        "[InternalError] The processor failed on Spec with java.lang.IllegalStateException: broken"
            + " at io.github.narrowcast.processor.RoundsTest.");
    assertFailure(
        new IOException("disk full"),
        "[CannotWrite] SpecImpl could not be written: java.io.IOException: disk full.");
  }

  @Test
  void explainsEachKernelOnRequest() {
    JavaFileObject spec =
        Sources.spec(
            "Spec",
            """
            @Kernels interface Spec {
              %s
              @Contract("k,k") @Out(I32) int dot(@In(I8) byte[] a, @In(I8) byte[] b, int k);
            }
            """
                .formatted(CAST));
    assertEquals(List.of(2L, 3L), noteLines(spec, "-Anarrowcast.explain"));
    assertEquals(List.of(), noteLines(spec, "-Anarrowcast.explain=false"));
    assertEquals(List.of(), noteLines(spec, "-g"));
  }

  @Test
  void leavesItsAnnotationsToOtherProcessors() {
    List<Integer> rounds = new ArrayList<>();
    Processor later = new RoundHook((_, round) -> rounds.add(round));
    JavaFileObject spec = Sources.spec("Spec", "@Kernels interface Spec {}");
    Compilation compilation =
        Sources.checker(new KernelProcessor(), later)
            .withOptions(Sources.VECTOR_FLAG, "-proc:only", "-Xlint:processing")
            .compile(spec);
    assertFalse(rounds.isEmpty());
    assertThat(compilation).hadWarningContainingMatch("No processor claimed .*Kernels");
  }

  private static List<Long> noteLines(JavaFileObject spec, String option) {
    Compilation compilation =
        Sources.checker(new KernelProcessor())
            .withOptions(Sources.VECTOR_FLAG, Sources.LINT, "-proc:only", option)
            .compile(spec);
    assertThat(compilation).succeededWithoutWarnings();
    return compilation.notes().stream().map(note -> note.getLineNumber()).toList();
  }

  private static void assertFailure(Exception failure, String start) {
    Processor processor =
        withFiler((_, _) -> {
          throw failure;
        });
    JavaFileObject spec = Sources.spec("Spec", "\n@Kernels interface Spec {}");
    Compilation compilation = Sources.checker(processor).compile(spec);
    assertThat(compilation).hadErrorCount(1);
    assertThat(compilation).hadErrorContaining(start).inFile(spec).onLine(2);
    assertTrue(Sources.errors(compilation).getFirst().lines().count() == 1, "a stack trace");
  }

  private interface FilerCall {
    Object call(Filer real, Object[] arguments) throws Exception;
  }

  /** The processor, with every call to its filer replaced. */
  private static Processor withFiler(FilerCall call) {
    Processor processor = new KernelProcessor();
    return proxy(
        Processor.class,
        (_, method, arguments) ->
            method.getName().equals("init")
                ? method.invoke(processor, withFiler((ProcessingEnvironment) arguments[0], call))
                : method.invoke(processor, arguments));
  }

  private static ProcessingEnvironment withFiler(ProcessingEnvironment real, FilerCall call) {
    Filer filer = proxy(Filer.class, (_, _, arguments) -> call.call(real.getFiler(), arguments));
    return proxy(
        ProcessingEnvironment.class,
        (_, method, arguments) ->
            method.getName().equals("getFiler") ? filer : method.invoke(real, arguments));
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    ClassLoader loader = RoundsTest.class.getClassLoader();
    return type.cast(Proxy.newProxyInstance(loader, new Class<?>[] {type}, handler));
  }
}
