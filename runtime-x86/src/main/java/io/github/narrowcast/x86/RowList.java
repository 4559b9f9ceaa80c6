package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.MAX_ROWS;
import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * Writes the walk over the stored rows of a {@link RowRoutine}. Rows go in batches, while a later
 * batch is fetched.
 */
final class RowList {
  /** How many rows ahead of the loads the fetching runs; long ones would overflow L1. */
  private static final int ROWS_AHEAD = 8;

  /** How many bytes ahead it runs at least, if rows lie back to back. */
  private static final int BYTES_AHEAD = 8192;

  private final Simd simd;
  private final Assembler asm;

  // The stack: three numbers, and the address of each row.
  final Mem bytes;
  private final Mem endOfRows;
  private final Mem lead;
  private final Mem addresses;

  RowList(Simd simd) {
    this.simd = simd;
    this.asm = simd.asm;
    bytes = asm.locals();
    endOfRows = bytes.plus(Long.BYTES);
    lead = endOfRows.plus(Long.BYTES);
    addresses = lead.plus(Long.BYTES);
    asm.store(bytes, asm.number(3));
  }

  /** The stack memory that is left for others, which starts a cache line. */
  Mem end() {
    return asm.locals().plus(Simd.LINE + (MAX_ROWS + ROWS_AHEAD) * Long.BYTES);
  }

  /** Takes a register for each row of the batch from {@code row} on, holding its address. */
  Reg[] current(Reg row, int batch) {
    return load(row, 0, batch);
  }

  /** Likewise, for the rows to fetch meanwhile. */
  Reg[] ahead(Reg row, int batch) {
    Reg[] rows = load(row, ROWS_AHEAD, batch);
    for (Reg later : rows) {
      asm.add(later, lead);
    }
    return rows;
  }

  private Reg[] load(Reg row, int further, int batch) {
    Reg[] rows = new Reg[batch];
    for (int r = 0; r < batch; r++) {
      rows[r] = asm.register();
      asm.move(rows[r], address(row, further + r));
    }
    return rows;
  }

  /**
   * Takes a register for the number of each row of a batch whose rows lie as far apart as they can,
   * and ends the loop over batches after the first of those parts.
   */
  Reg[] apart(Reg row, int batch) {
    asm.move(RAX, endOfRows);
    asm.add(RAX, batch - 1);
    asm.shiftRight(RAX, Integer.numberOfTrailingZeros(batch));
    asm.store(endOfRows, RAX);
    Reg[] numbers = new Reg[batch];
    numbers[0] = row;
    for (int r = 1; r < batch; r++) {
      numbers[r] = asm.register();
      asm.address(numbers[r], numbers[r - 1].at(RAX, 1));
    }
    return numbers;
  }

  /** Takes a register for each of some numbered rows, holding its address. */
  Reg[] current(Reg[] numbers) {
    Reg[] rows = new Reg[numbers.length];
    Arrays.setAll(rows, r -> load(numbers[r], 0, 1)[0]);
    return rows;
  }

  /** Points a register at the first whole cache line of the sides. */
  void alignedSides(Reg to) {
    asm.move(to, asm.pointer(4));
    asm.add(to, Simd.LINE - 1);
    asm.and(to, -Simd.LINE);
  }

  /** Fetches some bytes of each row, from an offset on. */
  void fetch(Reg[] rows, Reg offset, int count) {
    for (Reg row : rows) {
      simd.prefetchFar(row.at(offset, 1), count);
    }
  }

  /** Writes a loop whose body takes so many bytes of the rows, while that many follow an offset. */
  void rounds(Reg offset, int count, Runnable body) {
    int toTest = asm.skip();
    int loop = asm.loop();
    body.run();
    asm.add(offset, count);
    asm.land(toTest);
    asm.address(RAX, offset.at(count - 1));
    asm.repeatIf(loop, RAX, Condition.BELOW, bytes);
  }

  /** Likewise for the whole of rows of blocks. The body is told how many blocks it takes. */
  void rounds(Reg offset, BlockLayout layout, IntConsumer body) {
    int blockBytes = layout.format().blockBytes();
    asm.move(offset, 0);
    if (layout.scales().size() == 1) {
      rounds(offset, BlockDecoder.GROUPS * blockBytes, () -> body.accept(BlockDecoder.GROUPS));
    }
    rounds(offset, blockBytes, () -> body.accept(1));
  }

  /** Ends the loop over batches. */
  void repeat(int loop, Reg row, int batch) {
    asm.add(row, batch);
    asm.repeatIf(loop, row, Condition.BELOW, endOfRows);
  }

  /** Where the address of a row is kept. */
  Mem address(Reg row, int further) {
    return addresses.plus(further * Long.BYTES).plus(row, Long.BYTES);
  }

  /**
   * Turns the starts into addresses. Each is read once and clamped, so a thread that changes them
   * after they were checked cannot send a load outside the memory. Only numbers 0 and 3 survive.
   */
  void list(int batch) {
    Reg lastStart = asm.number(1);
    Reg rows = asm.number(2);
    Reg row = asm.number(4);
    Reg step = asm.number(5);
    asm.store(endOfRows, rows);
    measureLead(row, step);
    asm.move(row, 0);
    int listed = asm.skipIf(step, Condition.EQUAL, (int) RowProducts.LISTED);
    asm.move(RAX, asm.pointer(1));
    locate(RAX.at(0), lastStart);
    listEvenly(row, rows, step);
    int done = asm.skip();
    asm.land(listed);
    asm.move(step, asm.pointer(1));
    int loop = asm.loop();
    locate(step.at(row, Long.BYTES), lastStart);
    asm.store(address(row, 0), RAX);
    asm.add(row, 1);
    asm.repeatIf(loop, row, Condition.BELOW, rows);
    asm.move(step, bytes);
    asm.land(done);
    // The last row fills up its batch. What follows is only fetched: a guess at the next call.
    for (int r = 0; r < batch - 1; r++) {
      asm.store(address(row, r), RAX);
    }
    asm.add(row, batch - 1);
    asm.and(row, -batch);
    for (int r = 0; r < ROWS_AHEAD; r++) {
      asm.add(RAX, step);
      asm.store(address(row, r), RAX);
    }
  }

  /** Notes how far past {@link #ROWS_AHEAD} short rows are fetched. */
  private void measureLead(Reg distance, Reg step) {
    asm.move(distance, 0);
    int apart = asm.skipIf(step, Condition.NOT_EQUAL, bytes);
    int isLong = asm.skipIf(step, Condition.NOT_BELOW, BYTES_AHEAD / ROWS_AHEAD);
    asm.subtract(distance, step);
    asm.move(RAX, BYTES_AHEAD);
    asm.address(distance, RAX.at(distance, ROWS_AHEAD));
    asm.land(apart);
    asm.land(isLong);
    asm.store(lead, distance);
  }

  private void locate(Mem start, Reg lastStart) {
    asm.move(RAX, start);
    asm.clamp(RAX, lastStart);
    asm.add(RAX, asm.pointer(3));
  }

  /** Lists rows from the address in RAX on, several at a time, and leaves the last one's there. */
  private void listEvenly(Reg row, Reg rows, Reg step) {
    int loop = asm.loop();
    for (int r = 0; r < ROWS_AHEAD; r++) {
      asm.store(address(row, r), RAX);
      asm.add(RAX, step);
    }
    asm.add(row, ROWS_AHEAD);
    asm.repeatIf(loop, row, Condition.BELOW, rows);
    asm.move(row, rows);
    asm.move(RAX, address(row, -1));
  }
}
