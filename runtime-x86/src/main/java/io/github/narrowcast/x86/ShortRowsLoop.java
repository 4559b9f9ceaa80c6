package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.ColumnProducts.PADDING;
import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.tile.ColumnProducts;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Imm8;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import org.jspecify.annotations.Nullable;

/**
 * Writes the {@link ColumnProducts#transposed} products of bytes, at 512 bits. Half a register of
 * each of 32 stored rows is transposed at a time, so that a lane is a row and no lanes are added
 * up.
 */
final class ShortRowsLoop extends ColumnsLoop {
  private static final int WORDS = PADDING / Integer.BYTES;
  private static final int LANES = 2 * WORDS;

  /** The bytes by which fetching runs ahead. */
  private static final int AHEAD = 8192;

  private final RowLayout.Bytes layout;
  private final Multiplier multiplier;
  private final Operand signBits;
  private final Reg factor;
  private final Reg[] totals;

  /** By register of totals, and word of the rows. */
  private final Reg[][] words;

  private Reg spare;

  ShortRowsLoop(Simd simd, RowLayout.Bytes layout) {
    super(simd);
    this.layout = layout;
    multiplier = Multiplier.ofBytes(simd);
    signBits = simd.constant(0x80808080);
    factor = simd.vector();
    totals = simd.vectors(2);
    words = simd.vectors(totals.length, WORDS);
    spare = simd.vector();
  }

  void write() {
    Reg offset = asm.register();
    Reg ahead = asm.register();
    Mem bytes = asm.locals();
    asm.move(offset, depth);
    asm.and(offset, PADDING - 1);
    asm.store(bytes, offset);
    RowTail tail = RowTail.of(simd, bytes, bytes.plus(Long.BYTES));
    asm.and(depth, -PADDING);
    asm.move(column, 0);
    int across = asm.loop();
    // What follows is fetched as one stream, which is right if rows lie back to back.
    asm.address(ahead, start.at(AHEAD));
    asm.move(offset, 0);
    int noWholeStep = asm.skipIf(depth, Condition.EQUAL, 0);
    int along = asm.loop();
    step(offset, ahead, null);
    asm.add(offset, PADDING);
    asm.repeatIf(along, offset, Condition.BELOW, depth);
    asm.land(noWholeStep);
    int noTail = asm.skipIf(bytes, Condition.EQUAL, 0);
    step(offset, ahead, tail);
    asm.land(noTail);
    for (int r = 0; r < totals.length * LANES; r += 8) {
      asm.address(start, start.at(stride, 8));
    }
    asm.add(column, totals.length * LANES);
    asm.repeatIf(across, column, Condition.BELOW, columns);
  }

  private void step(Reg offset, Reg ahead, @Nullable RowTail tail) {
    simd.prefetchFar(ahead.at(0), totals.length * LANES * PADDING);
    asm.add(ahead, totals.length * LANES * PADDING);
    asm.address(RAX, start.at(offset, 1));
    for (Reg[] group : words) {
      for (int row = 0; row < LANES; row += 2) {
        read(group, row, RAX.at(0), tail);
        read(group, row + 1, RAX.at(stride, 1), tail);
        asm.address(RAX, RAX.at(stride, 2));
      }
      for (int i = 0; layout.lift() != 0 && i < WORDS; i++) {
        simd.op(Op.VPXOR, group[i], group[i], signBits);
      }
      spare = simd.transpose(group, spare);
    }
    eachVector(x.at(offset, 1), this::multiply);
  }

  /** Each row shares a register with the fourth after it, which leaves the lanes in order. */
  private void read(Reg[] group, int row, Mem from, @Nullable RowTail tail) {
    Reg to = group[row / 8 * 4 + row % 4];
    boolean upper = row % 8 >= 4;
    if (tail != null) {
      tail.load(upper ? spare : to, from);
    }
    if (upper) {
      simd.op(Op.INSERT_256, to, to, tail == null ? from : simd.low256(spare), new Imm8(1));
    } else if (tail == null) {
      simd.op(Op.LOAD_256, simd.low256(to), from);
    }
  }

  private void multiply(Mem terms, Mem sums) {
    for (int g = 0; g < totals.length; g++) {
      simd.op(Op.LOAD, totals[g], sums.plus(g * simd.target.vectorBytes()));
    }
    for (int i = 0; i < WORDS; i++) {
      simd.op(Op.BROADCAST_32, factor, terms.plus(i * Integer.BYTES));
      for (int g = 0; g < totals.length; g++) {
        multiplier.accumulate(
            totals[g], new Reg[] {factor}, new Reg[] {words[g][i]}, layout.unsignedX());
      }
    }
    for (int g = 0; g < totals.length; g++) {
      simd.op(Op.STORE, sums.plus(g * simd.target.vectorBytes()), totals[g]);
    }
  }
}
