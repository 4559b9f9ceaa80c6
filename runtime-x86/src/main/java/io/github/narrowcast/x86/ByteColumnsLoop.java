package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes the column products of bytes. Each four rows are interleaved into words, as a panel would
 * have them.
 *
 * <p>Without VNNI, x is split into nibbles, whose products {@code vpmaddubsw} cannot saturate. That
 * leaves the weights as bytes, where widening them would take longer than one vector's products.
 */
final class ByteColumnsLoop extends SweepLoop {
  private static final int FOUR = 4;

  private final RowLayout.Bytes layout;
  private final Multiplier multiplier;
  private final Operand signBits;
  private final Reg order;
  private final Reg sum;

  /** The sum of one nibble's products, if x is split. */
  private final @Nullable Reg shorts;

  /** By group of four rows, and quarter of the columns. */
  private final Reg[][] words;

  /** By nibble, if x is split, and by group. */
  private final Reg[][] factors;

  ByteColumnsLoop(Simd simd, RowLayout.Bytes layout, int mostRows) {
    super(simd);
    this.layout = layout;
    multiplier = Multiplier.ofFewSmallBytes(simd);
    signBits = simd.constant(0x80808080);
    // Unpacking works within 128 bits, so each of those first gets a word from every quarter.
    int[] sources = new int[simd.target.vectorWords()];
    Arrays.setAll(sources, word -> word % FOUR * (sources.length / FOUR) + word / FOUR);
    order = simd.inRegister(sources);
    sum = simd.vector();
    shorts = multiplier.sumsShorts() ? simd.vector() : null;
    int parts = shorts == null ? 1 : 2;
    int groups = Math.min(Integer.highestOneBit(simd.spare() / (FOUR + parts)), mostRows / FOUR);
    words = simd.vectors(groups, FOUR);
    factors = simd.vectors(parts, groups);
  }

  void write() {
    write(FOUR * words.length, simd.target.vectorBytes(), Byte.BYTES, Byte.BYTES);
  }

  @Override
  void load() {
    for (Reg[] group : words) {
      interleave(group);
    }
  }

  /** Reads four rows from RAX on, and leaves each column's four bytes in a word. */
  private void interleave(Reg[] group) {
    for (Reg row : group) {
      simd.op(Op.LOAD, row, RAX.at(0));
      simd.op(Op.VPERMPS, row, order, row);
      if (layout.lift() != 0) {
        simd.op(Op.VPXOR, row, row, signBits);
      }
      nextRow(1);
    }
    Reg a = group[0];
    Reg b = group[1];
    Reg c = group[2];
    Reg d = group[3];
    simd.op(Op.VPUNPCKHBW, sum, a, b);
    simd.op(Op.VPUNPCKLBW, b, a, b);
    simd.op(Op.VPUNPCKLBW, simd.scratch, c, d);
    simd.op(Op.VPUNPCKHBW, d, c, d);
    simd.op(Op.VPUNPCKLWD, a, b, simd.scratch);
    simd.op(Op.VPUNPCKHWD, b, b, simd.scratch);
    simd.op(Op.VPUNPCKLWD, c, sum, d);
    simd.op(Op.VPUNPCKHWD, d, sum, d);
  }

  @Override
  void multiply(Mem terms, Mem sums) {
    for (int g = 0; g < words.length; g++) {
      simd.op(Op.BROADCAST_32, factors[0][g], terms.plus(g * FOUR));
      if (shorts != null) {
        split(factors[0][g], factors[1][g], layout);
      }
    }
    for (int quarter = 0; quarter < FOUR; quarter++) {
      Mem place = sums.plus(quarter * simd.target.vectorBytes());
      simd.op(Op.LOAD, sum, place);
      for (int part = 0; part < factors.length; part++) {
        add(part, quarter);
      }
      simd.op(Op.STORE, place, sum);
    }
  }

  private void add(int part, int quarter) {
    for (int g = 0; g < words.length; g++) {
      Reg unsigned = layout.unsignedX() ? factors[part][g] : words[g][quarter];
      Reg signed = layout.unsignedX() ? words[g][quarter] : factors[part][g];
      if (shorts != null && g == 0) {
        multiplier.start(shorts, unsigned, signed);
      } else {
        multiplier.accumulate(shorts == null ? sum : shorts, unsigned, signed);
      }
    }
    if (shorts != null) {
      widen(shorts, part);
      simd.op(Op.VPADDD, sum, sum, shorts);
    }
  }
}
