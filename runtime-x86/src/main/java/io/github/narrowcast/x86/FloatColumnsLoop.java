package io.github.narrowcast.x86;

import io.github.narrowcast.DType;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/** Writes the column products of F32, BF16 and F16 rows, which are widened to f32 in order. */
final class FloatColumnsLoop extends SweepLoop {
  /** The registers of sums that are taken at a time. */
  static final int PARTS = 2;

  private final DType dtype;
  private final int unit;
  private final Reg[] totals;

  /** By row. */
  private final Reg[][] values;

  FloatColumnsLoop(Simd simd, DType dtype) {
    super(simd);
    this.dtype = dtype;
    unit = dtype.bits() / Byte.SIZE;
    totals = simd.vectors(PARTS);
    values = simd.vectors(simd.target.isWide() ? 8 : 4, totals.length);
  }

  void write() {
    write(values.length, totals.length * simd.target.vectorWords(), unit, Float.BYTES, this::step);
  }

  private void step() {
    for (Reg[] row : values) {
      nextFloats(row, dtype);
    }
    eachVector(x.at(0), this::multiply);
  }

  private void multiply(Mem terms, Mem sums) {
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
