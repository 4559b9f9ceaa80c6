package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.ColumnProducts.SCALES_BEFORE;
import static io.github.narrowcast.tile.ColumnProducts.ZEROS_BEFORE;
import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import org.jspecify.annotations.Nullable;

/** Writes the column products of rows that are widened to f32, in order. */
final class FloatColumnsLoop extends SweepLoop {
  /** The registers of sums that are taken at a time. */
  static final int PARTS = 2;

  /** What has a scale, and with integers a zero point, of its own. */
  enum Scales {
    NONE,
    BY_ROW,
    BY_COLUMN
  }

  private final DType dtype;
  private final Scales scales;
  private final FloatTerms adder;
  private final @Nullable ShiftedHalves halves;
  private final @Nullable SpreadNibbles nibbles;
  private final Reg[] totals;

  /** By row. */
  private final Reg[][] values;

  FloatColumnsLoop(Simd simd, RowLayout.Floats layout, Scales scales) {
    super(simd);
    dtype = layout.storage();
    adder = new FloatTerms(simd, layout.metric(), simd.vector());
    this.scales = scales;
    halves = ShiftedHalves.serves(dtype) ? new ShiftedHalves(simd, dtype) : null;
    nibbles = dtype.bits() == 4 ? new SpreadNibbles(simd, dtype) : null;
    totals = simd.vectors(PARTS);
    values = simd.vectors(simd.target.isWide() ? 8 : 4, totals.length);
  }

  void write() {
    write(values.length, PARTS * simd.target.vectorWords(), dtype.bits(), Float.BYTES, this::step);
  }

  private void step() {
    for (Reg[] row : values) {
      if (halves != null) {
        halves.widen(row, RAX.at(0));
        nextRow(1);
      } else if (nibbles != null) {
        nibbles.widen(row, RAX.at(0));
        nextRow(1);
      } else {
        nextFloats(row, dtype);
      }
    }
    if (scales != Scales.NONE && dtype.isInteger()) {
      apply(Op.VSUBPS, ZEROS_BEFORE, 2);
    }
    if (scales != Scales.NONE) {
      apply(Op.VMULPS, SCALES_BEFORE, 1);
    }
    eachVector(x.at(0), this::multiply);
  }

  /**
   * Combines the values with a side, which lies so many words before x or pitches before the sums.
   */
  private void apply(Op op, int words, int pitches) {
    if (scales == Scales.BY_ROW) {
      for (int r = 0; r < values.length; r++) {
        simd.withWord(op, values[r], values[r], x.at((r - words) * Float.BYTES));
      }
      return;
    }
    Mem side = beforeSums(pitches);
    for (int i = 0; i < PARTS; i++) {
      simd.op(Op.LOAD, totals[i], side.plus(i * simd.target.vectorBytes()));
      for (Reg[] row : values) {
        simd.op(op, row[i], row[i], totals[i]);
      }
    }
  }

  private void multiply(Mem terms, Mem sums) {
    loadSums(totals, sums);
    for (int r = 0; r < values.length; r++) {
      simd.op(Op.BROADCAST_32, adder.factor(), terms.plus(r * Float.BYTES));
      for (int i = 0; i < totals.length; i++) {
        adder.add(totals[i], values[r][i]);
      }
    }
    storeSums(totals, sums);
  }
}
