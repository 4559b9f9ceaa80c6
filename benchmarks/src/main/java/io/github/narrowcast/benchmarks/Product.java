package io.github.narrowcast.benchmarks;

import io.github.narrowcast.benchmarks.Buffer.Placement;
import io.github.narrowcast.benchmarks.Operands.Binding;
import java.util.List;
import java.util.function.LongToDoubleFunction;
import java.util.stream.Stream;

/**
 * One of our product kernels with the way that it is called. With a shape it makes a {@link Case}.
 *
 * @param variant what sets it apart from the pairing's plain kernel
 * @param subscripts the order of the axes in memory, such as {@code mk,nk->mn}
 * @param activations where the activations and the output live
 */
record Product(
    String feature,
    Pairing pairing,
    String variant,
    Formula formula,
    String subscripts,
    Placement activations,
    Placement weights,
    Binding binding) {

  /** The feature of products that only multiply and sum. */
  static final String PLAIN = "product";

  /** The feature of products that use more than one core. */
  static final String THREADS = "threads";

  private static final int LARGE_EXTENT = 128;

  /** A product of activations in an array and weights in a native segment. */
  static Product of(Pairing pairing, String variant, Binding binding) {
    return new Product(
        PLAIN,
        pairing,
        variant,
        Formula.DOT,
        "mk,nk->mn",
        Placement.HEAP,
        Placement.NATIVE,
        binding);
  }

  Product as(String feature, Formula formula) {
    return new Product(
        feature, pairing, variant, formula, subscripts, activations, weights, binding);
  }

  Product laidOut(String subscripts) {
    return new Product(
        feature, pairing, variant, formula, subscripts, activations, weights, binding);
  }

  Product placed(Placement activations, Placement weights) {
    return new Product(
        feature, pairing, variant, formula, subscripts, activations, weights, binding);
  }

  /** What k must be a multiple of, for rows to hold whole blocks. */
  int granule() {
    return pairing.w().isBlockScaled() ? Math.max(32, pairing.w().block()) : 1;
  }

  boolean fits(Shape shape) {
    return shape.k() % granule() == 0;
  }

  Case at(Shape shape) {
    Problem problem = new Problem(pairing, formula, shape);
    boolean large = Math.min(shape.m(), Math.min(shape.n(), shape.k())) >= LARGE_EXTENT;
    boolean oneCore = !feature.equals(THREADS);
    return new Case(
        Case.path(feature, pairing, variant, shape),
        "Gop/s",
        oneCore ? problem.bytes() : 0,
        oneCore ? pairing.peak() : Peak.NONE,
        large && feature.equals(PLAIN) ? pairing.toString() : null,
        Contender.ours(shape.ops(), resources -> prepare(problem, resources)),
        oneCore ? peers(problem) : List.of());
  }

  private static List<Contender> peers(Problem problem) {
    return Stream.of(OnnxProducts.of(problem), JlamaPeers.of(problem), LucenePeers.of(problem))
        .flatMap(List::stream)
        .toList();
  }

  private Call prepare(Problem problem, Resources resources) {
    Shape shape = problem.shape();
    Matrix x = subscripts.startsWith("km") ? problem.x().transposed(shape.batch()) : problem.x();
    Matrix w = problem.w();
    Buffer codes =
        subscripts.contains(",kn")
            ? pairing.w().storeTransposed(w, shape.batch(), weights, resources)
            : pairing.w().store(w, weights, resources);
    Buffer y = resources.allocate(problem.output(), shape.outputs(), activations);
    Operands operands =
        new Operands(
            problem,
            resources,
            pairing.x().store(x, activations, resources),
            codes,
            pairing.w().storeScales(w, weights, resources),
            y);
    LongToDoubleFunction result =
        subscripts.endsWith("nm") ? i -> y.get(i % shape.n() * shape.m() + i / shape.n()) : y::get;
    return new Call(binding.bind(operands), problem.check(problem.output(), result));
  }
}
