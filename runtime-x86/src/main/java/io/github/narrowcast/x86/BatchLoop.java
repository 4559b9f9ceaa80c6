package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.MAX_ROWS;

import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.x86.Operand.Imm8;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes a {@link RowRoutine} in which each row has registers of its own. The rows of a batch share
 * each load of x, and the vectors share each decoding of a row.
 */
abstract class BatchLoop {
  /** The most sums for each row that leave it two registers to be widened in. */
  static final int ROOMY = 5;

  final Simd simd;
  final Assembler asm;
  final int vectors;
  final RowList list;

  /** The first vector. */
  final Reg x;

  /** The bytes of each row that are done. */
  final Reg offset;

  private final Reg results;

  /** The number of the batch's first row, and of the others if they are not its neighbours. */
  private Reg[] numbers = {};

  BatchLoop(Simd simd, int vectors) {
    this.simd = simd;
    this.asm = simd.asm;
    this.vectors = vectors;
    list = new RowList(simd);
    x = asm.number(0);
    offset = asm.number(4);
    results = asm.number(5);
  }

  /** The most rows in a batch if each takes so many of the registers that are left. */
  final int batch(int registers) {
    return simd.spare() >= 4 * registers ? 4 : 2;
  }

  /** Runs before the first batch, when number 1 is free to use. */
  void start() {}

  /** Runs before the sums of a batch take their registers. */
  void prepare(Reg[] rows) {}

  /** Adds the rows to their sums, and fetches those that are ahead. */
  abstract void sweep(Reg[] rows, Reg[] ahead);

  /** Adds up the lanes of the batch's sums, and stores them with {@link #store}. */
  abstract void finish();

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
    asm.add(x, asm.pointer(0));
    asm.move(results, asm.pointer(2));
    asm.move(row, 0);
    start();
    numbers = streams ? list.apart(row, batch) : new Reg[] {row};
    int batches = asm.loop();
    Reg[] current = streams ? list.current(numbers) : list.current(row, batch);
    Reg[] ahead = streams ? new Reg[0] : list.ahead(row, batch);
    prepare(current);
    for (Reg[] result : sums) {
      for (Reg sum : result) {
        simd.zero(sum);
      }
    }
    sweep(current, ahead);
    finish();
    for (int r = 1; r < numbers.length; r++) {
      asm.add(numbers[r], 1);
    }
    list.repeat(batches, row, streams ? 1 : batch);
  }

  /** Where the sums of a vector go. */
  static int place(int vector) {
    return vector * MAX_ROWS;
  }

  /** Adds up and stores the sums of each vector, and then any sums of squares. */
  final void storeEach(Op add, Reg[][] sums) {
    for (int i = 0; i < sums.length; i++) {
      simd.addUp(add, sums[i]);
      store(i < vectors ? place(i) : RowProducts.SQUARES, sums[i]);
    }
  }

  final Mem result(int place) {
    return results.at(place * Float.BYTES);
  }

  /** Stores what {@link Simd#addUp} left of a batch's sums. */
  final void store(int place, Reg[] sums) {
    Mem first = result(place);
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
