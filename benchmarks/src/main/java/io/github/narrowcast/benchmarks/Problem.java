package io.github.narrowcast.benchmarks;

import io.github.narrowcast.DType;
import io.github.narrowcast.benchmarks.Buffer.Placement;
import java.util.function.IntToDoubleFunction;
import java.util.function.LongToDoubleFunction;

/** A product with its data, apart from who computes it and from how its operands are laid out. */
record Problem(Pairing pairing, Formula formula, Shape shape) {
  /** The activations: {@code batch * m} rows of k. */
  Matrix x() {
    return pairing.x().draw(shape.batch() * shape.m(), shape.k(), 8, 1);
  }

  /** The weights: {@code batch * n} rows of k. */
  Matrix w() {
    return pairing.w().draw(shape.batch() * shape.n(), shape.k(), pairing.weightBits(), 2);
  }

  DType output() {
    return formula.output(pairing.accumulator());
  }

  long bytes() {
    return pairing.x().byteSize(shape.activations())
        + pairing.w().byteSize(shape.weights())
        + output().byteSize(shape.outputs());
  }

  /** Stores a value for each column of the output. */
  Buffer perColumn(DType dtype, IntToDoubleFunction value, Resources resources) {
    Matrix values = Matrix.draw(1, shape.n(), (_, j) -> (float) value.applyAsDouble(j));
    return Encoding.of(dtype).store(values, Placement.HEAP, resources);
  }

  /**
   * Checks a row-major result.
   *
   * @param type what the contender stored it as
   */
  Check check(DType type, LongToDoubleFunction actual) {
    Matrix x = x();
    Matrix w = w();
    double tolerance =
        pairing.quantizes() || type.bits() < 32
            ? Check.EIGHT_BITS
            : type.isInteger() ? 0 : Check.F32_SUM;
    return new Check(shape.outputs(), index -> expected(x, w, index), actual, tolerance);
  }

  private double expected(Matrix x, Matrix w, long index) {
    int xRow = (int) (index / shape.n());
    int column = (int) (index % shape.n());
    int wRow = xRow / shape.m() * shape.n() + formula.row(column, shape.n());
    double xw = 0;
    double xx = 0;
    double ww = 0;
    for (int i = 0; i < shape.k(); i++) {
      double a = x.at(xRow, i);
      double b = w.at(wRow, i);
      xw += a * b;
      xx += a * a;
      ww += b * b;
    }
    return formula.apply(xw, xx, ww, column);
  }
}
