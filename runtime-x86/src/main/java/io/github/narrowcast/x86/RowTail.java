package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.Register;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/** Writes the reading of the bytes after a row's last whole vector, and of nothing beyond them. */
abstract sealed class RowTail {
  /** The stack memory that a tail needs: a cache line, and another for each row. */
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
    return simd.target.isWide() ? new Masked(simd, bytes) : new Overlapped(simd, bytes, locals);
  }

  /** Moves the rows, and the offset that is at the end of their whole vectors, to the tail. */
  abstract void seek(Reg[] rows, Reg offset);

  abstract void load(Reg to, Mem from);

  /** Zeroes the lanes that are not part of the tail. */
  abstract void trim(Reg vector);

  /** Marks the bytes whose position in a vector is below the number in RAX. */
  final void markBelow(Reg marks, Mem positions) {
    simd.op(Op.LOAD_64, simd.low(simd.scratch), RAX);
    simd.op(Op.VPBROADCASTB, simd.scratch, simd.low(simd.scratch));
    simd.op(Op.VPCMPGTB, marks, simd.scratch, positions);
  }

  /** A vector of the bytes 0, 1, 2 and so on. */
  final Mem positions() {
    int[] words = new int[simd.target.vectorWords()];
    for (int i = 0; i < words.length; i++) {
      words[i] = 0x03020100 + i * 0x04040404;
    }
    return asm.table(words);
  }

  /** AVX-512 loads under a mask, and does not fault on the bytes that it leaves out. */
  private static final class Masked extends RowTail {
    private static final Reg MASK = new Reg(Register.K1);

    Masked(Simd simd, Mem bytes) {
      super(simd);
      asm.move(RAX, bytes);
      asm.and(RAX, simd.target.vectorBytes() - 1);
      markBelow(MASK, positions());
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
   * AVX2 loads the vector that ends where the row does. Rows shorter than a vector are copied to
   * the stack first.
   */
  private static final class Overlapped extends RowTail {
    private final Mem bytes;
    private final Mem keep;
    private final Mem copies;
    private final int width;

    Overlapped(Simd simd, Mem bytes, Mem locals) {
      super(simd);
      this.bytes = bytes;
      keep = locals;
      copies = locals.plus(Simd.LINE);
      width = simd.target.vectorBytes();
      Mem positions = positions();

      asm.move(RAX, bytes);
      asm.and(RAX, width - 1);
      markBelow(simd.scratch, positions);
      int isShort = asm.skipIf(bytes, Condition.BELOW, width);
      asm.move(RAX, 0);
      asm.subtract(RAX, bytes);
      asm.and(RAX, width - 1);
      markBelow(simd.scratch, positions);
      simd.op(Op.VPXOR, simd.scratch, simd.scratch, simd.constant(-1));
      asm.land(isShort);
      simd.op(Op.STORE, keep, simd.scratch);
    }

    @Override
    void seek(Reg[] rows, Reg offset) {
      int isLong = asm.skipIf(bytes, Condition.NOT_BELOW, width);
      int loop = asm.loop();
      for (int r = 0; r < rows.length; r++) {
        asm.loadByte(RAX, rows[r].at(offset, 1));
        asm.store(copies.plus(r * Simd.LINE).plus(offset, 1), RAX);
      }
      asm.add(offset, 1);
      asm.repeatIf(loop, offset, Condition.BELOW, bytes);
      for (int r = 0; r < rows.length; r++) {
        asm.address(rows[r], copies.plus(r * Simd.LINE));
      }
      asm.land(isLong);

      // max(bytes - width, 0)
      asm.move(RAX, width);
      asm.move(offset, bytes);
      asm.clamp(RAX, offset);
      asm.subtract(offset, RAX);
    }

    @Override
    void load(Reg to, Mem from) {
      simd.op(Op.LOAD, to, from);
    }

    @Override
    void trim(Reg vector) {
      simd.op(Op.VPAND, vector, vector, keep);
    }
  }
}
