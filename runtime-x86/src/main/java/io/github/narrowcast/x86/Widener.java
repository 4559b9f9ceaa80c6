package io.github.narrowcast.x86;

import io.github.narrowcast.DType;
import io.github.narrowcast.scalar.Codes;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/** Writes the instructions that turn a register's worth of stored values into floats, in parts. */
final class Widener {
  private final Simd simd;
  private final DType dtype;
  private final RowsLoop loop;
  private final Reg spare;

  /** The values of 4-bit codes if a register holds them all, or else the mask for BF16. */
  private final Operand constant;

  /** Any call may overwrite {@code spare}. */
  Widener(RowsLoop loop, DType dtype, Reg spare) {
    this.spare = spare;
    this.loop = loop;
    this.simd = loop.simd;
    this.dtype = dtype;
    constant =
        dtype.bits() == 4 && simd.target.isWide()
            ? simd.inRegister(values(0))
            : simd.constant(0xFFFF0000);
  }

  /** Whether neighbouring parts share a register of half-decoded values, which they must keep. */
  static boolean keeps(DType dtype) {
    return dtype.bits() == 4 || (dtype.bits() == 8 && !dtype.isInteger());
  }

  /** Only whole registers of 4-bit codes and of integers are read. */
  static boolean readsTails(DType dtype) {
    return !dtype.isInteger() && dtype.bits() > 4;
  }

  private int[] values(int firstCode) {
    int[] words = new int[simd.target.vectorWords()];
    for (int i = 0; i < words.length; i++) {
      int code = firstCode + i;
      float value =
          dtype.isInteger() ? (float) Codes.toInt(dtype, code) : Codes.toFloat(dtype, code);
      words[i] = Float.floatToRawIntBits(value);
    }
    return words;
  }

  /**
   * Leaves one part of a row in {@code to}. Parts come in order.
   *
   * @param kept the row's own register if {@link #keeps}; otherwise it may be {@code to}
   */
  void widen(Reg to, Reg kept, Reg row, int part, boolean inTail) {
    switch (dtype) {
      case F32 -> loop.load(to, row, inTail);
      case BF16 -> {
        if (part == 0 || kept.equals(to)) {
          loop.load(kept, row, inTail);
        }
        if (part == 0) {
          simd.shift(Op.VPSLLD, to, kept, 16);
        } else {
          simd.op(Op.VPAND, to, kept, constant);
        }
      }
      case F16 -> simd.op(Op.VCVTPH2PS, to, half(to, row, part, inTail));
      case F8E4M3, F8E5M2 -> {
        if (part % 2 == 0) {
          toF16(kept, half(to, row, part / 2, inTail));
        } else {
          simd.swapHalves(kept, kept);
        }
        simd.op(Op.VCVTPH2PS, to, simd.lowHalf(kept));
        if (dtype == DType.F8E4M3) {
          simd.op(Op.VMULPS, to, to, simd.inMemory(Float.floatToRawIntBits(256)));
        }
      }
      case I8, U8 -> {
        simd.op(dtype.isSigned() ? Op.VPMOVSXBD : Op.VPMOVZXBD, to, quarter(row, part));
        simd.op(Op.VCVTDQ2PS, to, to);
      }
      default -> {
        if (part % 2 == 0) {
          simd.op(Op.VPMOVZXBD, kept, quarter(row, part / 2));
        } else {
          simd.shift(Op.VPSRLD, kept, kept, 4);
        }
        lookUp(to, kept);
      }
    }
  }

  private Mem quarter(Reg row, int quarter) {
    return row.at(loop.offset, 1).plus(quarter * simd.target.vectorWords());
  }

  /** Returns half a register's worth of a row: where it lies, or for a tail in {@code spare}. */
  private Operand half(Reg spare, Reg row, int half, boolean inTail) {
    if (!inTail) {
      return quarter(row, 2 * half);
    }
    loop.load(spare, row, /* inTail= */ true);
    if (half == 1) {
      simd.swapHalves(spare, spare);
    }
    return simd.lowHalf(spare);
  }

  /** Eight words hold half the table, so a code's top bit, moved to the sign, picks the half. */
  private void lookUp(Reg to, Reg codes) {
    if (simd.target.isWide()) {
      simd.op(Op.VPERMPS, to, codes, constant);
      return;
    }
    simd.op(Op.VPERMPS, to, codes, simd.asm.table(values(0)));
    simd.op(Op.VPERMPS, simd.scratch, codes, simd.asm.table(values(8)));
    simd.shift(Op.VPSLLD, spare, codes, 28);
    simd.op(Op.VBLENDVPS, to, to, simd.scratch, spare);
  }

  /** An F8E5M2 is the upper byte of an f16. An F8E4M3, one bit lower, is 256 times an f16. */
  private void toF16(Reg to, Operand bytes) {
    simd.op(Op.VPMOVSXBW, to, bytes);
    simd.shift(Op.VPSLLW, to, to, dtype == DType.F8E4M3 ? 7 : 8);
    if (dtype == DType.F8E4M3) {
      simd.op(Op.VPAND, to, to, simd.inMemory(0xBF80BF80));
      // Only a NaN, whose bits are all ones, carries into the top bit of the exponent.
      simd.op(Op.VPADDW, simd.scratch, to, simd.inMemory(0x00800080));
      simd.op(Op.VPAND, simd.scratch, simd.scratch, simd.inMemory(0x40004000));
      simd.op(Op.VPOR, to, to, simd.scratch);
    }
  }
}
