package io.github.narrowcast.x86;

import io.github.narrowcast.Metric;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes the terms that floats of rows make with each vector: products, or those of a distance.
 *
 * @param factor the register for floats of a vector
 */
record FloatTerms(Simd simd, @Nullable Metric metric, Reg factor) {
  /** The sums of a row that follow those with the vectors: for a cosine, one of its squares. */
  static int squares(@Nullable Metric metric) {
    return metric == null || metric == Metric.SQUARED_L2 ? 0 : 1;
  }

  /**
   * Adds one register of each of some rows.
   *
   * @param sums by result and row, where those rows are the ones from {@code first} on
   * @param values by row and part
   * @param x the floats of each vector
   */
  void add(Reg[][] sums, int first, Reg[][] values, int part, IntFunction<Mem> x) {
    int vectors = sums.length - squares(metric);
    for (int v = 0; v < vectors; v++) {
      simd.op(Op.LOAD, factor, x.apply(v));
      for (int r = 0; r < values.length; r++) {
        add(sums[v][first + r], values[r][part]);
      }
    }
    for (int r = 0; sums.length > vectors && r < values.length; r++) {
      simd.op(Op.VFMADD231PS, sums[vectors][first + r], values[r][part], values[r][part]);
    }
  }

  /** Adds the term of a value with the factor. It may overwrite the scratch register. */
  void add(Reg sum, Reg value) {
    if (metric == Metric.SQUARED_L2) {
      simd.op(Op.VSUBPS, simd.scratch, factor, value);
      simd.op(Op.VFMADD231PS, sum, simd.scratch, simd.scratch);
    } else {
      simd.op(Op.VFMADD231PS, sum, factor, value);
    }
  }
}
