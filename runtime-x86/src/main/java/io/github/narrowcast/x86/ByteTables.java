package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.Register;
import io.github.narrowcast.DType;
import io.github.narrowcast.scalar.Codes;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;

/**
 * Writes the widening of 8-bit floats by {@code vpermi2b}. Every one is exact in bf16, whose two
 * bytes are looked up for a whole register of codes, and then picked into floats a part at a time.
 */
final class ByteTables {
  /** The registers that a row takes: for a part's floats, and the low and the high bytes. */
  static final int REGISTERS = 3;

  private static final Reg UPPER_HALVES = new Reg(Register.K2);

  private final Simd simd;

  /** By byte of the bf16: the table for codes up to 63, and that for the rest. */
  private final Reg[] firsts = new Reg[2];

  private final Mem[] seconds = new Mem[2];

  ByteTables(Simd simd, DType dtype) {
    this.simd = simd;
    for (int b = 0; b < 2; b++) {
      firsts[b] = simd.inRegister(table(dtype, b, 0));
      seconds[b] = simd.asm.table(table(dtype, b, Simd.LINE));
    }
    simd.asm.moveLong(RAX, 0xCCCC_CCCC_CCCC_CCCCL);
    simd.asm.emit(Code.VEX_KMOVQ_KR_R64, UPPER_HALVES, RAX);
  }

  /** Whether the instruction is there, and the registers suffice beside so many sums a row. */
  static boolean serves(Target target, DType dtype, int sums) {
    return target.level() == Level.AVX512_BF16
        && dtype.bits() == 8
        && !dtype.isInteger()
        && sums <= 4;
  }

  private int[] table(DType dtype, int b, int firstCode) {
    int[] bytes = new int[Simd.LINE];
    Arrays.setAll(bytes, i -> bits(dtype, firstCode + i) >> (16 + 8 * b));
    return simd.repeated(bytes);
  }

  /** A NaN keeps its mantissa, as it does when {@link Widener} goes through f16. */
  private static int bits(DType dtype, int code) {
    float value = Codes.toFloat(dtype, code);
    int mantissa = code << -dtype.mantissaBits() >>> 9;
    return Float.floatToIntBits(value) | (Float.isNaN(value) ? mantissa : 0);
  }

  /** Looks up the codes in a row's first register, and leaves their bytes in the other two. */
  void lookUp(Reg[] row) {
    for (int b = 0; b < 2; b++) {
      simd.op(Op.LOAD, row[1 + b], row[0]);
      simd.op(Op.VPERMI2B, row[1 + b], firsts[b], seconds[b]);
    }
    simd.flip(row[2], row[0], simd.inMemory(0x80808080));
  }

  /** Loads what {@link #pick} needs for one part of any row. */
  void choose(Reg order, int part) {
    int[] sources = new int[Simd.LINE];
    Arrays.setAll(
        sources, i -> part * simd.target.vectorWords() + i / Float.BYTES + i % 2 * Simd.LINE);
    simd.op(Op.LOAD, order, simd.asm.table(simd.repeated(sources)));
  }

  void pick(Reg[] row, Reg order) {
    simd.op(Op.LOAD, row[0], order);
    simd.asm.emitMasked(UPPER_HALVES, Op.VPERMI2B.code(simd.target), row[0], row[1], row[2]);
  }
}
