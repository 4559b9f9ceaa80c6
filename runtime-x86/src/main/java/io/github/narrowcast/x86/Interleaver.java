package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes the instructions that read four rows of bytes in a sweep, and leave each column's four in
 * a word.
 *
 * <p>Unpacking works within 128 bits. At 512 bits each of those first gets a word from every
 * quarter, so the columns end in order. At 256 they do not: the four registers have the first 16
 * columns in their lower halves, and the others in their upper ones.
 */
final class Interleaver {
  static final int FOUR = 4;

  private final SweepLoop loop;
  private final Simd simd;
  private final boolean flips;
  private final Operand signBits;
  private final @Nullable Reg order;

  /** The interleaver may flip the top bit of each byte. */
  Interleaver(SweepLoop loop, boolean flips) {
    this.loop = loop;
    this.simd = loop.simd;
    this.flips = flips;
    signBits = simd.constant(0x80808080);
    int[] sources = new int[simd.target.vectorWords()];
    Arrays.setAll(sources, word -> word % FOUR * (sources.length / FOUR) + word / FOUR);
    order = simd.target.isWide() ? simd.inRegister(sources) : null;
  }

  /** Takes the four rows from RAX on. */
  void next(Reg[] words, Reg spare) {
    for (Reg row : words) {
      simd.op(Op.LOAD, row, RAX.at(0));
      if (order != null) {
        simd.op(Op.VPERMPS, row, order, row);
      }
      if (flips) {
        simd.op(Op.VPXOR, row, row, signBits);
      }
      loop.nextRow(1);
    }
    Reg a = words[0];
    Reg b = words[1];
    Reg c = words[2];
    Reg d = words[3];
    simd.op(Op.VPUNPCKHBW, spare, a, b);
    simd.op(Op.VPUNPCKLBW, b, a, b);
    simd.op(Op.VPUNPCKLBW, simd.scratch, c, d);
    simd.op(Op.VPUNPCKHBW, d, c, d);
    simd.op(Op.VPUNPCKLWD, a, b, simd.scratch);
    simd.op(Op.VPUNPCKHWD, b, b, simd.scratch);
    simd.op(Op.VPUNPCKLWD, c, spare, d);
    simd.op(Op.VPUNPCKHWD, d, spare, d);
  }
}
