package io.github.narrowcast.x86;

import io.github.narrowcast.DType;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes the widening of 8-bit floats within registers, in order. An F8E5M2 is the upper byte of an
 * f16. An F8E4M3, one bit lower, is 256 times an f16.
 */
final class ShiftedHalves {
  private final Simd simd;
  private final boolean isE4m3;

  /** For F8E4M3: the last bit of its code in each f16, and that factor. */
  private final Operand[] constants;

  ShiftedHalves(Simd simd, DType dtype) {
    this.simd = simd;
    isE4m3 = dtype == DType.F8E4M3;
    constants =
        isE4m3
            ? new Operand[] {simd.constant(0x00800080), simd.constant(Float.floatToRawIntBits(256))}
            : new Operand[0];
  }

  static boolean serves(DType dtype) {
    return dtype == DType.F8E4M3 || dtype == DType.F8E5M2;
  }

  /** Turns half a register's worth of codes into two registers of floats. */
  void widen(Reg[] pair, Operand codes) {
    Reg halves = pair[0];
    simd.op(Op.VPMOVSXBW, halves, codes);
    simd.shift(Op.VPSLLW, halves, halves, isE4m3 ? 7 : 8);
    if (isE4m3) {
      // The top bit of the exponent holds a copy of the sign. Only a NaN carries into it.
      simd.op(Op.VPADDW, simd.scratch, halves, constants[0]);
      simd.flip(halves, simd.scratch, simd.inMemory(0x40004000));
    }
    simd.swapHalves(pair[1], halves);
    for (Reg value : pair) {
      simd.op(Op.VCVTPH2PS, value, simd.lowHalf(value));
      if (isE4m3) {
        simd.op(Op.VMULPS, value, value, constants[1]);
      }
    }
  }
}
