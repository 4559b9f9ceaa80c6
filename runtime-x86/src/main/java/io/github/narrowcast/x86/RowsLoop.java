package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.MAX_ROWS;
import static io.github.narrowcast.tile.RowProducts.PITCH;
import static io.github.narrowcast.tile.RowProducts.PLANE;

import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Imm8;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes a {@link RowRoutine} that reads rows a whole register at a time. The rows of a batch share
 * each load of x, and the vectors share each decoding of a row.
 */
abstract class RowsLoop {
  final Simd simd;
  final Assembler asm;
  final int vectors;
  final RowList list;
  final RowTail tail;

  /** The first vector. */
  final Reg x;

  /** The bytes of each row that are done. */
  final Reg offset;

  private final Reg results;

  /** The number of the batch's first row, and of the others if they are not its neighbours. */
  private Reg[] numbers = {};

  RowsLoop(Simd simd, int vectors) {
    this.simd = simd;
    this.asm = simd.asm;
    this.vectors = vectors;
    list = new RowList(asm);
    tail = RowTail.of(simd, list.bytes, list.end());
    x = asm.number(0);
    offset = asm.number(4);
    results = asm.number(5);
  }

  /** The most rows in a batch if each takes so many of the registers that are left. */
  final int batch(int registers) {
    return simd.spare() >= 4 * registers ? 4 : 2;
  }

  /** Adds the register's worth of each row at the offset to its sums. */
  abstract void step(Reg[] rows, boolean inTail);

  /** Adds up the lanes of the batch's sums, and stores them with {@link #store}. */
  abstract void finish();

  /** Runs before the first batch, when number 1 is free to use. */
  void start() {}

  /**
   * Writes the routine.
   *
   * @param sums by result and row
   * @param streams whether the rows lie back to back. A batch then takes rows that are far apart,
   *     and the processor fetches those streams by itself, faster than with hints.
   */
  final void write(Reg[][] sums, boolean streams) {
    int batch = sums[0].length;
    list.list(batch);
    Reg row = asm.number(2);
    Reg whole = asm.number(3);

    asm.add(x, asm.pointer(0));
    asm.and(whole, -simd.target.vectorBytes());
    asm.move(results, asm.pointer(2));
    asm.move(row, 0);
    start();
    numbers = streams ? list.apart(row, batch) : new Reg[] {row};

    int batches = asm.loop();
    Reg[] current = streams ? list.current(numbers) : list.current(row, batch);
    Reg[] ahead = streams ? new Reg[0] : list.ahead(row, batch);
    for (Reg[] result : sums) {
      for (Reg sum : result) {
        simd.zero(sum);
      }
    }
    asm.move(offset, 0);
    int noWholeVector = asm.skipIf(whole, Condition.EQUAL, 0);
    int loop = asm.loop();
    fetch(ahead);
    step(current, /* inTail= */ false);
    asm.add(offset, simd.target.vectorBytes());
    asm.repeatIf(loop, offset, Condition.BELOW, whole);
    asm.land(noWholeVector);

    int noTail = asm.skipIf(offset, Condition.EQUAL, list.bytes);
    tail.seek(current, offset);
    fetch(ahead);
    step(current, /* inTail= */ true);
    asm.land(noTail);
    finish();
    for (int r = 1; r < numbers.length; r++) {
      asm.add(numbers[r], 1);
    }
    list.repeat(batches, row, streams ? 1 : batch);
  }

  private void fetch(Reg[] rows) {
    for (Reg row : rows) {
      asm.prefetchFar(row.at(offset, 1));
    }
  }

  /** Takes a register for each row to keep its load in, if there are so many and it pays. */
  final Reg[] keepers(int batch, boolean readTwice) {
    return simd.vectors(readTwice && simd.spare() >= batch ? batch : 0);
  }

  final void load(Reg to, Reg row, boolean inTail) {
    if (inTail) {
      tail.load(to, row.at(offset, 1));
    } else {
      simd.op(Op.LOAD, to, row.at(offset, 1));
    }
  }

  /** The part of a vector's plane at the offset, if it has {@code scale} bytes for each stored. */
  final Mem x(int vector, int plane, int scale) {
    return x.at(offset, scale).plus((vector * PITCH + plane * PLANE) * Float.BYTES);
  }

  /** Where the sums of a vector go. */
  static int place(int vector) {
    return vector * MAX_ROWS;
  }

  /** Stores what {@link Simd#addUp} left of a batch's sums. */
  final void store(int place, Reg[] sums) {
    Mem first = results.at(place * Float.BYTES);
    Reg totals = simd.low(sums[0]);
    if (numbers.length == 1) {
      simd.op(
          sums.length == 4 ? Op.STORE_128 : Op.STORE_64,
          first.plus(numbers[0], Float.BYTES),
          totals);
      return;
    }
    for (int r = 0; r < numbers.length; r++) {
      simd.op(Op.VEXTRACTPS, first.plus(numbers[r], Float.BYTES), totals, new Imm8(r));
    }
  }
}
