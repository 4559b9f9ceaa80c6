package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.tile.ColumnProducts;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;

/**
 * Writes the column products. A sweep takes as many rows as the registers hold across all columns:
 * each four are interleaved into words, as a panel would have them, and meet every vector.
 *
 * <p>The pointers are x, the sums and the memory. The numbers are the offset of x, the start and
 * stride of the rows, and the offset and pitch of the sums, all in bytes, and then {@link #counts}.
 */
final class ColumnsLoop {
  private static final int FOUR = 4;
  private static final int FIELD = 20;

  private final Simd simd;
  private final Assembler asm;
  private final RowLayout.Bytes layout;
  private final Multiplier multiplier;
  private final Operand signBits;
  private final Reg order;
  private final Reg sum;

  /** By group of four rows, and quarter of the columns. */
  private final Reg[][][] words;

  /** By group. */
  private final Reg[][] factors;

  private final Reg x;
  private final Reg firstRow;
  private final Reg stride;
  private final Reg sums;
  private final Reg pitch;
  private final Reg column;

  /** The bytes from a row to the one that takes its place in the next sweep. */
  private final Reg sweep;

  ColumnsLoop(Simd simd, RowLayout.Bytes layout, int mostRows) {
    this.simd = simd;
    this.asm = simd.asm;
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
    x = asm.number(0);
    firstRow = asm.number(1);
    stride = asm.number(2);
    sums = asm.number(3);
    pitch = asm.number(4);
    column = asm.register();
    sweep = asm.register();
  }

  /** Three counts in one number, as there are only six. */
  static long counts(int columns, int depth, int vectors) {
    return ((long) vectors << FIELD | depth) << FIELD | columns;
  }

  void write() {
    Reg vectors = asm.number(5);
    Reg columns = asm.takeField(vectors, FIELD);
    Reg depth = asm.takeField(vectors, FIELD);
    int rows = FOUR * words.length;
    asm.add(x, asm.pointer(0));
    asm.add(sums, asm.pointer(1));
    asm.add(firstRow, asm.pointer(2));
    asm.move(sweep, 0);
    for (int r = 0; r < rows; r++) {
      asm.add(sweep, stride);
    }

    int sweeps = asm.loop();
    asm.move(column, 0);
    int across = asm.loop();
    asm.address(RAX, firstRow.at(column, 1));
    for (Reg[][] group : words) {
      interleave(group);
    }
    multiply(vectors);
    asm.add(column, simd.target.vectorBytes());
    asm.repeatIf(across, column, Condition.BELOW, columns);
    asm.add(firstRow, sweep);
    asm.add(x, rows);
    asm.add(depth, -rows);
    asm.repeatIf(sweeps, depth, Condition.NOT_BELOW, rows);
  }

  /** Reads four rows from RAX on, and leaves each column's four bytes in a word. */
  private void interleave(Reg[][] group) {
    for (Reg[] row : group) {
      asm.prefetchFar(RAX.at(sweep, 1));
      simd.op(Op.VPERMPS, row[0], order, RAX.at(0));
      if (layout.lift() != 0) {
        simd.op(Op.VPXOR, row[0], row[0], signBits);
      }
      asm.add(RAX, stride);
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

  private void multiply(Reg vectors) {
    Reg left = asm.register();
    Reg xAt = asm.register();
    asm.move(left, vectors);
    asm.move(xAt, x);
    asm.address(RAX, sums.at(column, Float.BYTES));
    int loop = asm.loop();
    for (int g = 0; g < factors.length; g++) {
      simd.op(Op.BROADCAST_32, factors[g][0], xAt.at(g * FOUR));
      multiplier.prepare(factors[g], layout.unsignedX());
    }
    for (int quarter = 0; quarter < FOUR; quarter++) {
      Mem place = RAX.at(quarter * simd.target.vectorBytes());
      simd.op(Op.LOAD, sum, place);
      for (int g = 0; g < factors.length; g++) {
        multiplier.accumulate(sum, factors[g], words[g][quarter], layout.unsignedX());
      }
      simd.op(Op.STORE, place, sum);
    }
    asm.add(RAX, pitch);
    asm.add(xAt, ColumnProducts.PITCH * Float.BYTES);
    asm.add(left, -1);
    asm.repeatIf(loop, left, Condition.NOT_BELOW, 1);
  }
}
