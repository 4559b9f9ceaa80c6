package io.github.narrowcast.x86;

import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Reg;

/** Finds the largest magnitude among the signed bytes of some words, at 256 bits. */
final class LargestByte {
  private static final int WORDS = 8;

  final Routine routine;

  LargestByte(Target target) {
    routine = new Routine(target.narrowed(), LargestByte::write);
  }

  int of(float[] words, int at, int count, float[] scratch) {
    Checks.multiple("count", count, WORDS, RowProducts.MAX_BYTES / Float.BYTES);
    Checks.span("words", at, count, words.length);
    Checks.span("scratch", 0, 1, scratch.length);
    long from = (long) at * Float.BYTES;
    NativeCall.three(
        routine.address(),
        from,
        from + (long) count * Float.BYTES,
        0,
        0,
        0,
        0,
        words,
        scratch,
        scratch);
    int four = Float.floatToRawIntBits(scratch[0]);
    return Math.max(
        Math.max(four & 0xFF, four >> 8 & 0xFF), Math.max(four >> 16 & 0xFF, four >>> 24));
  }

  /** The numbers are the byte offsets of the start and the end in the first pointer. */
  private static void write(Simd simd) {
    Assembler asm = simd.asm;
    Reg at = asm.number(0);
    Reg array = asm.number(2);
    Reg largest = simd.vector();
    asm.move(array, asm.pointer(0));
    simd.zero(largest);
    int loop = asm.loop();
    simd.op(Op.VPABSB, simd.scratch, array.at(at, 1));
    simd.op(Op.VPMAXUB, largest, largest, simd.scratch);
    asm.add(at, WORDS * Float.BYTES);
    asm.repeatIf(loop, at, Condition.BELOW, asm.number(1));
    simd.addUp(Op.VPMAXUB, new Reg[] {largest, largest});
    asm.move(array, asm.pointer(1));
    simd.op(Op.STORE_32, array.at(0), simd.low(largest));
  }
}
