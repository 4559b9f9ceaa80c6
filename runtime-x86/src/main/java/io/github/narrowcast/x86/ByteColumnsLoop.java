package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;

/**
 * Writes the column products of bytes. Each four rows are interleaved into words, as a panel would
 * have them.
 */
final class ByteColumnsLoop extends SweepLoop {
  private static final int FOUR = 4;

  private final RowLayout.Bytes layout;
  private final Multiplier multiplier;
  private final Operand signBits;
  private final Reg order;
  private final Reg sum;

  /** By group of four rows, and quarter of the columns. */
  private final Reg[][][] words;

  /** By group. */
  private final Reg[][] factors;

  ByteColumnsLoop(Simd simd, RowLayout.Bytes layout, int mostRows) {
    super(simd);
    this.layout = layout;
    multiplier = Multiplier.ofBytes(simd);
    signBits = simd.constant(0x80808080);
    // Unpacking works within 128 bits, so each of those first gets a word from every quarter.
    int[] sources = new int[simd.target.vectorWords()];
    Arrays.setAll(sources, word -> word % FOUR * (sources.length / FOUR) + word / FOUR);
    order = simd.inRegister(sources);
    sum = simd.vector();
    int groups = Integer.highestOneBit(simd.spare() / ((FOUR + 1) * multiplier.parts()));
    groups = Math.min(groups, mostRows / FOUR);
    words = new Reg[groups][][];
    Arrays.setAll(words, _ -> simd.vectors(FOUR, multiplier.parts()));
    factors = simd.vectors(groups, multiplier.parts());
  }

  void write() {
    write(FOUR * words.length, simd.target.vectorBytes(), Byte.BYTES, Byte.BYTES);
  }

  @Override
  void load() {
    for (Reg[][] group : words) {
      interleave(group);
    }
  }

  /** Reads four rows from RAX on, and leaves each column's four bytes in a word. */
  private void interleave(Reg[][] group) {
    for (Reg[] row : group) {

      simd.op(Op.VPERMPS, row[0], order, RAX.at(0));
      if (layout.lift() != 0) {
        simd.op(Op.VPXOR, row[0], row[0], signBits);
      }
      nextRow(1);
    }
    Reg a = group[0][0];
    Reg b = group[1][0];
    Reg c = group[2][0];
    Reg d = group[3][0];
    simd.op(Op.VPUNPCKHBW, sum, a, b);
    simd.op(Op.VPUNPCKLBW, b, a, b);
    simd.op(Op.VPUNPCKLBW, simd.scratch, c, d);
    simd.op(Op.VPUNPCKHBW, d, c, d);
    simd.op(Op.VPUNPCKLWD, a, b, simd.scratch);
    simd.op(Op.VPUNPCKHWD, b, b, simd.scratch);
    simd.op(Op.VPUNPCKLWD, c, sum, d);
    simd.op(Op.VPUNPCKHWD, d, sum, d);
    for (Reg[] quarter : group) {
      multiplier.prepare(quarter, !layout.unsignedX());
    }
  }

  @Override
  void multiply(Mem terms, Mem sums) {
    for (int g = 0; g < factors.length; g++) {
      simd.op(Op.BROADCAST_32, factors[g][0], terms.plus(g * FOUR));
      multiplier.prepare(factors[g], layout.unsignedX());
    }
    for (int quarter = 0; quarter < FOUR; quarter++) {
      Mem place = sums.plus(quarter * simd.target.vectorBytes());
      simd.op(Op.LOAD, sum, place);
      for (int g = 0; g < factors.length; g++) {
        multiplier.accumulate(sum, factors[g], words[g][quarter], layout.unsignedX());
      }
      simd.op(Op.STORE, place, sum);
    }
  }
}
