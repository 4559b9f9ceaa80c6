package io.github.narrowcast.processor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.palantir.javapoet.JavaFile;
import io.github.narrowcast.DType;
import io.github.narrowcast.dsl.Kernels;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole compilers on real files, which find the processor on their processor path. */
class SetupTest {
  private static final String API = path(DType.class, Kernels.class);
  private static final String PROCESSOR =
      path(KernelProcessor.class, JavaFile.class, DType.class, Kernels.class);
  private static final String VECTOR = Sources.VECTOR_FLAG;

  private static final String CAST =
      "@Cast void f(@In(F32) float[] x, @Out(F16) short[] y, int n);";
  private static final String SPEC =
      """
      @Kernels public interface Spec {
        interface Up {}
        @Pack("linear") Packed<Up> pack(@In(value = I4, as = I8) byte[] ıİ, int n, int k);
        @Contract(value = "ik,nk->in", extents = "k=1024")
        void linear(@In Tensor<Int8> INPUT, @In Packed<Up> w, @Scale("w") float s,
            @Out(value = BF16, min = -1.5, overflow = SATURATE) MemorySegment y);
        @Override String toString();
      }
      """;

  @TempDir Path folder;

  @Test
  void aMissingVectorModuleIsReportedOnce() throws IOException {
    String spec = source("Spec", "@Kernels interface Spec {} @Kernels interface Other {}");
    String output = javac("-cp", API, spec);
    assertContains("[MissingVectorModule] Generated kernels use the Vector API", output);
    assertContains("Pass --add-modules jdk.incubator.vector", output);
    assertContains("1 error", output);
  }

  @Test
  void aModuleThatDoesNotReadTheVectorModuleIsToldWhatToRequire() throws IOException {
    String module = file("module-info.java", "module app {}");
    String output = javac("-cp", API, "--add-reads=app=ALL-UNNAMED", module, source("Spec", SPEC));
    assertContains(
        "which module app does not read. Add \"requires jdk.incubator.vector;\"", output);
  }

  @Test
  void anOldSourceVersionIsNamed() throws IOException {
    assertContains(
        "[JavaVersion] Narrowcast needs Java 25, but the source version is 24.",
        javac("--release", "24", "-cp", API, source("Spec", "@Kernels interface Spec {}")));
  }

  @Test
  void aNamedModuleNeedsNoFlagAndNoCompilerModule() throws IOException {
    String module =
        file(
            "module-info.java",
            "module app { requires io.github.narrowcast; requires static io.github.narrowcast.dsl;"
                + " }");
    assertEquals("", javac("--module-path", API, module, source("Spec", SPEC)));
    assertFalse(generated("SpecImpl").contains("import javax.annotation.processing.Generated"));
  }

  @Test
  void aKernelInAClassFileNeedsItsParameterNames() throws IOException {
    String base = source("Base", "public interface Base {" + CAST + "}");
    String heir = source("Heir", "@Kernels interface Heir extends Base {}");
    String classes = API + File.pathSeparator + folder.resolve("out");
    assertEquals("", javac(VECTOR, "-cp", API, base));
    assertContains(
        "[CompiledKernel] f is inherited from the class file of app.Base",
        javac(VECTOR, "-cp", classes, heir));
    assertEquals("", javac(VECTOR, "-cp", API, "-parameters", base));
    assertEquals("", javac(VECTOR, "-cp", classes, "-proc:only", heir));
    assertContains("implements Heir", generated("HeirImpl"));
  }

  @Test
  void outputDoesNotDependOnLocaleEncodingOrOtherInputs() throws Exception {
    String spec = source("Spec", SPEC.replace("ıİ", "\\u0131\\u0130"));
    String other = source("Another", "@Kernels interface Another {" + CAST + "}");
    assertEquals("", javac(VECTOR, "-proc:only", "-cp", API, other, spec));
    String expected = generated("SpecImpl");
    assertContains("@Generated(\"" + KernelProcessor.class.getName() + "\")", expected);
    Files.delete(folder.resolve("out/app/SpecImpl.java"));

    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "javac").toString());
    command.addAll(List.of("-J-Duser.language=tr", "-J-Duser.country=TR", "-encoding", "US-ASCII"));
    command.addAll(arguments("-J-XX:TieredStopAtLevel=1", VECTOR, "-proc:only", "-cp", API, spec));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    assertEquals(List.of(), process.inputReader().lines().toList());
    assertEquals(0, process.waitFor());
    assertEquals(expected, generated("SpecImpl"));
  }

  @Test
  void ecjGeneratesAndCompilesTheSameSource() throws IOException {
    String spec = source("Spec", SPEC);
    assertEquals("", javac(VECTOR, "-proc:only", "-cp", API, spec));
    String expected = generated("SpecImpl");
    Files.delete(folder.resolve("out/app/SpecImpl.java"));
    assertEquals("", ecj(spec));
    assertEquals(expected, generated("SpecImpl"));
    assertTrue(Files.exists(folder.resolve("out/app/SpecImpl.class")));
  }

  @Test
  void ecjReportsMistakes() throws IOException {
    String base = source("Base", "public interface Base {" + CAST + "}");
    assertEquals("", javac(VECTOR, "-cp", API, base));
    String spec =
        source(
            "Spec",
            """
            @Kernels interface Spec extends Base {
              @Contract("k,k") @Out(F32)
              float dot(@In(BF16) short[] a, @In(value = I8, as = F8E4M3) byte[] b, int k);
            }
            """);
    String output = ecj(spec);
    assertContains("(at line 3)", output);
    assertContains("[InexactStaging] as = F8E4M3 on b would round", output);
    assertContains("[CompiledKernel]", output);
  }

  private String source(String name, String body) throws IOException {
    return file("app/" + name + ".java", "package app; " + Sources.IMPORTS + body);
  }

  private String file(String name, String text) throws IOException {
    Path path = folder.resolve("src").resolve(name);
    Files.createDirectories(path.getParent());
    return Files.writeString(path, text).toString();
  }

  private String generated(String name) throws IOException {
    return Files.readString(folder.resolve("out/app/" + name + ".java"));
  }

  private List<String> arguments(String... more) {
    String out = folder.resolve("out").toString();
    Stream<String> usual = Stream.of("-processorpath", PROCESSOR, "-d", out, Sources.LINT);
    return Stream.concat(usual, Stream.of(more)).toList();
  }

  /** What javac prints. */
  private String javac(String... more) {
    StringWriter output = new StringWriter();
    PrintWriter writer = new PrintWriter(output, true);
    ToolProvider.findFirst("javac")
        .orElseThrow()
        .run(writer, writer, arguments(more).toArray(String[]::new));
    return output.toString();
  }

  /** What the Eclipse compiler prints. */
  private String ecj(String source) throws IOException {
    String out = Files.createDirectories(folder.resolve("out")).toString();
    String[] arguments =
        Stream.of(
                List.of("-25", "-nowarn", "-encoding", "UTF-8", "-d", out, "-s", out),
                List.of("--add-modules", "jdk.incubator.vector", "-processorpath", PROCESSOR),
                List.of("-cp", API + File.pathSeparator + out, source))
            .flatMap(List::stream)
            .toArray(String[]::new);
    StringWriter output = new StringWriter();
    PrintWriter writer = new PrintWriter(output, true);
    BatchCompiler.compile(arguments, writer, writer, null);
    return output.toString();
  }

  /** The jars or directories of some classes. */
  private static String path(Class<?>... classes) {
    return Stream.of(classes)
        .map(type -> type.getProtectionDomain().getCodeSource().getLocation().toString())
        .map(location -> Path.of(URI.create(location)).toString())
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static void assertContains(String part, String text) {
    assertTrue(text.contains(part), () -> "no \"" + part + "\" in:\n" + text);
  }
}
