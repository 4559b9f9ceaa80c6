package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;

/**
 * Writes the copying of rows' tails to the stack, for a loop that widens codes straight from memory
 * and would otherwise read past them. Zeros follow each copy.
 */
final class CopiedTails {
  /** The most bytes of a row in a step. */
  private static final int STEP = 32;

  private final RowsLoop loop;
  private final Simd simd;
  private final Assembler asm;

  /** A word for each byte of a step: all ones if the row has it. */
  private final Mem marks;

  private final Mem copies;

  /** Takes the stack from some place on. */
  CopiedTails(RowsLoop loop, Mem stack) {
    this.loop = loop;
    simd = loop.simd;
    asm = loop.asm;
    marks = stack;
    copies = marks.plus(STEP * Integer.BYTES);
  }

  /** Copies what follows the offset, and makes the rows lead to their copies. */
  void copy(Reg[] rows, Reg spare) {
    loop.tail.seek(rows, loop.offset);
    for (int r = 0; r < rows.length; r++) {
      Mem copy = copies.plus(r * Simd.LINE);
      loop.load(spare, rows[r], /* inTail= */ true);
      simd.op(Op.STORE, copy, spare);
      asm.address(rows[r], copy);
      asm.subtract(rows[r], loop.offset);
    }
  }

  /** Readies {@link #marks(int)} for the step at the offset. */
  void markStep() {
    int[] window = new int[2 * STEP];
    Arrays.fill(window, 0, STEP, -1);
    Mem left = marks;
    asm.move(RAX, STEP);
    asm.store(left, RAX);
    asm.move(RAX, loop.list.bytes);
    asm.subtract(RAX, loop.offset);
    asm.clamp(RAX, left);
    asm.add(RAX, RAX);
    asm.add(RAX, RAX);
    asm.store(left, RAX);
    asm.address(RAX, asm.table(window).plus(STEP * Integer.BYTES));
    asm.subtract(RAX, left);
    for (int at = 0; at < STEP * Integer.BYTES; at += simd.target.vectorBytes()) {
      simd.op(Op.LOAD, simd.scratch, RAX.at(at));
      simd.op(Op.STORE, marks.plus(at), simd.scratch);
    }
  }

  /** The marks of one register's worth of the step's bytes. */
  Mem marks(int register) {
    return marks.plus(register * simd.target.vectorBytes());
  }
}
