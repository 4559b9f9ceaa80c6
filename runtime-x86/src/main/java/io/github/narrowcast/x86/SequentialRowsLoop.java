package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.PITCH;
import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.Word;
import io.github.narrowcast.x86.Operand.Imm8;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes the row products of a {@link RowLayout.Sequential}. Sixteen bytes of eight rows are
 * transposed at a time, so that a lane is a row. It needs a {@link Target#narrowed} target: wider
 * registers would only read more rows at once, which the caches follow badly.
 */
final class SequentialRowsLoop {
  /** The bytes of a row in a step. */
  static final int STEP = 16;

  private static final int WORDS = STEP / Integer.BYTES;
  private static final int LANES = 8;

  private final Simd simd;
  private final Assembler asm;
  private final DType dtype;
  private final Multiplier multiplier;
  private final RowList list;
  private final Reg x;
  private final Reg row;
  private final Reg offset;

  /** Four for the rows, and two to transpose and widen them in. */
  private final Reg[] work;

  /** By vector. */
  private final Reg[] sums;

  SequentialRowsLoop(Simd simd, RowLayout.Sequential layout, int vectors) {
    this.simd = simd;
    asm = simd.asm;
    dtype = layout.storage();
    multiplier = Multiplier.of(simd, Word.SEQUENTIAL_FLOATS);
    list = new RowList(simd);
    x = asm.number(0);
    row = asm.number(2);
    offset = asm.number(4);
    work = simd.vectors(WORDS + 2);
    sums = simd.vectors(vectors);
  }

  void write() {
    Reg ahead = asm.number(1);
    Reg results = asm.number(5);
    list.list(LANES);
    asm.add(x, asm.pointer(0));
    asm.move(results, asm.pointer(2));
    asm.move(row, 0);
    int batches = asm.loop();
    Mem first = results.at(row, Float.BYTES);
    for (int v = 0; v < sums.length; v++) {
      simd.op(Op.LOAD, sums[v], first.plus(BatchLoop.place(v) * Float.BYTES));
    }
    // The next batch is fetched as one stream, which is right if rows lie back to back.
    asm.move(ahead, list.address(row, LANES));
    asm.move(offset, 0);
    list.rounds(
        offset,
        STEP,
        () -> {
          simd.prefetchFar(ahead.at(0), LANES * STEP);
          asm.add(ahead, LANES * STEP);
          load();
          addWords();
        });
    for (int v = 0; v < sums.length; v++) {
      simd.op(Op.STORE, first.plus(BatchLoop.place(v) * Float.BYTES), sums[v]);
    }
    list.repeat(batches, row, LANES);
  }

  /** Loads a step of the rows, each beside the one four later. */
  private void load() {
    for (int r = 0; r < WORDS; r++) {
      asm.move(RAX, list.address(row, r));
      simd.op(Op.LOAD_128, simd.low(work[r]), RAX.at(offset, 1));
      asm.move(RAX, list.address(row, WORDS + r));
      simd.op(Op.INSERT_128_IN_256, work[r], work[r], RAX.at(offset, 1), new Imm8(1));
    }
  }

  private void addWords() {
    // Each of these holds two words of two rows: the first two words, and then the last two.
    Reg[][] pairs = {{work[4], work[1]}, {work[0], work[2]}};
    for (int p = 0; p < 2; p++) {
      simd.op(Op.VSHUFPS, pairs[0][p], work[2 * p], work[2 * p + 1], new Imm8(0b01_00_01_00));
      simd.op(Op.VSHUFPS, pairs[1][p], work[2 * p], work[2 * p + 1], new Imm8(0b11_10_11_10));
    }
    for (int word = 0; word < WORDS; word++) {
      Reg[] from = pairs[word / 2];
      Imm8 picks = new Imm8(word % 2 == 0 ? 0b10_00_10_00 : 0b11_01_11_01);
      simd.op(Op.VSHUFPS, work[3], from[0], from[1], picks);
      Reg[] terms = widen(work[3], work[5]);
      for (int t = 0; t < terms.length; t++) {
        add(terms[t], word * terms.length + t);
      }
    }
  }

  /** Returns the floats in a word of each row, in order. */
  private Reg[] widen(Reg words, Reg spare) {
    if (dtype == DType.F32) {
      return new Reg[] {words};
    }
    if (dtype == DType.BF16) {
      simd.shift(Op.VPSLLD, spare, words, Short.SIZE);
      simd.op(Op.VPAND, words, words, simd.inMemory(0xFFFF0000));
    } else {
      int[] firstsThenSeconds = {0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15};
      simd.op(Op.VPSHUFB, words, words, asm.table(simd.repeated(firstsThenSeconds)));
      simd.op(Op.VPERMQ, spare, words, new Imm8(0b10_00));
      simd.op(Op.VPERMQ, words, words, new Imm8(0b11_01));
      simd.op(Op.VCVTPH2PS, spare, simd.low(spare));
      simd.op(Op.VCVTPH2PS, words, simd.low(words));
    }
    return new Reg[] {spare, words};
  }

  private void add(Reg values, int term) {
    Mem terms = x.at(offset, Float.SIZE / dtype.bits());
    for (int v = 0; v < sums.length; v++) {
      simd.op(Op.BROADCAST_32, simd.scratch, terms.plus((v * PITCH + term) * Float.BYTES));
      multiplier.accumulate(sums[v], simd.scratch, values);
    }
  }
}
