package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.Register;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Imm8;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;

/** Writes the reading of the bytes after a row's last whole vector, and of nothing beyond them. */
abstract sealed class RowTail {
  /** The stack memory that a tail needs, at most. */
  static final int LOCALS = 5 * Simd.LINE;

  final Simd simd;
  final Assembler asm;

  private RowTail(Simd simd) {
    this.simd = simd;
    this.asm = simd.asm;
  }

  /**
   * Writes the set-up for rows of one length.
   *
   * @param bytes that length, in memory
   * @param locals {@link #LOCALS} bytes of stack memory for the tail's own use
   */
  static RowTail of(Simd simd, Mem bytes, Mem locals) {
    return simd.target.isWide() ? new Masked(simd, bytes) : new Shifted(simd, bytes, locals);
  }

  /** Readies the rows for loads at an offset that is at the end of their whole vectors. */
  abstract void seek(Reg[] rows, Reg offset);

  /** Loads a tail, with zeros after it. It may overwrite the scratch register. */
  abstract void load(Reg to, Mem from);

  /** Zeroes the lanes that are not part of the tail. */
  abstract void trim(Reg vector);

  /** A word of the bytes 0, 1, 2 and so on. */
  private static int counting(int word) {
    return 0x03020100 + word * 0x04040404;
  }

  /** Marks the bytes of a vector that belong to the tail, and leaves their number in RAX. */
  final void markTail(Reg marks, Mem bytes) {
    int[] positions = new int[simd.target.vectorWords()];
    Arrays.setAll(positions, RowTail::counting);
    asm.move(RAX, bytes);
    asm.and(RAX, simd.target.vectorBytes() - 1);
    simd.op(Op.LOAD_64, simd.low(simd.scratch), RAX);
    simd.op(Op.VPBROADCASTB, simd.scratch, simd.low(simd.scratch));
    simd.op(Op.VPCMPGTB, marks, simd.scratch, asm.table(positions));
  }

  /** AVX-512 loads under a mask, and does not fault on the bytes that it leaves out. */
  private static final class Masked extends RowTail {
    private static final Reg MASK = new Reg(Register.K1);

    Masked(Simd simd, Mem bytes) {
      super(simd);
      markTail(MASK, bytes);
    }

    @Override
    void seek(Reg[] rows, Reg offset) {}

    @Override
    void load(Reg to, Mem from) {
      asm.emitMasked(MASK, Code.EVEX_VMOVDQU8_ZMM_K1Z_ZMMM512, to, from);
    }

    @Override
    void trim(Reg vector) {
      asm.emitMasked(MASK, Code.EVEX_VMOVDQU8_ZMM_K1Z_ZMMM512, vector, vector);
    }
  }

  /**
   * AVX2 loads the vector that ends where the row does, and shifts its bytes down. Rows shorter
   * than a vector are copied to the stack first.
   */
  private static final class Shifted extends RowTail {
    private static final int WIDTH = 32;
    private static final int HALF = WIDTH / 2;

    private final Mem bytes;
    private final Mem keep;

    /** The shuffles that take bytes from their own half of a vector, and from the one above. */
    private final Mem own;

    private final Mem above;
    private final Mem copies;

    Shifted(Simd simd, Mem bytes, Mem locals) {
      super(simd);
      this.bytes = bytes;
      keep = locals;
      own = keep.plus(WIDTH);
      above = own.plus(WIDTH);
      copies = above.plus(WIDTH);
      markTail(simd.scratch, bytes);
      simd.op(Op.STORE, keep, simd.scratch);

      // Both shuffles are windows on the numbers 0 to 15 among bytes that select nothing.
      int[] numbers = new int[HALF];
      Arrays.setAll(numbers, word -> word / 4 == 1 ? counting(word - 4) : -1);
      asm.store(copies, RAX);
      asm.address(RAX, asm.table(numbers).plus(WIDTH));
      asm.subtract(RAX, copies);
      simd.op(Op.BROADCAST_128, simd.scratch, RAX.at(HALF));
      simd.op(Op.STORE, own, simd.scratch);
      simd.op(Op.BROADCAST_128, simd.scratch, RAX.at(0));
      simd.op(Op.STORE, above, simd.scratch);
    }

    /** Where the copy of a row ends. */
    private Mem end(int row) {
      return copies.plus((row + 1) * WIDTH);
    }

    @Override
    void seek(Reg[] rows, Reg offset) {
      asm.move(RAX, bytes);
      asm.subtract(RAX, offset);
      for (Reg row : rows) {
        asm.add(row, RAX);
      }
      int isLong = asm.skipIf(bytes, Condition.NOT_BELOW, WIDTH);
      int isTiny = asm.skipIf(bytes, Condition.BELOW, Long.BYTES);
      copyLongs(rows, offset);
      int copied = asm.skip();
      asm.land(isTiny);
      copyBytes(rows, offset);
      asm.land(copied);
      asm.move(offset, 0);
      for (int r = 0; r < rows.length; r++) {
        asm.address(rows[r], end(r));
      }
      asm.land(isLong);
    }

    /** Copies rows backwards from their ends. The pieces overlap at a row's start. */
    private void copyLongs(Reg[] ends, Reg back) {
      for (int done = Long.BYTES; done <= WIDTH; done += Long.BYTES) {
        asm.move(RAX, done);
        asm.clamp(RAX, bytes);
        asm.move(back, 0);
        asm.subtract(back, RAX);
        for (int r = 0; r < ends.length; r++) {
          asm.move(RAX, ends[r].at(back, 1));
          asm.store(end(r).plus(back, 1), RAX);
        }
      }
    }

    private void copyBytes(Reg[] ends, Reg back) {
      asm.subtract(back, bytes);
      int loop = asm.loop();
      for (int r = 0; r < ends.length; r++) {
        asm.loadByte(RAX, ends[r].at(back, 1));
        asm.storeByte(end(r).plus(back, 1));
      }
      asm.add(back, 1);
      asm.repeatIf(loop, back, Condition.NOT_BELOW, 1);
    }

    @Override
    void load(Reg to, Mem from) {
      simd.op(Op.LOAD, to, from.plus(-WIDTH));
      simd.op(Op.SHUFFLE_128, simd.scratch, to, to, new Imm8(0x81));
      simd.op(Op.VPSHUFB, to, to, own);
      simd.op(Op.VPSHUFB, simd.scratch, simd.scratch, above);
      simd.op(Op.VPOR, to, to, simd.scratch);
    }

    @Override
    void trim(Reg vector) {
      simd.op(Op.VPAND, vector, vector, keep);
    }
  }
}
