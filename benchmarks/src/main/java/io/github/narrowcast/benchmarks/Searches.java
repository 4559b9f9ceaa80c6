package io.github.narrowcast.benchmarks;

import static io.github.narrowcast.benchmarks.Ours.BLOCKS;
import static io.github.narrowcast.benchmarks.Ours.SEARCH;

import io.github.narrowcast.DType;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.benchmarks.Operands.Binding;
import io.github.narrowcast.scalar.Int8;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Our vector-search kernels. */
final class Searches {
  /** Rows that stay in the second-level cache when they are bytes. */
  static final Shape CACHED = new Shape(1, 256, 1024);

  static final Shape UNCACHED = new Shape(1, 131072, 1024);

  static final Product I8_ROWS =
      rows(Pairing.I8, Formula.DOT, o -> query(o, SEARCH::i8Rows, o.x().bytes(), o.y().ints()));

  static final Product I8_LISTED =
      rows(
          Pairing.I8,
          Formula.LISTED_DOT,
          o -> {
            int[] rows = o.perColumn(DType.I32, j -> Formula.LISTED_DOT.row(j, o.n())).ints();
            return () -> SEARCH.i8Listed(o.x().bytes(), o.weights(), rows, o.y().ints(), o.k());
          });

  /** One query against many rows. */
  static final List<Product> ROWS =
      List.of(
          I8_ROWS,
          I8_LISTED,
          rows(
              Pairing.I8,
              Formula.SQUARED_L2,
              o -> query(o, SEARCH::i8SquaredL2, o.x().bytes(), o.y().ints())),
          rows(
              Pairing.I8,
              Formula.COSINE,
              o -> query(o, SEARCH::i8Cosine, o.x().bytes(), o.y().floats())),
          rows(Pairing.U8, Formula.DOT, o -> query(o, SEARCH::u8Rows, o.x().bytes(), o.y().ints())),
          rows(
              Pairing.U8,
              Formula.SQUARED_L2,
              o -> query(o, SEARCH::u8SquaredL2, o.x().bytes(), o.y().ints())),
          rows(Pairing.U4, Formula.DOT, o -> query(o, SEARCH::u4Rows, o.x().bytes(), o.y().ints())),
          rows(
              Pairing.U4,
              Formula.SQUARED_L2,
              o -> query(o, SEARCH::u4SquaredL2, o.x().bytes(), o.y().ints())),
          rows(
              Pairing.F32,
              Formula.DOT,
              o -> query(o, SEARCH::f32Rows, o.x().floats(), o.y().floats())),
          rows(
              Pairing.F32,
              Formula.SQUARED_L2,
              o -> query(o, SEARCH::f32SquaredL2, o.x().floats(), o.y().floats())),
          rows(
              Pairing.F32,
              Formula.COSINE,
              o -> query(o, SEARCH::f32Cosine, o.x().floats(), o.y().floats())),
          rows(
              Pairing.BF16,
              Formula.DOT,
              o -> query(o, SEARCH::bf16Rows, o.x().shorts(), o.y().floats())),
          rows(
              Pairing.BF16,
              Formula.SQUARED_L2,
              o -> query(o, SEARCH::bf16SquaredL2, o.x().shorts(), o.y().floats())),
          rows(
              Pairing.BF16,
              Formula.COSINE,
              o -> query(o, SEARCH::bf16Cosine, o.x().shorts(), o.y().floats())),
          rows(
              Pairing.F16,
              Formula.DOT,
              o -> query(o, SEARCH::f16Rows, o.x().shorts(), o.y().floats())),
          rows(
              Pairing.F16,
              Formula.SQUARED_L2,
              o -> query(o, SEARCH::f16SquaredL2, o.x().shorts(), o.y().floats())),
          Product.of(
                  Pairing.F32,
                  "squared-l2-kn",
                  o -> query(o, SEARCH::f32SquaredL2Kn, o.x().floats(), o.y().floats()))
              .as("search", Formula.SQUARED_L2)
              .laidOut("mk,kn->mn"),
          rows(
              Pairing.Q8_0,
              Formula.COSINE,
              o -> o.call(BLOCKS::q80Cosine, o.x().floats(), o.weights(), o.y().floats())),
          rows(
              Pairing.NBITS128,
              Formula.SQUARED_L2,
              o -> o.withZeroPoints(BLOCKS::nBits128SquaredL2)));

  static final Product I8_DOT =
      dot(
          Pairing.I8,
          "",
          o -> () -> o.y().ints()[0] = SEARCH.i8Dot(o.x().bytes(), o.w().bytes(), o.k()));

  static final Product I8_TENSOR_DOT =
      dot(
          Pairing.I8,
          "tensors",
          o -> {
            Tensor<Int8> x = o.x().tensor(Int8.class, o.k());
            Tensor<Int8> w = o.w().tensor(Int8.class, o.k());
            return () -> o.y().ints()[0] = SEARCH.i8TensorDot(x, w);
          });

  /** Single dot products, of the shape {@link Products#DOT}. */
  static final List<Product> DOTS =
      List.of(
          I8_DOT,
          I8_TENSOR_DOT,
          dot(
              Pairing.I8,
              "fixed",
              o -> () -> o.y().ints()[0] = SEARCH.i8FixedDot(o.x().bytes(), o.w().bytes())),
          dot(
              Pairing.F32,
              "",
              o -> () -> o.y().floats()[0] = SEARCH.f32Dot(o.x().floats(), o.w().floats(), o.k())));

  private Searches() {}

  /** A kernel that takes a query, rows, an output and two extents. */
  private interface Query<X, Y> {
    void run(X x, MemorySegment w, Y y, int n, int k);
  }

  private static Product rows(Pairing pairing, Formula formula, Binding binding) {
    return Product.of(pairing, formula.name().replace('_', '-'), binding).as("search", formula);
  }

  private static Product dot(Pairing pairing, String variant, Binding binding) {
    return Products.arrays(pairing, variant, binding).as("dot", Formula.DOT);
  }

  private static <X, Y> Runnable query(Operands o, Query<X, Y> kernel, X x, Y y) {
    return () -> kernel.run(x, o.weights(), y, o.n(), o.k());
  }
}
