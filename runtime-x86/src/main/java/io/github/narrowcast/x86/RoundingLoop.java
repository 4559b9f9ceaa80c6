package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.BlockRounding.LEAST_BLOCKS;

import io.github.narrowcast.Format;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Imm8;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes the routine that rounds floats to Q8_0, four blocks at a time. Scales take long to find,
 * so they are one round ahead of the codes.
 *
 * <p>The pointers are the floats, the scales and the codes. The numbers are the byte offset in each
 * of those, and then the blocks: a multiple of four.
 */
final class RoundingLoop {
  static final int BLOCK = Format.Q8_0.blockLength();

  private static final int AHEAD = 4096;
  private static final int F16_OVERFLOW = Float.floatToRawIntBits(65520);
  private static final int INFINITY = Float.floatToRawIntBits(Float.POSITIVE_INFINITY);
  private static final int NAN = Float.floatToRawIntBits(Float.NaN);

  private final Simd simd;
  private final Assembler asm;
  private final Reg floats;
  private final Reg scales;
  private final Reg codes;
  private final Reg[] values;
  private final Reg inverses;
  private final Reg ready;

  /** The registers in a block. */
  private final int parts;

  RoundingLoop(Simd simd) {
    this.simd = simd;
    this.asm = simd.asm;
    floats = asm.number(0);
    scales = asm.number(1);
    codes = asm.number(2);
    values = simd.vectors(LEAST_BLOCKS);
    inverses = simd.vector();
    ready = simd.vector();
    parts = BLOCK / simd.target.vectorWords();
  }

  void write() {
    asm.add(floats, asm.pointer(0));
    asm.add(scales, asm.pointer(1));
    asm.add(codes, asm.pointer(2));
    simd.withTables(this::loop);
  }

  private void loop() {
    Reg blocks = asm.number(3);
    int bytes = LEAST_BLOCKS * BLOCK * Float.BYTES;
    prepare(0);
    int single = asm.skipIf(blocks, Condition.EQUAL, LEAST_BLOCKS);
    int loop = asm.loop();
    simd.prefetch(floats.at(AHEAD), bytes);
    simd.move(ready, inverses);
    prepare(LEAST_BLOCKS);
    storeCodes(ready);
    asm.add(floats, bytes);
    asm.add(scales, LEAST_BLOCKS * Float.BYTES);
    asm.add(codes, LEAST_BLOCKS * BLOCK);
    asm.add(blocks, -LEAST_BLOCKS);
    asm.repeatIf(loop, blocks, Condition.NOT_BELOW, 2 * LEAST_BLOCKS);
    asm.land(single);
    storeCodes(inverses);
  }

  private void prepare(int first) {
    findMagnitudes(first);
    storeScales(first);
  }

  private void storeCodes(Reg factors) {
    for (int part = 0; part < LEAST_BLOCKS * parts; part += values.length) {
      storeCodes(factors, part);
    }
  }

  private Mem part(int number) {
    return floats.at(number * simd.target.vectorBytes());
  }

  /** Leaves each block's largest magnitude, or a NaN, in each 128 bits of the first value. */
  private void findMagnitudes(int first) {
    Reg mask = simd.asRegister(simd.each(Integer.MAX_VALUE), inverses);
    for (int b = 0; b < values.length; b++) {
      simd.op(Op.VPAND, values[b], mask, part((first + b) * parts));
      for (int i = 1; i < parts; i++) {
        simd.op(Op.VPAND, simd.scratch, mask, part((first + b) * parts + i));
        simd.op(Op.VPMAXSD, values[b], values[b], simd.scratch);
      }
    }
    simd.addUp(Op.VPMAXSD, values);
  }

  /** Also leaves their inverses, with zero for those that are not finite. */
  private void storeScales(int first) {
    Reg scale = values[0];
    Reg fits = values[1];
    simd.op(Op.VDIVPS, scale, scale, simd.each(Float.floatToRawIntBits(Byte.MAX_VALUE)));
    simd.op(
        Op.VDIVPS,
        inverses,
        simd.asRegister(simd.each(Float.floatToRawIntBits(1)), inverses),
        scale);
    markBelow(fits, inverses, INFINITY);
    simd.op(Op.VPAND, inverses, inverses, fits);
    markBelow(fits, scale, F16_OVERFLOW);
    simd.op(Op.VPAND, inverses, inverses, fits);

    simd.op(Op.VCVTPS2PH, simd.lowHalf(scale), scale, new Imm8(0));
    simd.op(Op.VCVTPH2PS, scale, simd.lowHalf(scale));
    simd.op(Op.VPXOR, scale, scale, simd.each(NAN));
    simd.op(Op.VPAND, scale, scale, fits);
    simd.op(Op.VPXOR, scale, scale, simd.each(NAN));
    simd.op(Op.STORE_128, scales.at(first * Float.BYTES), simd.low(scale));
  }

  private void markBelow(Reg marks, Reg magnitudes, int limit) {
    simd.op(Op.VPSUBD, marks, magnitudes, simd.each(limit));
    simd.shift(Op.VPSRAD, marks, marks, Integer.SIZE - 1);
  }

  /** Rounds four registers of floats. A NaN becomes the least int, whose low byte is zero. */
  private void storeCodes(Reg factors, int first) {
    for (int i = 0; i < values.length; i++) {
      if (i % parts == 0) {
        int block = (first + i) / parts;
        simd.op(Op.VSHUFPS, simd.scratch, factors, factors, new Imm8(block * 0b01_01_01_01));
      }
      simd.op(Op.VMULPS, values[i], simd.scratch, part(first + i));
      // The last bit of a tie is 0, so setting it breaks ties away from zero and changes no other.
      simd.op(Op.VPOR, values[i], values[i], simd.each(1));
      simd.op(Op.VCVTPS2DQ, values[i], values[i]);
      simd.op(Op.VPAND, values[i], values[i], simd.each(0xFF));
    }
    simd.op(Op.VPACKSSDW, values[0], values[0], values[1]);
    simd.op(Op.VPACKSSDW, values[2], values[2], values[3]);
    simd.op(Op.VPACKUSWB, values[0], values[0], values[2]);
    int lanes = simd.target.vectorWords() / values.length;
    simd.permute(values[1], values[0], word -> word % lanes * values.length + word / lanes);
    simd.op(Op.STORE, codes.at(first * simd.target.vectorWords()), values[1]);
  }
}
