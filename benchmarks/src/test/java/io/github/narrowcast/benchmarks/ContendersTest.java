package io.github.narrowcast.benchmarks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.narrowcast.toolkit.Precision;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Stream;
import jdk.incubator.vector.FloatVector;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Every kernel of ours and every peer computes what its case says, at a small size. */
class ContendersTest {
  @TestFactory
  Stream<DynamicTest> products() {
    Stream<Case> general =
        Sweep.products().stream()
            .map(product -> product.at(new Shape(6, 7, Math.max(64, product.granule()))));
    Stream<Case> special =
        Stream.of(
                Searches.ROWS.stream().map(search -> search.at(new Shape(1, 67, 128))),
                Searches.DOTS.stream().map(dot -> dot.at(Products.DOT)),
                Stream.of(Products.FIXED_F32, Products.FIXED_U8_I8)
                    .map(fixed -> fixed.at(Products.FIXED)),
                Products.FIXED_IN_PLACE.stream().map(fixed -> fixed.at(Products.FIXED)),
                Stream.of(Products.SCORES, Products.VALUES)
                    .map(heads -> heads.at(new Shape(3, 5, 7, 9))))
            .flatMap(Function.identity());
    return Stream.concat(general, special).map(ContendersTest::checked);
  }

  @TestFactory
  Stream<DynamicTest> elementwise() {
    return Stream.of(
            Conversion.ALL.stream().map(cast -> cast.at(Size.CACHED)),
            Quantizers.at(Size.CACHED).stream(),
            Arrays.stream(Precision.values())
                .map(precision -> new Training(precision, Size.CACHED).step()))
        .flatMap(Function.identity())
        .map(ContendersTest::checked);
  }

  @Test
  void aKernelThatWritesNothingIsCaught() {
    Case idle = Product.of(Pairing.I8, "idle", _ -> () -> {}).at(new Shape(2, 3, 4));
    String message =
        assertThrows(IllegalStateException.class, () -> verify(idle.ours())).getMessage();
    assertEquals("wrong result: relative error 1.0, where 0.0 is allowed", message);
  }

  @Test
  void oneWrongCornerIsCaught() {
    Check check = new Check(1_000_000, _ -> 1, i -> i == 999_999 ? 0 : 1, Check.EIGHT_BITS);
    assertThrows(IllegalStateException.class, check::verify);
  }

  @Test
  void notANumberIsCaught() {
    assertThrows(IllegalStateException.class, new Check(9, _ -> 1, _ -> Double.NaN, 1)::verify);
  }

  private static DynamicTest checked(Case subject) {
    return DynamicTest.dynamicTest(
        subject.name(),
        () -> {
          verify(subject.ours());
          subject.peers().stream().filter(ContendersTest::runsHere).forEach(ContendersTest::verify);
        });
  }

  /** Jlama's C library is chosen by platform, and its 4-bit kernels by vector width. */
  private static boolean runsHere(Contender peer) {
    return !peer.name().startsWith(JlamaPeers.ANY)
        || (System.getProperty("os.name").equals("Linux")
            && FloatVector.SPECIES_PREFERRED.vectorBitSize() >= 256);
  }

  private static void verify(Contender contender) {
    try (Resources resources = new Resources()) {
      contender.setup().apply(resources).runAndVerify();
    }
  }
}
