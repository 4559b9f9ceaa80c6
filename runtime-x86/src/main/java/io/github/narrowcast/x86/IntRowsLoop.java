package io.github.narrowcast.x86;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.x86.Operand.Reg;

/** Writes the row products of a {@link RowLayout.Ints}. */
final class IntRowsLoop extends RowsLoop {
  static final int MAX_VECTORS = 6;

  private final Op multiply;
  private final Reg factor;

  /** By row. */
  private final Reg[] values;

  /** By vector and row. */
  private final Reg[][] sums;

  IntRowsLoop(Simd simd, RowLayout.Ints layout, int vectors) {
    super(simd, vectors);
    multiply = layout.storage() == DType.I16 ? Op.VPMADDWD : Op.VPMULLD;
    factor = simd.vector();
    values = simd.vectors(batch(vectors + 1));
    sums = simd.vectors(vectors, values.length);
  }

  void write(boolean streams) {
    write(sums, streams);
  }

  @Override
  void step(Reg[] rows, boolean inTail) {
    for (int r = 0; r < rows.length; r++) {
      load(values[r], rows[r], inTail);
      if (inTail) {
        tail.trim(values[r]);
      }
    }
    for (int v = 0; v < vectors; v++) {
      simd.op(Op.LOAD, factor, x(v, 0, 1));
      for (int r = 0; r < rows.length; r++) {
        simd.op(multiply, simd.scratch, factor, values[r]);
        simd.op(Op.VPADDD, sums[v][r], sums[v][r], simd.scratch);
      }
    }
  }

  @Override
  void finish() {
    storeEach(Op.VPADDD, sums);
  }
}
