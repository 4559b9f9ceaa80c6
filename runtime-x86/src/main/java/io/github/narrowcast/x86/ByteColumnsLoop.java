package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.tile.ColumnProducts;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Imm8;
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
  private final Reg sum;

  /**
   * Unpacking works within 128 bits. At 512 bits, this gives each of those a word from every
   * quarter first. At 256 it is cheaper to keep the sums out of order until the end.
   */
  private final @Nullable Reg order;

  /** Whether there is one vector, whose nibbles then stay in registers for a whole sweep. */
  private final boolean holdsX;

  /** The sum of one nibble's products, if x is split. */
  private final @Nullable Reg shorts;

  /** By group of four rows, and quarter of the columns. */
  private final Reg[][] words;

  /** By nibble, if x is split, and by group. */
  private final Reg[][] factors;

  ByteColumnsLoop(Simd simd, RowLayout.Bytes layout, boolean single) {
    super(simd);
    this.layout = layout;
    multiplier = Multiplier.ofFewSmallBytes(simd);
    signBits = simd.constant(0x80808080);
    int[] sources = new int[simd.target.vectorWords()];
    Arrays.setAll(sources, word -> word % FOUR * (sources.length / FOUR) + word / FOUR);
    order = simd.target.isWide() ? simd.inRegister(sources) : null;
    sum = simd.vector();
    shorts = multiplier.sumsShorts() ? simd.vector() : null;
    holdsX = single && shorts != null;
    int mostRows = single ? 8 : ColumnProducts.ROW_GRANULE;
    int parts = shorts == null ? 1 : 2;
    int groups = Math.min(Integer.highestOneBit(simd.spare() / (FOUR + parts)), mostRows / FOUR);
    words = simd.vectors(groups, FOUR);
    factors = simd.vectors(parts, groups);
  }

  void write() {
    swapSums();
    write(FOUR * words.length, simd.target.vectorBytes(), Byte.BYTES, Byte.BYTES);
    swapSums();
  }

  /** At 256 bits, takes the sums to the order that unpacking gives the columns, or back. */
  private void swapSums() {
    if (order != null) {
      return;
    }
    int bytes = simd.target.vectorBytes();
    asm.move(column, 0);
    int loop = asm.loop();
    eachVector(
        x.at(0),
        0,
        (_, sums) -> {
          for (int i = 0; i < 2; i++) {
            Mem first = sums.plus(i * bytes);
            Mem second = first.plus(2 * bytes);
            simd.op(Op.LOAD, sum, first);
            simd.op(Op.SHUFFLE_128, simd.scratch, sum, second, new Imm8(0x20));
            simd.op(Op.SHUFFLE_128, sum, sum, second, new Imm8(0x31));
            simd.op(Op.STORE, first, simd.scratch);
            simd.op(Op.STORE, second, sum);
          }
        });
    asm.add(column, bytes);
    asm.repeatIf(loop, column, Condition.BELOW, columns);
  }

  @Override
  void startSweep() {
    if (holdsX) {
      loadFactors(x.at(0));
    }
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
      if (order != null) {
        simd.op(Op.VPERMPS, row, order, row);
      }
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

  private void loadFactors(Mem terms) {
    for (int g = 0; g < words.length; g++) {
      simd.op(Op.BROADCAST_32, factors[0][g], terms.plus(g * FOUR));
      if (shorts != null) {
        split(factors[0][g], factors[1][g], layout);
      }
    }
  }

  @Override
  void multiply(Mem terms, Mem sums) {
    if (!holdsX) {
      loadFactors(terms);
    }
    for (int quarter = 0; quarter < FOUR; quarter++) {
      int register = order != null ? quarter : quarter % 2 * 2 + quarter / 2;
      Mem place = sums.plus(register * simd.target.vectorBytes());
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
      multiplier.addTerm(shorts == null ? sum : shorts, unsigned, signed, shorts == null || g > 0);
    }
    if (shorts != null) {
      widen(shorts, part);
      simd.op(Op.VPADDD, sum, sum, shorts);
    }
  }
}
