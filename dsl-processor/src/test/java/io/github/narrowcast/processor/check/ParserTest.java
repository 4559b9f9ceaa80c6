package io.github.narrowcast.processor.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.report.Site;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The parsers of subscripts and extents, against grammars written as regular expressions. */
class ParserTest {
  private static final Site SITE = Site.ofMethod(0);
  private static final String SPACES = " \t\n\u00a0\u2003";
  private static final String NOISE =
      SPACES + "abkmnKZ,,->=.0199*?%$\\\"\0\u00e9\u0131\u0663\ud83d";
  private static final int TRIALS = 20_000;

  private static final Pattern EINSUM = Pattern.compile("([a-zA-Z]*),([a-zA-Z]*)(->([a-zA-Z]*))?");
  private static final Pattern REPEAT = Pattern.compile("([a-zA-Z])[a-zA-Z]*\\1");
  private static final Pattern EXTENTS = Pattern.compile("([kmn]=[0-9]+(,[kmn]=[0-9]+)*)?");

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {"mk,kn; mn", "nk,km; mn", "k,k; ''", "ba,B; Bab", "bij,bjk; ik", ",; ''", ",n; n"})
  void anImplicitOutputFollowsNumPy(String text, String output) {
    assertEquals(output, Subscripts.parse(text, SITE, new Report()).output());
  }

  @Test
  void mutatedSubscriptsAreAcceptedExactlyWhenTheyAreWellFormed() {
    Random random = new Random(1);
    List<String> seeds =
        List.of("mk,nk->mn", "k,k", ",->", "abcdefgh,ijKLmnop->a", "bqd, bkd->bqk");
    int accepted = 0;
    for (int i = 0; i < TRIALS; i++) {
      String text = mutate(seeds, random);
      Report report = new Report();
      Subscripts parsed = Subscripts.parse(text, SITE, report);
      Matcher einsum = EINSUM.matcher(withoutSpaces(text));
      boolean valid = einsum.matches() && isMeaningful(einsum);
      assertVerdict(valid, parsed.isKnown(), report, text);
      if (valid) {
        accepted++;
        String output = einsum.group(3) == null ? "" : "->" + parsed.output();
        assertEquals(einsum.group(), parsed.a() + "," + parsed.b() + output);
      }
    }
    assertBothSidesWereTried(accepted);
  }

  @Test
  void mutatedExtentsAreAcceptedExactlyWhenTheyAreWellFormed() {
    Random random = new Random(2);
    List<String> seeds = List.of("", "k=768, n=64", "m=0,n=007", "k=72057594037927936", "k=1,m=2");
    int accepted = 0;
    for (int i = 0; i < TRIALS; i++) {
      String text = mutate(seeds, random);
      Report report = new Report();
      FixedExtents parsed = FixedExtents.parse(text, "mnk", SITE, report);
      boolean valid = EXTENTS.matcher(withoutSpaces(text)).matches();
      Map<Character, Long> values = new HashMap<>();
      BigInteger product = BigInteger.ONE;
      for (Matcher item = Pattern.compile("(.)=([0-9]+)").matcher(withoutSpaces(text));
          item.find(); ) {
        BigInteger extent = new BigInteger(item.group(2));
        valid &= values.put(item.group(1).charAt(0), extent.longValue()) == null;
        product = product.multiply(extent.max(BigInteger.ONE));
      }
      valid &= product.compareTo(BigInteger.TWO.pow(56)) <= 0;
      assertVerdict(valid, parsed.complete(), report, text);
      if (valid) {
        accepted++;
        assertEquals(values, parsed.values(), text);
      }
    }
    assertBothSidesWereTried(accepted);
  }

  @Test
  void theLongestStringConstantGetsAShortError() {
    for (String text :
        List.of("k".repeat(65534) + ",", ",".repeat(65535), "k=" + "9".repeat(65533))) {
      Report report = new Report();
      boolean known = Subscripts.parse(text, SITE, report).isKnown();
      assertVerdict(
          false, known || FixedExtents.parse(text, "k", SITE, report).complete(), report, "");
    }
  }

  private static boolean isMeaningful(Matcher einsum) {
    String inputs = einsum.group(1) + einsum.group(2);
    String output = einsum.group(3) == null ? "" : einsum.group(4);
    return !REPEAT.matcher(einsum.group()).find()
        && output.chars().allMatch(axis -> inputs.indexOf(axis) >= 0)
        && inputs.chars().distinct().count() <= 16;
  }

  private static void assertVerdict(boolean valid, boolean accepted, Report report, String text) {
    assertEquals(valid, accepted, text);
    assertEquals(valid, report.count() == 0, text);
    for (Report.Problem problem : report.problems()) {
      assertTrue(problem.text().matches("\\[\\w+] \\P{Cc}{20,250}\\."), problem.text());
    }
  }

  private static void assertBothSidesWereTried(int accepted) {
    assertTrue(TRIALS / 10 < accepted && accepted < TRIALS * 9 / 10, accepted + " accepted");
  }

  private static String withoutSpaces(String text) {
    return text.replaceAll("[" + SPACES + "]", "");
  }

  private static String mutate(List<String> seeds, Random random) {
    StringBuilder text = new StringBuilder(seeds.get(random.nextInt(seeds.size())));
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(text.length() + 1);
      String inserted =
          random.nextInt(4) == 0 ? "" : "" + NOISE.charAt(random.nextInt(NOISE.length()));
      text.replace(at, at + random.nextInt(2), inserted);
    }
    return text.toString();
  }
}
