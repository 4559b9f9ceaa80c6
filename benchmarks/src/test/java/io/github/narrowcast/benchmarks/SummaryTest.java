package io.github.narrowcast.benchmarks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.github.narrowcast.benchmarks.Goal.Measure;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SummaryTest {
  private static Measurement at(Engine engine, double rate) {
    return new Measurement(Case.path(engine), engine, 1000 / rate, rate, 0, 0, true, List.of());
  }

  private static Row row(
      String name, Configuration configuration, String family, double rate, Measurement... peers) {
    return new Row(
        name,
        configuration,
        "Gop/s",
        family,
        at(Engine.NARROWCAST, rate),
        List.of(peers),
        new Row.Limit("peak", 100),
        null);
  }

  private static Summary.Finding find(List<Row> rows, String title) {
    return Summary.of(rows, true).stream()
        .filter(finding -> finding.verdict().title().contains(title))
        .findAny()
        .orElseThrow();
  }

  @Test
  void theMeanIsOverTheBestJavaPeerOfTheCasesThatHaveOne() {
    List<Row> rows =
        List.of(
            row("ahead", Configuration.PORTABLE, null, 90, at(Engine.JAVA, 2), at(Engine.JAVA, 5)),
            row(
                "behind",
                Configuration.PORTABLE,
                null,
                10,
                at(Engine.JAVA, 20),
                at(Engine.NATIVE, 80)),
            row("alone", Configuration.PORTABLE, null, 1, at(Engine.NATIVE, 80)));
    assertEquals(3, find(rows, "Geometric mean").verdict().value(), 1e-9);
    assertEquals(List.of("behind: 0.5x"), find(rows, "behind").cases());
    assertFalse(find(rows, "behind").verdict().met());
  }

  @Test
  void aCaseMayPassByItsPeerOrByItsLimit() {
    List<Row> rows =
        List.of(
            row("twice", Configuration.X86, null, 20, at(Engine.NATIVE, 10)),
            row("at limit", Configuration.X86, null, 85, at(Engine.NATIVE, 99)),
            row("slow", Configuration.X86, null, 30, at(Engine.JAVA, 1), at(Engine.NATIVE, 60)),
            row("alone", Configuration.X86, null, 84));
    assertEquals(
        List.of("slow: 0.5x native, 30% of peak", "alone: no peer, 84% of peak"),
        find(rows, "neither").cases());
    assertEquals(List.of("slow: 0.5x native, 30% of peak"), find(rows, "under 0.8x").cases());
  }

  @Test
  void cliffsAreWithinAPairing() {
    List<Row> rows =
        List.of(
            row("best", Configuration.X86, "i8", 100),
            row("cliff", Configuration.X86, "i8", 60),
            row("drift", Configuration.X86, "i8", 50).withBesideBest(0.8),
            row("lucky", Configuration.X86, "i8", 72).withBesideBest(0.65),
            row("small", Configuration.X86, null, 1),
            row("other", Configuration.X86, "f32", 25));
    assertEquals(List.of("cliff: 0.6x", "lucky: 0.65x"), find(rows, "pairing's best").cases());
  }

  @Test
  void goalsCompareInTheirOwnDirection() {
    Measurement ours = at(Engine.NARROWCAST, 8);
    Measurement theirs = at(Engine.NATIVE, 10);
    assertEquals("0.8x met", judge(Measure.SPEED, 0.75, ours, theirs));
    assertEquals("1.25x MISSED", judge(Measure.TIME, 1.1, ours, theirs));
    assertEquals("25 ns met", judge(Measure.EXTRA_NANOS, 30, ours, theirs));
    assertEquals("n/a MISSED", judge(Measure.TIME, 1.1, ours, null));
  }

  private static String judge(Measure measure, double bound, Measurement ours, Measurement theirs) {
    Verdict verdict =
        new Goal("", Set.of(), measure, bound, List.of(Probes.F32))
            .judge("", Configuration.X86, ours, theirs);
    return verdict.measured() + " " + verdict.outcome();
  }
}
