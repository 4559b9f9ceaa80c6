package io.github.narrowcast.x86;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.Word;
import io.github.narrowcast.x86.Operand.Reg;

/** Writes the row products of a {@link RowLayout.Ints}. */
final class IntRowsLoop extends RowsLoop {
  static final int MAX_VECTORS = 6;

  private final DType dtype;
  private final Multiplier multiplier;
  private final Reg factor;

  /** By row. */
  private final Reg[] values;

  /** By vector and row. */
  private final Reg[][] sums;

  IntRowsLoop(Simd simd, RowLayout.Ints layout, int vectors) {
    super(simd, vectors);
    dtype = layout.storage();
    multiplier = dtype == DType.I32 ? Multiplier.of(simd, Word.INTS) : Multiplier.ofShorts(simd);
    factor = simd.vector();
    values = simd.vectors(batch(vectors + 1));
    sums = simd.vectors(vectors, values.length);
  }

  void write(boolean streams) {
    write(sums, streams);
  }

  @Override
  void step(Reg[] rows, boolean inTail) {
    int halves = dtype.bits() == Byte.SIZE ? 2 : 1;
    for (int half = 0; half < halves; half++) {
      for (int r = 0; r < rows.length; r++) {
        if (halves == 1) {
          load(values[r], rows[r], inTail);
        } else {
          simd.op(Op.toShorts(dtype), values[r], half(values[r], rows[r], half, inTail));
        }
      }
      for (int v = 0; v < vectors; v++) {
        simd.op(Op.LOAD, factor, x(v, 0, halves).plus(half * simd.target.vectorBytes()));
        multiplier.accumulateEach(sums[v], factor, values);
      }
    }
  }

  @Override
  void finish() {
    storeEach(Op.VPADDD, sums);
  }
}
