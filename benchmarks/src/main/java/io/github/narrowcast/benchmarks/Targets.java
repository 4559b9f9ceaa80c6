package io.github.narrowcast.benchmarks;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.benchmarks.Goal.Measure;
import io.github.narrowcast.toolkit.Precision;
import java.util.List;
import java.util.Set;

/** The project's speed targets, each attached to the case that it is about. */
final class Targets {
  private static final Set<Configuration> PORTABLE = Set.of(Configuration.PORTABLE);
  private static final Set<Configuration> X86 = Set.of(Configuration.X86);
  private static final Set<Configuration> BOTH = Configuration.NATIVE_WIDTH;

  private final Catalog catalog;

  private Targets(Catalog catalog) {
    this.catalog = catalog;
  }

  static void addTo(Catalog catalog) {
    Targets targets = new Targets(catalog);
    targets.dtypes();
    targets.language();
    targets.formats();
    targets.castsAndTraining();
    targets.instructions();
    targets.limits();
  }

  private void dtypes() {
    for (Pairing pairing :
        List.of(Pairing.BF16, Pairing.F16, Pairing.F8E4M3, Pairing.F32, Pairing.I8, Pairing.I4)) {
      overPeer(gemm(pairing), PORTABLE, 0.8, OnnxProducts.MATMUL);
    }
    overPeer(gemm(Pairing.BF16), PORTABLE, 3, JlamaPeers.ANY);
    overPeer(Searches.I8_ROWS.at(Searches.CACHED), PORTABLE, 2, LucenePeers.NAME);
  }

  private void language() {
    List<Contender> plain = gemm(Pairing.BF16).asYardstick();
    overPeer(Products.FIXED_F32.at(Products.FIXED), PORTABLE, 2.5, OnnxProducts.MATMUL);
    time(
        "Time of a Tensor call over a raw call", Products.BF16_TENSORS.at(Shape.GEMM), 1.05, plain);
    catalog.add(
        Searches.I8_TENSOR_DOT.at(Products.DOT),
        new Goal(
            "Time that a Tensor call adds",
            BOTH,
            Measure.EXTRA_NANOS,
            30,
            Searches.I8_DOT.at(Products.DOT).asYardstick()));
    String attention = "Attention rate over the large product's";
    speed(attention, Products.SCORES.at(new Shape(12, 128, 128, 64)), BOTH, 0.6, plain);
    speed(attention, Products.VALUES.at(new Shape(12, 128, 64, 128)), BOTH, 0.6, plain);
    String epilogue = "Time with an epilogue over time without";
    time(epilogue, Products.BIAS_RELU.at(Shape.GEMM), 1.1, plain);
    time(
        epilogue,
        Products.REQUANTIZE.at(Shape.GEMM),
        1.1,
        packed(Pairing.U8_I8, Shape.GEMM).asYardstick());
    Shape large = new Shape(1024, 2048, 2048);
    speed(
        "Two threads over one",
        Products.TWO_THREADS.at(large),
        BOTH,
        1.8,
        Pairing.BF16.inPlace().at(large).asYardstick());
  }

  private void formats() {
    overPeer(Pairing.Q4_0_Q8.inPlace().at(Shape.GEMV), PORTABLE, 2, JlamaPeers.VECTOR_API);
    overPeer(packed(Pairing.Q4_0_Q8, Shape.GEMV), PORTABLE, 1.7, JlamaPeers.NATIVE);
    List<Contender> jlama = gemm(Pairing.Q4_0_Q8).peers(JlamaPeers.ANY);
    List<Contender> bf16 = Pairing.BF16.inPlace().at(Shape.HUGE_GEMV).asYardstick();
    for (Pairing pairing : Pairing.values()) {
      if (pairing.w().storage() instanceof Format) {
        speed("Speed over Jlama's best with 4 bits", gemm(pairing), PORTABLE, 2, jlama);
        if (pairing.quantizes()) {
          speed(
              "Speed per weight over bf16, beyond the cache",
              pairing.inPlace().at(Shape.HUGE_GEMV),
              BOTH,
              1,
              bf16);
        }
      }
    }
  }

  private void castsAndTraining() {
    for (Size size : Size.values()) {
      for (DType narrow : List.of(DType.F8E4M3, DType.F8E5M2, DType.BF16, DType.F16)) {
        double goal = narrow.bits() == 8 ? 2 : 1;
        overPeer(
            Conversion.between(DType.F32, narrow).at(size), PORTABLE, goal, "ONNX Runtime Cast");
        overPeer(
            Conversion.between(narrow, DType.F32).at(size), PORTABLE, goal, "ONNX Runtime Cast");
      }
      for (Precision precision : Precision.values()) {
        Training training = new Training(precision, size);
        catalog.add(
            training.step(),
            new Goal(
                "Time of a training step over copying its bytes",
                PORTABLE,
                Measure.TIME,
                1.5,
                List.of(training.copy())));
      }
    }
  }

  private void instructions() {
    for (Pairing pairing : List.of(Pairing.U8_I8, Pairing.I8, Pairing.ZERO_POINTS, Pairing.I4)) {
      speed(
          "Speed over " + OnnxProducts.INTEGER + " u8 x i8",
          packed(pairing, Shape.GEMM),
          X86,
          1,
          gemm(Pairing.U8_I8).peers(OnnxProducts.INTEGER).stream()
              .map(peer -> peer.named(peer.name() + " u8 x i8"))
              .toList());
    }
    overPeer(packed(Pairing.BF16, Shape.GEMM), X86, 1.9, OnnxProducts.MATMUL);
    overPeer(packed(Pairing.F8E4M3, Shape.GEMM), X86, 1.9, OnnxProducts.MATMUL);
    for (Pairing pairing : List.of(Pairing.Q4_0_Q8, Pairing.NBITS_Q8)) {
      overPeer(packed(pairing, Shape.GEMM), X86, 2, OnnxProducts.NBITS_QUANTIZED);
      overPeer(packed(pairing, Shape.GEMV), X86, 1.1, OnnxProducts.NBITS_QUANTIZED);
    }
    overPeer(Products.FIXED_U8_I8.at(Products.FIXED), X86, 5, OnnxProducts.INTEGER);
    overPeer(Searches.I8_ROWS.at(Searches.CACHED), X86, 4, LucenePeers.NAME);
  }

  private void limits() {
    for (Pairing pairing : List.of(Pairing.I8, Pairing.U8, Pairing.BF16, Pairing.F16)) {
      Case gemv = pairing.inPlace().at(Shape.HUGE_GEMV);
      List<Contender> reads =
          Probes.reads(gemv.bytes()).stream()
              .map(read -> read.counting(gemv.ours().ops()))
              .toList();
      speed("Share of the read bandwidth", gemv, BOTH, 0.8, reads);
    }
    for (Pairing pairing : List.of(Pairing.F32, Pairing.BF16)) {
      speed(
          "Share of the 256-bit f32 peak",
          gemm(pairing),
          Set.of(Configuration.AVX2),
          0.75,
          List.of(Probes.F32));
    }
  }

  private static Case gemm(Pairing pairing) {
    return pairing.inPlace().at(Shape.GEMM);
  }

  private static Case packed(Pairing pairing, Shape shape) {
    return Products.packed(pairing).at(shape);
  }

  private void overPeer(Case subject, Set<Configuration> configurations, double goal, String peer) {
    speed("Speed over " + peer, subject, configurations, goal, subject.peers(peer));
  }

  private void speed(
      String title,
      Case subject,
      Set<Configuration> configurations,
      double goal,
      List<Contender> yardsticks) {
    catalog.add(subject, new Goal(title, configurations, Measure.SPEED, goal, yardsticks));
  }

  private void time(String title, Case subject, double goal, List<Contender> yardsticks) {
    catalog.add(subject, new Goal(title, BOTH, Measure.TIME, goal, yardsticks));
  }
}
