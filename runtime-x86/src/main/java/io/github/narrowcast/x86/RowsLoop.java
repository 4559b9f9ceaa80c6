package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.PITCH;
import static io.github.narrowcast.tile.RowProducts.PLANE;
import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/** Writes a {@link BatchLoop} that reads rows a whole register at a time, and then their tails. */
abstract class RowsLoop extends BatchLoop {
  final RowTail tail;

  /** The bytes of a row that fill whole registers. */
  private final Reg whole;

  RowsLoop(Simd simd, int vectors) {
    super(simd, vectors);
    tail = RowTail.of(simd, list.bytes, list.end());
    whole = asm.number(3);
    asm.and(whole, -simd.target.vectorBytes());
  }

  /** Adds the register's worth of each row at the offset to its sums. */
  abstract void step(Reg[] rows, boolean inTail);

  /** Adds what follows the whole registers of each row, which is not nothing. */
  void rest(Reg[] rows) {
    tail.seek(rows, offset);
    step(rows, /* inTail= */ true);
  }

  @Override
  final void sweep(Reg[] rows, Reg[] ahead) {
    asm.move(offset, 0);
    boolean near = simd.target.fetchesNear() || (vectors > 2 && !simd.target.isWide());
    if (near && ahead.length > 0) {
      fetchNear(rows, ahead);
    }
    int noWholeVector = asm.skipIf(whole, Condition.EQUAL, 0);
    int loop = asm.loop();
    list.fetch(ahead, offset, 1);
    step(rows, /* inTail= */ false);
    asm.add(offset, simd.target.vectorBytes());
    asm.repeatIf(loop, offset, Condition.BELOW, whole);
    asm.land(noWholeVector);
    int noTail = asm.skipIf(offset, Condition.EQUAL, list.bytes);
    list.fetch(ahead, offset, 1);
    rest(rows);
    asm.land(noTail);
  }

  /**
   * Takes the start of long rows, fetching from their own ends, and then has the start of the next
   * batch fetched. Where hints fill the first-level cache, as every kind does on Zen 3, rows
   * further ahead would push the vectors out of it.
   */
  private void fetchNear(Reg[] rows, Reg[] ahead) {
    int distance = simd.target.fetchesNear() ? 1536 : 1024;
    int isShort = asm.skipIf(whole, Condition.BELOW, distance + 2 * Simd.LINE);
    int loop = asm.loop();
    for (Reg row : rows) {
      asm.prefetch(row.at(offset, 1).plus(distance));
    }
    for (int done = 0; done < Simd.LINE; done += simd.target.vectorBytes()) {
      step(rows, /* inTail= */ false);
      asm.add(offset, simd.target.vectorBytes());
    }
    asm.address(RAX, offset.at(distance));
    asm.repeatIf(loop, RAX, Condition.BELOW, whole);
    for (int r = 0; r < rows.length; r++) {
      asm.move(ahead[r], list.address(asm.number(2), rows.length + r));
      asm.subtract(ahead[r], offset);
    }
    asm.land(isShort);
  }

  final void load(Reg to, Reg row, boolean inTail) {
    if (inTail) {
      tail.load(to, row.at(offset, 1));
    } else {
      simd.op(Op.LOAD, to, row.at(offset, 1));
    }
  }

  /** A quarter of a register's worth of a row. */
  final Mem quarter(Reg row, int quarter) {
    return row.at(offset, 1).plus(quarter * simd.target.vectorWords());
  }

  /** Returns half a register's worth of a row: where it lies, or for a tail in {@code spare}. */
  final Operand half(Reg spare, Reg row, int half, boolean inTail) {
    if (!inTail) {
      return quarter(row, 2 * half);
    }
    load(spare, row, /* inTail= */ true);
    if (half == 1) {
      simd.swapHalves(spare, spare);
    }
    return simd.lowHalf(spare);
  }

  /** The part of a vector's plane at the offset, if it has {@code scale} bytes for each stored. */
  final Mem x(int vector, int plane, int scale) {
    return like(x, vector, plane, scale);
  }

  /** Likewise for vectors that start elsewhere. */
  final Mem like(Reg first, int vector, int plane, int scale) {
    return first.at(offset, scale).plus((vector * PITCH + plane * PLANE) * Float.BYTES);
  }
}
