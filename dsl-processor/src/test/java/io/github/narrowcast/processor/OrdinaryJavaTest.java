package io.github.narrowcast.processor;

import static com.google.testing.compile.CompilationSubject.assertThat;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.JavaFileObjects;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.JavaFileObject;
import org.junit.jupiter.api.Test;

/** Awkward but legal Java gives generated code that compiles without a warning. */
class OrdinaryJavaTest {
  /** A kernel of each kind, with $0 to $5 for names. It names no class but by its full name. */
  private static final String KERNELS =
      """
      interface Up {}

      @Contract("mk,nk->mn")
      void product(@In(I8) byte[] $0, @ZeroPoint("$0") int $1,
          @In(I8) java.lang.foreign.MemorySegment $2, @Scale(value = "$2", axes = "n") float[] $3,
          @Out(value = BF16, relu = true, max = 6) short[] $4, @Offset("$4") long $5,
          int m, int n, int k);

      @Distance(value = "k,rk->r", metric = COSINE)
      void search(@In io.github.narrowcast.Tensor<io.github.narrowcast.scalar.Float16> $1,
          @In(F16) short[] $2, @Rows("$2") int[] $3, @Stride(value = "$2", axis = "r") int $4,
          @Out(F32) float[] $5);

      @Contract("k,k->") @Out(F32)
      float $0(@In(F8E4M3) byte[] $3, @In(F8E4M3) byte[] $4, @Bias("$0") float $5, long k);

      @Pack("packed")
      io.github.narrowcast.Packed<Up> pack(@In(U4) byte[] $0,
          @Scale(value = "$0", axes = "nk", block = 32) float[] $1, int n, int k);

      @Contract("mk,nk->mn")
      void packed(@In(value = F32, quantize = Q8_0) float[] $1,
          @In io.github.narrowcast.Packed<Up> $2, @Out(F32) float[] $0, int m);

      @Quantize
      void quantize(@In(F32) float[] $4, @Out(I8) byte[] $5,
          @Scale(value = "$5", axes = "n", block = 32, computed = true) float[] $0, int n);
      """;

  private static final String IMPORTS =
      """
      import static io.github.narrowcast.DType.*;
      import static io.github.narrowcast.Format.Q8_0;
      import static io.github.narrowcast.Metric.COSINE;
      import io.github.narrowcast.dsl.*;
      """;

  private static final List<String> PLAIN = List.of("a", "b", "c", "d", "e", "f");

  @Test
  void parametersMayHaveAnyName() {
    List<List<String>> names =
        List.of(
            List.of("i", "acc", "call", "threads", "j", "sum"),
            List.of("io", "java", "Call", "jdk", "Float", "Math"),
            List.of("größe", "权重", "$", "$L", "a$b", "𝑥"),
            List.of("w", "W", "w_", "record", "Objects", "MemorySegment"));
    List<JavaFileObject> files = new ArrayList<>();
    for (List<String> six : names) {
      files.add(file("names", "Names" + files.size(), six, ""));
    }
    assertThat(Sources.strict().compile(files)).succeededWithoutWarnings();
  }

  @Test
  void userClassesMayBeNamedLikeOursAndTheJdks() {
    StringBuilder classes = new StringBuilder();
    for (String name :
        List.of(
            "Tensor",
            "Float",
            "Math",
            "Call",
            "Object",
            "String",
            "Override",
            "Threads",
            "Packed",
            "Integer",
            "Long",
            "Short",
            "Byte",
            "MemorySegment",
            "FloatVector",
            "Generated")) {
      classes.append("final class ").append(name).append(" {}\n");
    }
    Compilation compilation =
        Sources.strict()
            .compile(
                file("beside", "Spec", PLAIN, ""),
                JavaFileObjects.forSourceString("beside.Tensor", "package beside;" + classes),
                file("inside", "Spec", PLAIN, classes.toString()));
    assertThat(compilation).succeededWithoutWarnings();
  }

  @Test
  void interfacesMayUseTheRestOfTheLanguage() {
    Compilation compilation =
        Sources.strict()
            .compile(
                Sources.spec(
                    "Outer",
                    """
                    public class Outer<T> {
                      private Outer() {}

                      interface Base {
                        @Cast void cast(@In(F32) float[] x, @Out(F16) short[] y, int n);
                        @Cast void redeclared(@In(F32) float[] x, @Out(F16) short[] y, int n);
                        void implemented();
                      }

                      interface Left extends Base {}
                      interface Right extends Base, Comparable<String> {}

                      @Kernels
                      protected interface Inner extends Left, Right {
                        int DEPTH = 16 * 3;
                        String DOT = "k,k" + "->";

                        @Cast void cast(@In(F16) short[] x, int n, @Out(F32) float... y)
                            throws java.io.IOException;

                        @Override
                        @Cast void redeclared(@In(F32) float[] from, @Out(BF16) short[] to, int n);

                        @Contract(value = DOT, extents = "k=" + DEPTH) @Out({I32})
                        int wait(@In(I8) final byte[] a, @In(I8) byte b[]);

                        @Deprecated
                        @Cast void old(@In(F32) float[] x, @Out(F16) short[] y, int n);

                        @Override default void implemented() { helper(); }
                        @Override default int compareTo(String other) { return 0; }
                        private void helper() {}
                        static Outer_InnerImpl create() { return new Outer_InnerImpl(); }

                        @Override boolean equals(Object other);
                        @Override int hashCode();
                        @Override String toString();
                      }

                      @Kernels interface Empty {}
                    }
                    """));
    assertThat(compilation).succeededWithoutWarnings();
    assertThat(compilation).generatedSourceFile("Outer_EmptyImpl");
  }

  @Test
  void attributesAndCommentsDoNotLeakIntoGeneratedComments() {
    Compilation compilation =
        Sources.strict()
            .compile(
                Sources.spec(
                    "Spec",
                    """
                    @Kernels interface Spec {
                      @interface Note { String value(); }

                      /** Ends with *&#47; and has a \\\\u in it. */
                      @Note("*/ \\\\u000a $L")
                      @Contract(value = "k,\\n\\tk\\u00a0->", extents = "k =\\r\\n8")
                      @Out(F32)
                      float dot(@Note("*/") @In(F32) float[] u, @In(F32) float[] \\u00e9,
                          @Scale("\\u00e9") float u002a);
                    }
                    """));
    assertThat(compilation).succeededWithoutWarnings();
    for (String text : List.of("k,k->*/", "k,k->\\\\u000a")) {
      assertThat(
              Sources.check(
                  """
                  @Kernels interface Spec {
                    @Contract("%s") @Out(F32) float f(@In(F32) float[] a, @In(F32) float[] b, int k);
                  }
                  """
                      .formatted(text)))
          .hadErrorContaining("[SubscriptSyntax]");
    }
  }

  private static JavaFileObject file(String pack, String name, List<String> names, String members) {
    String kernels =
        Pattern.compile("\\$(\\d)")
            .matcher(KERNELS)
            .replaceAll(match -> names.get(Integer.parseInt(match.group(1))).replace("$", "\\$"));
    return JavaFileObjects.forSourceString(
        pack + "." + name,
        "package %s; %s @Kernels public interface %s {\n%s%s}"
            .formatted(pack, IMPORTS, name, kernels, members));
  }
}
