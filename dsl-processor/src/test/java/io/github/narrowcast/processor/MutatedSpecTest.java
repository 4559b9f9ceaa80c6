package io.github.narrowcast.processor;

import static com.google.testing.compile.CompilationSubject.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Seeded edits of correct kernels: each gets tagged errors, or generated code that compiles. The
 * properties {@code mutants} and {@code seed} make a longer search.
 */
class MutatedSpecTest {
  private static final int MUTANTS = Integer.getInteger("mutants", 250);

  /** Kernels with '#' for a number that makes their names unique. */
  private static final List<String> SEEDS =
      Stream.of(
              """
              @Contract(value = "mk,nk->mn", extents = "k=256", wrapSum = false)
              void f#(@In(value = U8, as = {}) MemorySegment x, @ZeroPoint("x") int z,
                  @In(I8) MemorySegment w, @Scale(value = "w", axes = "n", block = 0) float[] s,
                  @Bias("y") int[] b, @Scale("y") float t, @ZeroPoint("y") int u,
                  @Out(value = I8, overflow = SATURATE, accumulate = false) MemorySegment y,
                  long m, int n, int k);

              @Contract(value = "mk,nk->mn", order = ANY)
              void f#(@In(value = F32, quantize = Q8_0) MemorySegment x, @In(U4) MemorySegment w,
                  @Scale(value = "w", axes = "nk", block = 32, dtype = F16) MemorySegment s,
                  @ZeroPoint(value = "w", axes = "nk", block = 32) MemorySegment z,
                  @Rows("w") int[] r, @Out(value = F32, relu = true) MemorySegment y,
                  int m, int n, int k);

              @Contract(value = "k,nk->n", order = ANY)
              void f#(@In(F32) MemorySegment x, @In(format = Q4_K, as = F32) MemorySegment w,
                  @Scale(value = "w", axes = "n", divide = false) MemorySegment s,
                  @Stride(value = "w", axis = "n") int step, @Offset("s") long at,
                  @Out(BF16) MemorySegment y, @Bias(value = "y", dtype = F16) MemorySegment b,
                  int n, int k);

              @Distance(value = "k,nk->n", metric = COSINE, order = ANY)
              void f#(@In(value = I4, as = I8) MemorySegment x, @Scale("x") float s,
                  @In Tensor<Int8> w, @ZeroPoint(value = "w", axes = "n") MemorySegment z,
                  @Out(F32) MemorySegment y, int k);

              @Contract("k,k->") @Out(value = I32, overflow = WRAP, relu = false)
              int f#(@In(I8) MemorySegment x, @In(U8) MemorySegment w, @Bias("f#") int b, int k);

              interface M# {}
              @Pack("f#") Packed<M#> p#(@In(value = I8, as = BF16) MemorySegment w,
                  @Scale(value = "w", axes = "nk", block = 32) MemorySegment s, int n, int k);
              @Contract("mk,nk->mn") void f#(@In(BF16) MemorySegment x, @In Packed<M#> w,
                  @ZeroPoint(value = "w", axes = "n") MemorySegment s, @Scale("w") float t,
                  @Out(F32) MemorySegment y, int m);

              @Cast(extents = "") void f#(@In(F32) MemorySegment x, @Offset("x") int at,
                  @Out(value = F16, overflow = SATURATE) MemorySegment y, int n);

              @Quantize("nk") void f#(@In(F32) MemorySegment x, @Out(U4) MemorySegment y,
                  @Scale(value = "y", axes = "nk", block = 32, dtype = F16, computed = true)
                  MemorySegment s, @Scale(value = "y", computed = false) float[] t,
                  @ZeroPoint(value = "y", axes = "nk", block = 32, computed = true) MemorySegment z,
                  int n, int k);

              @Quantize void f#(@In Tensor<Float32> x, @Out(format = Q8_0) MemorySegment y);

              @Dequantize("nk") void f#(@In(format = Q4_0) MemorySegment x,
                  @Scale(value = "x", axes = "n", block = 0) float[] s, @Out Tensor<Float32> y);\
              """
                  .split("\n\n"))
          .map(seed -> seed.replaceAll("\\s+", " "))
          .toList();

  /** Text that a pattern finds may be replaced by any of its choices. */
  private record Edit(Pattern pattern, List<?> choices) {
    Edit(String regex, Object... choices) {
      this(Pattern.compile(regex), List.of(choices));
    }
  }

  private static final List<Edit> EDITS =
      List.of(
          new Edit("\\b([IU]\\d+|B?F\\d\\w*)\\b|(?<=as = )\\{}", (Object[]) DType.values()),
          new Edit("Q\\d_\\w", (Object[]) Format.values()),
          new Edit("WRAP|SATURATE", "WRAP", "SATURATE", "NON_FINITE", "{}"),
          new Edit("true|false", true, false),
          new Edit("ANY", "SEQUENTIAL"),
          new Edit("COSINE", "SQUARED_L2"),
          new Edit("(?<=block = )\\d+", -1, 0, 1, 3, 16, Integer.MAX_VALUE),
          new Edit("(?<=ax[ei]s = \")\\w*", "", "m", "n", "k", "nk", "kn", "mn", "kk"),
          new Edit("(?<=extents = \")[^\"]*", "", "k=0", "k=1", "n=3", "n=0", "k=4294967296"),
          new Edit("(?<=(\\(|value = )\")[xwy](?=\")", "x", "w", "y", "s"),
          new Edit(
              "\\w*,\\w*->\\w*",
              (Object[])
                  "mk,nk->nm km,kn mnk,nk->mn k,nk-> mk,n->mn nk,nk->n ,nk->n k,k ,".split(" ")),
          new Edit(
              "MemorySegment|(int|float)\\[]|\\b(int|float) (?=\\w\\b[,)])|Tensor<\\w+>",
              (Object[])
                  "byte[] ;float[] ;int ;float ;MemorySegment ;Tensor<Int8> ;Tensor<Float32> ;Tensor<Q4_0> ;Packed<Spec> "
                      .split(";")),
          new Edit("@(In|Scale|ZeroPoint|Bias|Rows|Offset|Stride)\\([^)]*\\) \\S+ \\w+, ", ""),
          new Edit("@(In|Out|Scale|ZeroPoint|Bias)\\([^)]*\\)", ""),
          new Edit(", int [mnk]\\b", ""));

  @Test
  void aMutantIsRefusedWithTagsOrCompiles() {
    Random random = new Random(Long.getLong("seed", 1));
    List<String> mutants = new ArrayList<>();
    for (int i = 0; i < MUTANTS; i++) {
      String seed = SEEDS.get(i % SEEDS.size());
      mutants.add((i < SEEDS.size() ? seed : mutate(seed, random)).replace("#", "" + i));
    }
    List<List<String>> errors = Sources.errorsOfEach("@Kernels", mutants);
    List<String> accepted = new ArrayList<>();
    for (int i = 0; i < MUTANTS; i++) {
      if (errors.get(i).isEmpty()) {
        accepted.add(mutants.get(i));
      }
      for (String error : errors.get(i)) {
        assertTrue(error.matches("\\[\\w+] .*\\.|.*\\?") && !error.contains("null"), error);
      }
    }
    assertEquals(mutants.subList(0, SEEDS.size()), accepted.subList(0, SEEDS.size()));
    assertTrue(MUTANTS / 10 < accepted.size() && accepted.size() < MUTANTS * 9 / 10);
    String spec = "@Kernels interface Spec {\n" + String.join("\n", accepted) + "}";
    assertThat(Sources.strict().compile(Sources.spec("Spec", spec))).succeededWithoutWarnings();
  }

  private static String mutate(String seed, Random random) {
    String text = seed;
    for (int edits = 1 + random.nextInt(3); edits > 0; ) {
      Edit edit = pick(EDITS, random);
      List<MatchResult> places = edit.pattern().matcher(text).results().toList();
      if (!places.isEmpty()) {
        MatchResult place = pick(places, random);
        Object choice = pick(edit.choices(), random);
        text = text.substring(0, place.start()) + choice + text.substring(place.end());
        edits--;
      }
    }
    return text;
  }

  private static <T> T pick(List<T> items, Random random) {
    return items.get(random.nextInt(items.size()));
  }
}
