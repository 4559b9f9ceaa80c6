package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.tile.ColumnProducts;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes the column products. A sweep takes as many rows as the registers hold across all columns,
 * a few registers of sums at a time, and they meet every vector.
 *
 * <p>The pointers are x, the sums and the memory. The numbers are the offset of x, the start and
 * stride of the rows, and the offset and pitch of the sums, all in bytes, and then {@link #counts}.
 */
abstract class ColumnsLoop {
  private static final int FIELD = 20;

  final Simd simd;
  final Assembler asm;

  private final Reg x;
  private final Reg firstRow;
  private final Reg stride;
  private final Reg sums;
  private final Reg pitch;
  private final Reg column;

  /** The bytes from a row to the one that takes its place in the next sweep. */
  private final Reg sweep;

  ColumnsLoop(Simd simd) {
    this.simd = simd;
    this.asm = simd.asm;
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

  /** Loads a step of each row of a sweep, the first at RAX; see {@link #nextRow}. */
  abstract void load();

  /** Adds the rows, times the sweep's terms of one vector, to its sums. */
  abstract void multiply(Mem terms, Mem sums);

  /** Fetches the same bytes of the next sweep, and moves RAX on to the next row. */
  final void nextRow(int bytes) {
    simd.prefetchFar(RAX.at(sweep, 1), bytes);
    asm.add(RAX, stride);
  }

  /**
   * Writes the routine.
   *
   * @param rows in a sweep
   * @param step the columns that are taken at a time
   * @param unit the bytes in an element of a row
   * @param xUnit the bytes in a term of x
   */
  final void write(int rows, int step, int unit, int xUnit) {
    Reg vectors = asm.number(5);
    Reg columns = asm.takeField(vectors, FIELD);
    Reg depth = asm.takeField(vectors, FIELD);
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
    asm.address(RAX, firstRow.at(column, unit));
    load();
    eachVector(vectors);
    asm.add(column, step);
    asm.repeatIf(across, column, Condition.BELOW, columns);
    asm.add(firstRow, sweep);
    asm.add(x, rows * xUnit);
    asm.add(depth, -rows);
    asm.repeatIf(sweeps, depth, Condition.NOT_BELOW, rows);
  }

  private void eachVector(Reg vectors) {
    Reg left = asm.register();
    Reg xAt = asm.register();
    asm.move(left, vectors);
    asm.move(xAt, x);
    asm.address(RAX, sums.at(column, Float.BYTES));
    int loop = asm.loop();
    multiply(xAt.at(0), RAX.at(0));
    asm.add(RAX, pitch);
    asm.add(xAt, ColumnProducts.PITCH * Float.BYTES);
    asm.add(left, -1);
    asm.repeatIf(loop, left, Condition.NOT_BELOW, 1);
  }
}
