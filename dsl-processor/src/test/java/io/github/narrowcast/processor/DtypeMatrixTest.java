package io.github.narrowcast.processor;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.DType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/**
 * Every dtype against every dtype, compared with tables that were written out from the rules. Rows
 * and columns are in the order of {@link DType}; a cell has a letter for each error, or a dot.
 */
class DtypeMatrixTest {
  private static final List<DType> ALL = List.of(DType.values());
  private static final String GENERAL = "@Kernels";
  private static final String NPU = "@Kernels(profile = NPU)";

  private static final Map<String, String> LETTERS =
      Map.of(
          "", ".",
          "NotStorable", "S",
          "Pairing", "P",
          "NeedsStaging", "N",
          "UnsupportedDtype", "U",
          "NpuProfile", "X",
          "InexactStaging", "I",
          "StagingType", "T",
          "NeedsOverflow", "O",
          "ZeroPointType", "Z");

  @Test
  void pairsInGeneral() {
    assertTable(
        """
        I4      .  .  S  P  P  S  P  P  N  P  P  U  P  P  P
        U4      .  .  S  P  P  S  P  P  N  P  P  U  P  P  P
        I5      S  S  SS S  S  SS S  S  SN S  S  SU S  S  S
        I8      P  P  S  .  .  S  P  P  N  P  P  U  P  P  P
        U8      P  P  S  .  .  S  P  P  N  P  P  U  P  P  P
        I9      S  S  SS S  S  SS S  S  SN S  S  SU S  S  S
        I16     P  P  S  P  P  S  .  P  N  P  P  U  P  P  P
        I32     P  P  S  P  P  S  P  .  N  P  P  U  P  P  P
        F4E2M1  N  N  NS N  N  NS N  N  NN N  N  NU N  N  N
        F8E4M3  P  P  S  P  P  S  P  P  N  .  P  U  P  P  P
        F8E5M2  P  P  S  P  P  S  P  P  N  P  .  U  P  P  P
        E8M0    U  U  US U  U  US U  U  UN U  U  UU U  U  U
        BF16    P  P  S  P  P  S  P  P  N  P  P  U  .  P  P
        F16     P  P  S  P  P  S  P  P  N  P  P  U  P  .  P
        F32     P  P  S  P  P  S  P  P  N  P  P  U  P  P  .
        """,
        GENERAL,
        (a, b) -> dot(a.name(), b.name(), a.isInteger(), ""));
  }

  @Test
  void pairsOnTheNpu() {
    assertTable(
        """
        I4      .  X  S  P  X  S  X  X  N  P  P  U  P  X  X
        U4      X  XX XS X  XX XS XX XX XN X  X  XU X  XX XX
        I5      S  SX SS S  SX SS SX SX SN S  S  SU S  SX SX
        I8      P  X  S  .  X  S  X  X  N  P  P  U  P  X  X
        U8      X  XX XS X  XX XS XX XX XN X  X  XU X  XX XX
        I9      S  SX SS S  SX SS SX SX SN S  S  SU S  SX SX
        I16     X  XX XS X  XX XS XX XX XN X  X  XU X  XX XX
        I32     X  XX XS X  XX XS XX XX XN X  X  XU X  XX XX
        F4E2M1  N  NX NS N  NX NS NX NX NN N  N  NU N  NX NX
        F8E4M3  P  X  S  P  X  S  X  X  N  .  P  U  P  X  X
        F8E5M2  P  X  S  P  X  S  X  X  N  P  .  U  P  X  X
        E8M0    U  UX US U  UX US UX UX UN U  U  UU U  UX UX
        BF16    P  X  S  P  X  S  X  X  N  P  P  U  .  X  X
        F16     X  XX XS X  XX XS XX XX XN X  X  XU X  XX XX
        F32     X  XX XS X  XX XS XX XX XN X  X  XU X  XX XX
        """,
        NPU,
        (a, b) -> dot(a.name(), b.name(), a.isInteger(), ""));
  }

  @Test
  void pairsAfterAZeroPointInGeneral() {
    assertTable(
        """
        I4      .  .  S  P  P  S  P  P  N  P  P  U  P  P  P
        U4      .  .  S  P  P  S  P  P  N  P  P  U  P  P  P
        I8      P  P  S  .  .  S  P  P  N  P  P  U  P  P  P
        U8      P  P  S  .  .  S  P  P  N  P  P  U  P  P  P
        I16     Z  Z  ZS Z  Z  ZS Z  Z  ZN Z  Z  ZU Z  Z  Z
        F8E4M3  Z  Z  ZS Z  Z  ZS Z  Z  ZN Z  Z  ZU Z  Z  Z
        """,
        GENERAL,
        (a, b) -> dot(a.name(), b.name(), true, "@ZeroPoint(\"a\") int z, "));
  }

  @Test
  void pairsAfterAZeroPointOnTheNpu() {
    assertTable(
        """
        I4      .  X  S  P  X  S  X  X  N  P  P  U  P  X  X
        U4      X  XX XS X  XX XS XX XX XN X  X  XU X  XX XX
        I8      P  X  S  .  X  S  X  X  N  P  P  U  P  X  X
        U8      X  XX XS X  XX XS XX XX XN X  X  XU X  XX XX
        """,
        NPU,
        (a, b) -> dot(a.name(), b.name(), true, "@ZeroPoint(\"a\") int z, "));
  }

  @Test
  void stagingInGeneral() {
    assertTable(
        """
        I4      .  I  T  .  I  T  .  .  T  .  .  T  .  .  .
        U4      I  .  T  .  .  T  .  .  T  .  I  T  .  .  .
        I8      I  I  T  .  I  T  .  .  T  I  I  T  .  .  .
        U8      I  I  T  I  .  T  .  .  T  I  I  T  .  .  .
        I16     I  I  T  I  I  T  .  .  T  I  I  T  I  I  .
        I32     I  I  T  I  I  T  I  .  T  I  I  T  I  I  I
        F4E2M1  I  I  T  I  I  T  I  I  T  .  .  T  .  .  .
        F8E4M3  I  I  T  I  I  T  I  I  T  .  I  T  .  .  .
        F8E5M2  I  I  T  I  I  T  I  I  T  I  .  T  .  .  .
        E8M0    U  U  U  U  U  U  U  U  U  U  U  U  U  U  U
        BF16    I  I  T  I  I  T  I  I  T  I  I  T  .  I  .
        F16     I  I  T  I  I  T  I  I  T  I  I  T  I  .  .
        F32     I  I  T  I  I  T  I  I  T  I  I  T  I  I  .
        """,
        GENERAL,
        (stored, as) -> staged(stored, as, as.isStorable() ? as : DType.I8, ""));
  }

  @Test
  void stagingAfterAZeroPoint() {
    assertTable(
        """
        I4      I  I  T  .  I  T  .  .  T  .  I  T  .  .  .
        U4      I  I  T  .  I  T  .  .  T  .  I  T  .  .  .
        I8      I  I  T  I  I  T  .  .  T  I  I  T  .  .  .
        U8      I  I  T  I  I  T  .  .  T  I  I  T  .  .  .
        """,
        GENERAL,
        (stored, as) -> staged(stored, as, as, "@ZeroPoint(\"a\") int z, "));
  }

  @Test
  void stagingOnTheNpu() {
    List<DType> partners = List.of(DType.I4, DType.F8E4M3, DType.F8E5M2, DType.BF16);
    assertTable(
        """
        I4      .  I  T  X  I  T  X  X  T  X  X  T  X  X  X
        I8      I  I  T  .  I  T  X  X  T  I  I  T  X  X  X
        F4E2M1  I  I  T  I  I  T  I  I  T  .  X  T  X  X  X
        F8E4M3  I  I  T  I  I  T  I  I  T  .  I  T  .  X  X
        F8E5M2  I  I  T  I  I  T  I  I  T  I  .  T  X  X  X
        BF16    I  I  T  I  I  T  I  I  T  I  I  T  .  I  X
        """,
        NPU,
        (stored, as) -> staged(stored, as, partners.contains(as) ? as : DType.I8, ""));
  }

  @Test
  void castsAreTheSameUnderBothProfiles() {
    for (String profile : List.of(GENERAL, NPU)) {
      assertTable(
          """
          I4      .  O  S  .  O  S  .  .  .  .  .  .  .  .  .
          U4      O  .  S  .  .  S  .  .  .  .  .  .  .  .  .
          I5      S  S  SS S  S  SS S  S  S  S  S  S  S  S  S
          I8      O  O  S  .  O  S  .  .  .  .  .  .  .  .  .
          U8      O  O  S  O  .  S  .  .  .  .  .  .  .  .  .
          I9      S  S  SS S  S  SS S  S  S  S  S  S  S  S  S
          I16     O  O  S  O  O  S  .  .  .  .  .  .  .  .  .
          I32     O  O  S  O  O  S  O  .  .  .  .  .  .  .  .
          F4E2M1  O  O  S  O  O  S  O  O  .  .  .  .  .  .  .
          F8E4M3  O  O  S  O  O  S  O  O  .  .  .  .  .  .  .
          F8E5M2  O  O  S  O  O  S  O  O  .  .  .  .  .  .  .
          E8M0    O  O  S  O  O  S  O  O  .  .  .  .  .  .  .
          BF16    O  O  S  O  O  S  O  O  .  .  .  .  .  .  .
          F16     O  O  S  O  O  S  O  O  .  .  .  .  .  .  .
          F32     O  O  S  O  O  S  O  O  .  .  .  .  .  .  .
          """,
          profile,
          (from, to) ->
              "@Cast void #(@In(%s) MemorySegment x, @Out(%s) MemorySegment y, int n);"
                  .formatted(from, to));
    }
  }

  @Test
  void stagingTypesAreStoredNowhere() {
    List<String> positions =
        """
        @Contract("k,k") void #(@In(?) byte[] a, @In(I8) byte[] b, @Out(I32) int[] y, int k);
        @Contract("k,k") void #(@In(I8) byte[] a, @In Tensor<!> b, @Out(I32) int[] y);
        @Contract("k,k") void #(@In(I8) byte[] a, @In(I8) byte[] b, @Out(?) short[] y, int k);
        @Contract("k,k") void #(@In(I8) byte[] a, @In(I8) byte[] b, @Out Tensor<!> y, int k);
        @Contract("k,k") @Out(?) int #(@In(I8) byte[] a, @In(I8) byte[] b, int k);
        @Distance("k,k") @Out(I32) int #(@In(?) MemorySegment a, @In(I8) byte[] b, int k);
        @Distance("k,k") @Out(?) int #(@In(I8) byte[] a, @In(I8) byte[] b, int k);
        @Contract("k,k") void #(@In(I8) byte[] a, @In(I8) byte[] b, @Out(I32) int[] y, \
        @Bias(value = "y", dtype = ?) byte[] c, int k);
        @Cast void #(@In(?) byte[] x, @Out(F32) float[] y, int n);
        @Cast void #(@In(I4) byte[] x, @Out(?) byte[] y, int n);
        @Quantize void #(@In(?) byte[] x, @Out(I8) byte[] y, @Scale("y") float s, int n);
        @Quantize void #(@In(F32) float[] x, @Out(?) byte[] y, @Scale("y") float s, int n);
        @Dequantize void #(@In(?) byte[] x, @Scale("x") float s, @Out(F32) float[] y, int n);
        @Dequantize void #(@In(I8) byte[] x, @Scale("x") float s, @Out(?) byte[] y, int n);
        @Dequantize void #(@In(I8) byte[] x, @Scale(value = "x", dtype = ?) byte[] s, \
        @Out(F32) float[] y, int n);
        @Dequantize void #(@In(I8) byte[] x, @Scale("x") float s, @ZeroPoint("x") Tensor<!> z, \
        @Out(F32) float[] y, int n);
        interface M# {} @Pack("use#") Packed<M#> #(@In(?) byte[] w, int k); \
        @Contract("k,k") @Out(I32) int use#(@In(I8) byte[] a, @In Packed<M#> w);
        interface M# {} @Pack("use#") Packed<M#> #(@In(I8) byte[] w, int k); \
        @Contract("k,k") @Out(I32) int use#(@In(I8) byte[] a, @In(?) Packed<M#> w);
        """
            .lines()
            .toList();
    List<String> methods = new ArrayList<>();
    for (String position : positions) {
      methods.add(position.replace("?", "I5").replace("!", "Int5"));
      methods.add(position.replace("?", "I9").replace("!", "Int9"));
    }
    for (String profile : List.of(GENERAL, NPU)) {
      List<List<String>> errors = check(profile, methods);
      for (int i = 0; i < methods.size(); i++) {
        assertEquals("NotStorable", Sources.tags(errors.get(i)), methods.get(i));
      }
    }
  }

  @Test
  void followingTheAdviceMakesAPairLegal() {
    List<String> methods = new ArrayList<>();
    ALL.forEach(a -> ALL.forEach(b -> methods.add(dot(a.name(), b.name(), a.isInteger(), ""))));
    List<List<String>> errors = check(GENERAL, methods);
    List<String> advised = new ArrayList<>();
    List<String> hopeless = new ArrayList<>();
    for (int i = 0; i < methods.size(); i++) {
      if (Sources.tags(errors.get(i)).equals("Pairing")) {
        DType a = ALL.get(i / ALL.size());
        DType b = ALL.get(i % ALL.size());
        String error = errors.get(i).getFirst();
        if (!error.contains("Use as")) {
          hopeless.add(a.isInteger() ? a + " " + b : b + " " + a);
          continue;
        }
        DType stagedA = advice(error, "a", a);
        String inA = a + ", as = " + stagedA;
        advised.add(dot(inA, b + ", as = " + advice(error, "b", b), stagedA.isInteger(), ""));
      }
    }
    // Of 11 x 11 ordered pairs, 15 are legal; no float holds every I32.
    assertEquals(121 - 15 - 10, advised.size());
    assertEquals(
        List.of("I32 F8E4M3", "I32 F8E5M2", "I32 BF16", "I32 F16", "I32 F32"),
        hopeless.stream().distinct().toList());
    assertEquals(List.of(), check(GENERAL, advised).stream().flatMap(List::stream).toList());
  }

  private static DType advice(String error, String input, DType stored) {
    Matcher matcher = Pattern.compile("as = (\\w+) on " + input).matcher(error);
    return matcher.find() ? DType.valueOf(matcher.group(1)) : stored;
  }

  private static String staged(DType stored, DType as, DType partner, String extra) {
    boolean usable = partner.isStorable() && partner != DType.F4E2M1 && partner != DType.E8M0;
    return dot(stored + ", as = " + as, usable ? partner.name() : "I8", as.isInteger(), extra);
  }

  /** A dot product whose output and wrapSum suit integers or floats. */
  private static String dot(String a, String b, boolean integers, String extra) {
    return """
    @Contract(value = "k,k->", wrapSum = %s) void #(@In(value = %s) MemorySegment a, %s\
    @In(value = %s) MemorySegment b, @Out(%s) MemorySegment y, int k);\
    """
        .formatted(integers, a, extra, b, integers ? "I32" : "F32");
  }

  /** Gives each method a name in place of its '#'. */
  private static List<List<String>> check(String profile, List<String> methods) {
    List<String> named = new ArrayList<>();
    methods.forEach(method -> named.add(method.replace("#", "f" + named.size())));
    return Sources.errorsOfEach(profile, named);
  }

  private static void assertTable(
      String table, String profile, BiFunction<DType, DType, String> method) {
    List<DType> rows = table.lines().map(line -> DType.valueOf(line.split(" ", 2)[0])).toList();
    List<String> methods = new ArrayList<>();
    rows.forEach(row -> ALL.forEach(column -> methods.add(method.apply(row, column))));
    List<List<String>> errors = check(profile, methods);
    StringBuilder actual = new StringBuilder();
    for (int row = 0; row < rows.size(); row++) {
      actual.append(rows.get(row));
      for (List<String> cell : errors.subList(row * ALL.size(), (row + 1) * ALL.size())) {
        actual.append(' ').append(letters(cell));
      }
      actual.append('\n');
    }
    assertEquals(table.replaceAll(" +", " "), actual.toString());
  }

  private static String letters(List<String> errors) {
    return Pattern.compile(" ")
        .splitAsStream(Sources.tags(errors))
        .map(tag -> LETTERS.getOrDefault(tag, tag))
        .collect(Collectors.joining());
  }
}
