package io.github.narrowcast.x86;

import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes the block-scaled dot product.
 *
 * <p>The pointers are x, its scales, the codes and their scales. The numbers are the byte offsets
 * of x and of its scales, and the count. It returns a float.
 */
final class ScaledDotLoop {
  /** The vectors of a round, whose sums are reduced and scaled together. */
  private static final int VECTORS = 4;

  /** The elements in 128 bits: the smaller group. */
  private static final int QUAD = 16;

  private final Simd simd;
  private final Assembler asm;
  private final int group;
  private final Multiplier multiplier;
  private final Reg[] unsigned;
  private final Reg[] signed;
  private final Reg[] sums;
  private final Reg[] signBits;
  private final Reg groupOfLane;
  private final Reg total;

  ScaledDotLoop(Simd simd, int group) {
    this.simd = simd;
    this.asm = simd.asm;
    this.group = group;
    multiplier = Multiplier.ofSmallBytes(simd);
    unsigned = simd.vectors(1);
    signed = simd.vectors(1);
    sums = simd.vectors(VECTORS);
    total = simd.vector();
    signBits = new Reg[] {simd.inRegister(simd.filled(0x80808080))};
    int[] groups = new int[simd.target.vectorWords()];
    for (int lane = 0; lane < groups.length; lane++) {
      groups[lane] = (lane % VECTORS * simd.target.vectorBytes() + lane / VECTORS * QUAD) / group;
    }
    groupOfLane = simd.inRegister(groups);
  }

  void write() {
    Reg x = asm.number(0);
    Reg xScales = asm.number(1);
    Reg count = asm.number(2);
    Reg codes = asm.number(3);
    Reg scales = asm.number(4);
    asm.add(x, asm.pointer(0));
    asm.add(xScales, asm.pointer(1));
    asm.move(codes, asm.pointer(2));
    asm.move(scales, asm.pointer(3));
    simd.zero(total);

    int width = simd.target.vectorBytes();
    int round = VECTORS * width;
    int loop = asm.loop();
    for (int v = 0; v < VECTORS; v++) {
      multiply(sums[v], x.at(v * width), codes.at(v * width));
    }
    scale(xScales.at(0), scales.at(0));
    asm.add(x, round);
    asm.add(codes, round);
    asm.add(xScales, round / group * Float.BYTES);
    asm.add(scales, round / group * Float.BYTES);
    asm.add(count, -round);
    asm.repeatIf(loop, count, Condition.NOT_BELOW, round);

    // A group of 32 is counted in both halves of its 256 bits; only one of them is added up.
    if (group == QUAD) {
      simd.addAcross128(Op.VADDPS, total);
    }
    simd.addAcross256(Op.VADDPS, total);
    simd.addPairs(Op.VADDPS, total, total);
    simd.addPairs(Op.VADDPS, total, total);
    simd.result(total);
  }

  /** Multiplies two signed factors, though the instructions want one of them unsigned. */
  private void multiply(Reg sum, Mem x, Mem codes) {
    simd.zero(sum);
    simd.op(Op.LOAD, signed[0], x);
    if (simd.target.isWide()) {
      // (code + 128) * x - 128 * x, as AVX-512 has no vpsignb.
      Reg excess = simd.scratch;
      simd.op(Op.VPXOR, unsigned[0], signBits[0], codes);
      multiplier.accumulate(sum, unsigned, signed);
      simd.zero(excess);
      multiplier.accumulate(excess, signBits, signed);
      simd.op(Op.VPSUBD, sum, sum, excess);
    } else {
      // |code| * (x with the sign of the code): a pair is at most 2 * 128 * 127 = 32512.
      simd.op(Op.LOAD, unsigned[0], codes);
      simd.op(Op.VPSIGNB, signed[0], signed[0], unsigned[0]);
      simd.op(Op.VPABSB, unsigned[0], unsigned[0]);
      multiplier.accumulate(sum, unsigned, signed);
    }
  }

  private void scale(Mem xScales, Mem scales) {
    Reg sum = simd.addQuads(sums);
    if (group > QUAD) {
      simd.addAcross128(Op.VPADDD, sum);
    }
    simd.op(Op.VCVTDQ2PS, sum, sum);
    simd.op(Op.VPERMPS, simd.scratch, groupOfLane, xScales);
    simd.op(Op.VMULPS, sum, sum, simd.scratch);
    simd.op(Op.VPERMPS, simd.scratch, groupOfLane, scales);
    simd.op(Op.VFMADD231PS, total, sum, simd.scratch);
  }
}
