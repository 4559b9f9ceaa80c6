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
 * <p>The pointers are the floats, the sides and the codes. The numbers are the byte offset in each
 * of those, and then the blocks: a multiple of four.
 */
final class RoundingLoop {
  static final int BLOCK = Format.Q8_0.blockLength();

  private static final int AHEAD = 4096;
  private static final int F16_OVERFLOW = Float.floatToRawIntBits(65520);
  private static final int INFINITY = Float.floatToRawIntBits(Float.POSITIVE_INFINITY);
  private static final int NAN = Float.floatToRawIntBits(Float.NaN);

  /** Writes the stores of a round's results. */
  interface Stores {
    /** The bytes from the codes of a block to those of the next. */
    int codeBytes();

    /** Likewise for sides. */
    int sideBytes();

    /** Stores a register of codes, which it may overwrite, from one of the round's blocks on. */
    void codes(Mem to, int block, Reg codes);

    /** Ends a round, given the scales of its blocks in each 128 bits. */
    void sides(Mem to, Reg scales);
  }

  private final Simd simd;
  private final Stores stores;
  private final Assembler asm;
  private final Reg floats;
  private final Reg sides;
  private final Reg codes;
  private final Reg[] values;

  /** Of the round that is ahead, and of the one that is ready for its codes. */
  private final Reg inverses;

  private final Reg scales;
  private final Reg readyInverses;
  private final Reg readyScales;

  /** The registers in a block. */
  private final int parts;

  RoundingLoop(Simd simd, Stores stores) {
    this.stores = stores;
    this.simd = simd;
    this.asm = simd.asm;
    floats = asm.number(0);
    sides = asm.number(1);
    codes = asm.number(2);
    values = simd.vectors(LEAST_BLOCKS);
    inverses = simd.vector();
    scales = simd.vector();
    readyInverses = simd.vector();
    readyScales = simd.vector();
    parts = BLOCK / simd.target.vectorWords();
  }

  void write() {
    asm.add(floats, asm.pointer(0));
    asm.add(sides, asm.pointer(1));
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
    simd.move(readyInverses, inverses);
    simd.move(readyScales, scales);
    prepare(LEAST_BLOCKS);
    store(readyInverses, readyScales);
    asm.add(floats, bytes);
    asm.add(sides, LEAST_BLOCKS * stores.sideBytes());
    asm.add(codes, LEAST_BLOCKS * stores.codeBytes());
    asm.add(blocks, -LEAST_BLOCKS);
    asm.repeatIf(loop, blocks, Condition.NOT_BELOW, 2 * LEAST_BLOCKS);
    asm.land(single);
    store(inverses, scales);
  }

  private void prepare(int first) {
    findMagnitudes(first);
    findScales();
  }

  private void store(Reg factors, Reg stored) {
    for (int part = 0; part < LEAST_BLOCKS * parts; part += values.length) {
      storeCodes(factors, part);
    }
    stores.sides(sides.at(0), stored);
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

  /** Turns those into scales, and into their inverses, with zero for those that are not finite. */
  private void findScales() {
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
    simd.op(Op.VPXOR, scales, scale, simd.each(NAN));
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
    stores.codes(codes.at(first / parts * stores.codeBytes()), first / parts, values[1]);
  }
}
