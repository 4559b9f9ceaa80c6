package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.DType;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Imm8;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes a {@link ColumnsLoop} for rows that lie along the output. A sweep takes as many rows as
 * the registers hold across all columns, a few registers of sums at a time.
 */
abstract class SweepLoop extends ColumnsLoop {
  /**
   * The bytes by which fetching trails the loads at 256 bits. Rows that are whole pages apart share
   * a set of the first-level cache, which cannot hold the same line of two sweeps.
   */
  private static final int LAG = 256;

  /** The bytes from a row to the one that takes its place in the next sweep. */
  private final Reg sweep;

  /** The bytes from what is loaded to what is fetched. */
  private final Reg lead;

  SweepLoop(Simd simd) {
    super(simd);
    sweep = asm.register();
    lead = simd.target.isWide() ? sweep : asm.register();
  }

  /** Runs before each sweep. */
  void startSweep() {}

  /** Fills some registers with the floats of the row at RAX, and moves on to the next row. */
  final void nextFloats(Reg[] row, DType dtype) {
    int bytes = (int) dtype.byteSize(simd.target.vectorWords());
    for (int i = 0; i < row.length; i++) {
      simd.loadFloats(row[i], RAX.at(i * bytes), dtype);
    }
    nextRow(row.length * bytes);
  }

  /** Fetches as many bytes for later, and moves RAX on to the next row. */
  final void nextRow(int bytes) {
    simd.prefetchFar(RAX.at(lead, 1), bytes);
    asm.add(RAX, stride);
  }

  /**
   * Writes the routine.
   *
   * @param rows in a sweep
   * @param step the columns that are taken at a time
   * @param bits in an element of a row
   * @param xUnit the bytes in a term of x
   * @param body takes a step of each row of a sweep, the first at RAX; see {@link #nextRow}
   */
  final void write(int rows, int step, int bits, int xUnit, Runnable body) {
    asm.move(sweep, 0);
    for (int r = 0; r < rows; r++) {
      asm.add(sweep, stride);
    }
    int sweeps = asm.loop();
    startSweep();
    asm.move(column, 0);
    int across = simd.target.isWide() ? asm.loop() : laggingLoop(bits);
    advance(RAX, start, column, bits);
    body.run();
    asm.add(column, step);
    asm.repeatIf(across, column, Condition.BELOW, columns);
    asm.add(start, sweep);
    asm.add(x, rows * xUnit);
    asm.add(depth, -rows);
    asm.repeatIf(sweeps, depth, Condition.NOT_BELOW, rows);
  }

  /**
   * At 256 bits, takes the sums to the order in which unpacking leaves so many registers of
   * columns, or back: the earlier columns in the lower halves.
   */
  final void swapSums(int registers, Reg spare) {
    if (simd.target.isWide()) {
      return;
    }
    int bytes = simd.target.vectorBytes();
    asm.move(column, 0);
    int loop = asm.loop();
    eachVector(
        x.at(0),
        0,
        (_, sums) -> {
          for (int i = 0; i < registers / 2; i++) {
            Mem first = sums.plus(i * bytes);
            Mem second = first.plus(registers / 2 * bytes);
            simd.op(Op.LOAD, spare, first);
            simd.op(Op.SHUFFLE_128, simd.scratch, spare, second, new Imm8(0x20));
            simd.op(Op.SHUFFLE_128, spare, spare, second, new Imm8(0x31));
            simd.op(Op.STORE, first, simd.scratch);
            simd.op(Op.STORE, second, spare);
          }
        });
    asm.add(column, registers * simd.target.vectorWords());
    asm.repeatIf(loop, column, Condition.BELOW, columns);
  }

  final void loadSums(Reg[] totals, Mem sums) {
    for (int i = 0; i < totals.length; i++) {
      simd.op(Op.LOAD, totals[i], sums.plus(i * simd.target.vectorBytes()));
    }
  }

  final void storeSums(Reg[] totals, Mem sums) {
    for (int i = 0; i < totals.length; i++) {
      simd.op(Op.STORE, sums.plus(i * simd.target.vectorBytes()), totals[i]);
    }
  }

  /** Leaves in a third register the address of an element. */
  private void advance(Reg to, Reg from, Reg elements, int bits) {
    if (bits >= Byte.SIZE) {
      asm.address(to, from.at(elements, bits / Byte.SIZE));
    } else {
      asm.move(to, elements);
      asm.shiftRight(to, 1);
      asm.add(to, from);
    }
  }

  /** Starts a loop that fetches the end of this sweep first, and then the start of the next. */
  private int laggingLoop(int bits) {
    asm.move(RAX, -LAG);
    advance(lead, RAX, columns, bits);
    int loop = asm.loop();
    int elsewhere = asm.skipIf(column, Condition.NOT_EQUAL, LAG * Byte.SIZE / bits);
    asm.address(lead, sweep.at(-LAG));
    asm.land(elsewhere);
    return loop;
  }
}
