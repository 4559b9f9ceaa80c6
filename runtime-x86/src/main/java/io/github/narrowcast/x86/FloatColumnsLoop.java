package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.ColumnProducts.SCALES_BEFORE;
import static io.github.narrowcast.tile.ColumnProducts.ZEROS_BEFORE;
import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.DType;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import org.jspecify.annotations.Nullable;

/** Writes the column products of rows that are widened to f32, in order. */
final class FloatColumnsLoop extends SweepLoop {
  /** The registers of sums that are taken at a time. */
  static final int PARTS = 2;

  private final DType dtype;
  private final int unit;
  private final boolean scales;
  private final @Nullable ShiftedHalves halves;
  private final Reg[] totals;

  /** By row. */
  private final Reg[][] values;

  FloatColumnsLoop(Simd simd, DType dtype, boolean scales) {
    super(simd);
    this.dtype = dtype;
    unit = dtype.bits() / Byte.SIZE;
    this.scales = scales;
    halves = ShiftedHalves.serves(dtype) ? new ShiftedHalves(simd, dtype) : null;
    totals = simd.vectors(PARTS);
    values = simd.vectors(simd.target.isWide() ? 8 : 4, totals.length);
  }

  void write() {
    write(values.length, totals.length * simd.target.vectorWords(), unit, Float.BYTES, this::step);
  }

  private void step() {
    for (int r = 0; r < values.length; r++) {
      Reg[] row = values[r];
      if (halves == null) {
        nextFloats(row, dtype);
      } else {
        halves.widen(row, RAX.at(0));
        nextRow(1);
      }
      if (scales && dtype.isInteger()) {
        simd.withWord(Op.VSUBPS, row, row, x.at((r - ZEROS_BEFORE) * Float.BYTES));
      }
      if (scales) {
        simd.withWord(Op.VMULPS, row, row, x.at((r - SCALES_BEFORE) * Float.BYTES));
      }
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
