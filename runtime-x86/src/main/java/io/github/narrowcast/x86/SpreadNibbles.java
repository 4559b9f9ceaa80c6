package io.github.narrowcast.x86;

import io.github.narrowcast.DType;
import io.github.narrowcast.scalar.Codes;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes the widening of 4-bit codes in order. Eight lanes get the same word, and each shifts its
 * own code to one end.
 */
final class SpreadNibbles {
  private static final int PER_WORD = 8;

  private final Simd simd;
  private final DType dtype;
  private final Reg shifts;

  /** As many values of codes as a register holds. */
  private final Reg table;

  /** The word that each lane takes. */
  private final Reg words;

  SpreadNibbles(Simd simd, DType dtype) {
    this.simd = simd;
    this.dtype = dtype;
    shifts = simd.inRegister(lane -> 4 * (shiftsUp() ? ~lane & (PER_WORD - 1) : lane % PER_WORD));
    table = simd.inRegister(values(simd, dtype));
    words = simd.inRegister(lane -> lane / PER_WORD);
  }

  /** The bits of the value of each code, from 0 and for one register. */
  static int[] values(Simd simd, DType dtype) {
    int[] words = new int[simd.target.vectorWords()];
    for (int code = 0; code < words.length; code++) {
      float value =
          dtype.isInteger() ? (float) Codes.toInt(dtype, code) : Codes.toFloat(dtype, code);
      words[code] = Float.floatToRawIntBits(value);
    }
    return words;
  }

  private boolean shiftsUp() {
    return dtype.isInteger() && !simd.target.isWide();
  }

  /** Fills some registers with the values of the codes in some memory. */
  void widen(Reg[] to, Mem codes) {
    for (int i = 0; i < to.length; i++) {
      Mem from = codes.plus(i * simd.target.vectorWords() / 2);
      if (simd.target.isWide()) {
        simd.op(Op.LOAD_64, simd.low(to[i]), from);
        simd.op(Op.VPERMPS, to[i], words, to[i]);
      } else {
        simd.op(Op.BROADCAST_32, to[i], from);
      }
      simd.op(shiftsUp() ? Op.VPSLLVD : Op.VPSRLVD, to[i], to[i], shifts);
      toValue(to[i]);
    }
  }

  private void toValue(Reg code) {
    if (shiftsUp()) {
      simd.shift(dtype.isSigned() ? Op.VPSRAD : Op.VPSRLD, code, code, 28);
      simd.op(Op.VCVTDQ2PS, code, code);
    } else if (simd.target.isWide()) {
      simd.op(Op.VPERMPS, code, code, table);
    } else {
      // The table has the magnitudes alone.
      simd.shift(Op.VPSLLD, simd.scratch, code, 28);
      simd.op(Op.VPERMPS, code, code, table);
      simd.flip(code, simd.scratch, simd.inMemory(Integer.MIN_VALUE));
    }
  }
}
