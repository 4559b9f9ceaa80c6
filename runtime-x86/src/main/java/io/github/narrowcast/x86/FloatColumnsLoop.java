package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.DType;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/** Writes the column products of F32, BF16 and F16 rows, which are widened to f32 in order. */
final class FloatColumnsLoop extends SweepLoop {
  private final DType dtype;
  private final int unit;
  private final Reg[] totals;

  /** By row. */
  private final Reg[][] values;

  FloatColumnsLoop(Simd simd, DType dtype) {
    super(simd);
    this.dtype = dtype;
    unit = dtype.bits() / Byte.SIZE;
    totals = simd.vectors(2);
    values = simd.vectors(simd.target.isWide() ? 8 : 4, totals.length);
  }

  void write() {
    write(values.length, totals.length * simd.target.vectorWords(), unit, Float.BYTES);
  }

  @Override
  void load() {
    int bytes = simd.target.vectorWords() * unit;
    for (Reg[] row : values) {
      for (int i = 0; i < row.length; i++) {
        Op widen = dtype == DType.F32 ? Op.LOAD : dtype == DType.F16 ? Op.VCVTPH2PS : Op.VPMOVZXWD;
        simd.op(widen, row[i], RAX.at(i * bytes));
        if (dtype == DType.BF16) {
          simd.shift(Op.VPSLLD, row[i], row[i], 16);
        }
      }
      nextRow(row.length * bytes);
    }
  }

  @Override
  void multiply(Mem terms, Mem sums) {
    for (int i = 0; i < totals.length; i++) {
      simd.op(Op.LOAD, totals[i], sums.plus(i * simd.target.vectorBytes()));
    }
    for (int r = 0; r < values.length; r++) {
      simd.op(Op.BROADCAST_32, simd.scratch, terms.plus(r * Float.BYTES));
      for (int i = 0; i < totals.length; i++) {
        simd.op(Op.VFMADD231PS, totals[i], simd.scratch, values[r][i]);
      }
    }
    for (int i = 0; i < totals.length; i++) {
      simd.op(Op.STORE, sums.plus(i * simd.target.vectorBytes()), totals[i]);
    }
  }
}
