package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes the routine that transposes as many rows as a register has words, a square at a time. A
 * square that would pass the end of the rows is moved back, over words that are done.
 *
 * <p>The first pointer is the panel and the third the rows. The numbers are the offset and the
 * stride of the rows and those of the panel, all in bytes, and the whole words in a row.
 */
final class TransposeLoop {
  private final Simd simd;
  private final Assembler asm;
  private final boolean flips;
  private final Reg from;
  private final Reg stride;
  private final Reg to;
  private final Reg pitch;
  private final Reg[] square;
  private final Operand signBits;
  private Reg spare;

  TransposeLoop(Simd simd, boolean flips) {
    this.simd = simd;
    this.asm = simd.asm;
    this.flips = flips;
    from = asm.number(0);
    stride = asm.number(1);
    to = asm.number(2);
    pitch = asm.number(3);
    square = simd.vectors(simd.target.vectorWords());
    signBits = simd.constant(0x80808080);
    spare = simd.scratch;
  }

  /** Writes the routine for rows that have {@code rest} bytes after their whole words. */
  void write(int rest) {
    Reg left = asm.number(4);
    asm.add(from, asm.pointer(2));
    asm.add(to, asm.pointer(0));
    int loop = asm.loop();
    readSquare(0);
    for (Reg column : square) {
      simd.op(Op.STORE, to.at(0), column);
      asm.add(to, pitch);
    }
    asm.add(from, simd.target.vectorBytes());
    asm.add(left, -square.length);
    asm.repeatIf(loop, left, Condition.NOT_BELOW, square.length);
    int done = asm.skipIf(left, Condition.EQUAL, 0);
    int back = asm.loop();
    asm.add(from, -Float.BYTES);
    asm.subtract(to, pitch);
    asm.add(left, 1);
    asm.repeatIf(back, left, Condition.BELOW, square.length);
    asm.repeat(loop);
    asm.land(done);
    if (rest > 0) {
      readSquare(rest - simd.target.vectorBytes());
      Reg last = square[square.length - 1];
      simd.shift(Op.VPSRLD, last, last, Integer.SIZE - rest * Byte.SIZE);
      simd.op(Op.STORE, to.at(0), last);
    }
  }

  /** Leaves a column in each register. */
  private void readSquare(int offset) {
    asm.address(RAX, from.at(offset));
    for (Reg row : square) {
      if (flips) {
        simd.op(Op.VPXOR, row, simd.asRegister(signBits, row), RAX.at(0));
      } else {
        simd.op(Op.LOAD, row, RAX.at(0));
      }
      asm.add(RAX, stride);
    }
    spare = simd.transpose(square, spare);
  }
}
