package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes the column products of a {@link RowLayout.Ints} of up to 16 bits, at 256 bits. Each two
 * rows become pairs of shorts.
 */
final class IntColumnsLoop extends SweepLoop {
  /** The columns that are taken at a time: one register of shorts, and two of sums. */
  static final int STEP = 16;

  private final DType dtype;
  private final boolean distances;
  private final Multiplier multiplier;
  private final Reg factor;
  private final Reg[] totals;

  /** By pair of rows, and register of sums. */
  private final Reg[][] words;

  IntColumnsLoop(Simd simd, RowLayout.Ints layout) {
    super(simd);
    dtype = layout.storage();
    distances = layout.distances();
    multiplier = Multiplier.ofShorts(simd);
    factor = simd.vector();
    totals = simd.vectors(2);
    words = simd.vectors(4, totals.length);
  }

  void write() {
    swapSums(totals.length, factor);
    write(2 * words.length, STEP, dtype.bits(), Short.BYTES, this::step);
    swapSums(totals.length, factor);
  }

  private void step() {
    for (Reg[] pair : words) {
      nextShorts(pair[1]);
      nextShorts(factor);
      simd.op(Op.VPUNPCKLWD, pair[0], pair[1], factor);
      simd.op(Op.VPUNPCKHWD, pair[1], pair[1], factor);
    }
    eachVector(x.at(0), this::multiply);
  }

  private void nextShorts(Reg to) {
    if (dtype.bits() == 4) {
      // The product has each nibble of a byte at the top of a short.
      simd.op(Op.VPMOVZXBD, to, RAX.at(0));
      simd.op(Op.VPMULLD, to, to, simd.inMemory((1 << 24) | (1 << 12)));
      simd.shift(dtype.isSigned() ? Op.VPSRAW : Op.VPSRLW, to, to, 12);
    } else {
      simd.op(Op.toShorts(dtype), to, RAX.at(0));
    }
    nextRow(1);
  }

  private void multiply(Mem terms, Mem sums) {
    loadSums(totals, sums);
    for (int pair = 0; pair < words.length; pair++) {
      simd.op(Op.BROADCAST_32, factor, terms.plus(pair * Integer.BYTES));
      if (distances) {
        addDistances(words[pair]);
      } else {
        multiplier.accumulateEach(totals, factor, words[pair]);
      }
    }
    storeSums(totals, sums);
  }

  private void addDistances(Reg[] pairs) {
    for (int i = 0; i < totals.length; i++) {
      simd.op(Op.VPSUBW, simd.scratch, factor, pairs[i]);
      multiplier.accumulate(totals[i], simd.scratch, simd.scratch);
    }
  }
}
