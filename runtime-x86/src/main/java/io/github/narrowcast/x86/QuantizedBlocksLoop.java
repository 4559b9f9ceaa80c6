package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.PITCH;
import static io.github.narrowcast.x86.BlockDecoder.GROUPS;

import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Blocks;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes the row products of a {@link Blocks}. Each 128 bits of a register belong to another row,
 * so all of them want the same field at the same time. The integer sums of four groups are folded
 * into a row's four words, and scaled together.
 */
final class QuantizedBlocksLoop {
  private final Simd simd;
  private final Assembler asm;
  private final BlockLayout layout;
  private final BlockDecoder decoder;
  private final RowList list;
  private final int batch;

  /** The current element in the copy of x, where each 16 bytes are repeated for every row. */
  private final Reg xAt;

  /** The first vector, plus a word for each group that is done. */
  private final Reg notesAt;

  /** For a part of x; the decoder overwrites it. */
  private final Reg x;

  private final Reg codes;

  /** By vector: the sums, four words to a row. */
  private final Reg[] totals;

  private final Multiplier multiplier;

  /** Whether x takes the signs of 8-bit codes, since {@code vpmaddubsw} would saturate on them. */
  private final boolean movesSigns;

  private final Operand shortOnes;

  /** Three stages of folding, by vector. */
  private final Reg[][] sums;

  QuantizedBlocksLoop(Simd simd, BlockLayout layout, int vectors) {
    this.simd = simd;
    this.asm = simd.asm;
    this.layout = layout;
    batch = simd.target.vectorBytes() / RowWindows.BYTES;
    list = new RowList(asm);
    xAt = asm.number(0);
    notesAt = asm.number(1);
    x = simd.vector();
    codes = simd.vector();
    decoder = new BlockDecoder(simd, layout, x);
    totals = simd.vectors(vectors);
    boolean bytes = layout.format().codeBits() == Byte.SIZE;
    movesSigns = bytes && !simd.target.hasVnni();
    // A short sums at most four products: 4 * 63 * 127 = 32004.
    multiplier = bytes ? Multiplier.ofSmallBytes(simd) : Multiplier.ofFewSmallBytes(simd);
    shortOnes = simd.constant(0x00010001);
    sums = simd.vectors(3, vectors);
  }

  /** The most vectors whose sums fit in the registers. */
  static int maxVectors(Target target) {
    return target.isWide() ? Blocks.MAX_VECTORS : 1;
  }

  void write() {
    // Any registers beyond these hold tables.
    Reg[] windows = simd.vectors(Math.min(simd.spare(), simd.target.isWide() ? 8 : 5));
    simd.withTables(() -> batches(windows));
  }

  private void batches(Reg[] windows) {
    Mem firstVector = list.end();
    Reg row = asm.number(2);
    Reg offset = asm.number(4);
    Reg results = asm.number(5);
    asm.add(xAt, asm.pointer(0));
    asm.store(firstVector, xAt);
    list.list(batch);
    copyX(offset);
    asm.move(results, asm.pointer(2));
    asm.move(row, 0);
    int batches = asm.loop();
    Reg[] current = list.current(row, batch);
    Reg[] ahead = list.ahead(row, batch);
    list.alignedSides(xAt);
    asm.move(notesAt, firstVector);
    for (Reg total : totals) {
      simd.zero(total);
    }
    list.rounds(
        offset,
        layout,
        blocks -> {
          int bytes = blocks * layout.format().blockBytes();
          list.fetch(ahead, offset, bytes);
          round(new RowWindows(simd, windows, current, offset, bytes), blocks);
        });
    store(results.at(row, Float.BYTES));
    list.repeat(batches, row, batch);
  }

  /** Copies x to the sides, since a broadcast of 16 bytes would take a shuffle each time. */
  private void copyX(Reg offset) {
    Reg to = asm.number(1);
    int length = layout.format().blockLength();
    list.alignedSides(to);
    asm.move(offset, 0);
    list.rounds(
        offset,
        layout.format().blockBytes(),
        () -> {
          for (int element = 0; element < length; element += RowWindows.BYTES) {
            for (int v = 0; v < totals.length; v++) {
              simd.op(Op.BROADCAST_128, x, xAt.at(v * PITCH * Float.BYTES + element));
              simd.op(Op.STORE, copy(to, v, element), x);
            }
          }
          asm.add(xAt, length);
          asm.add(to, length * totals.length * batch);
        });
  }

  private Mem copy(Reg start, int vector, int element) {
    return start.at((element * totals.length + vector * RowWindows.BYTES) * batch);
  }

  private void round(RowWindows windows, int blocks) {
    int groups = blocks * layout.scales().size();
    decoder.readFactors(windows, blocks);
    for (int group = 0; group < groups; group += GROUPS) {
      sum(windows, group, groups == 1);
      scale(windows, group, groups == 1 ? Op.BROADCAST_32 : Op.BROADCAST_128);
    }
    asm.add(xAt, groups * layout.group() * totals.length * batch);
    asm.add(notesAt, groups * Float.BYTES);
  }

  private void store(Mem results) {
    for (int v = 0; v < totals.length; v++) {
      simd.addPairs(Op.VADDPS, totals[v], totals[v]);
      simd.addPairs(Op.VADDPS, totals[v], totals[v]);
      simd.permute(x, totals[v], row -> row * GROUPS);
      Mem to = results.plus(BatchLoop.place(v) * Float.BYTES);
      simd.op(batch == 4 ? Op.STORE_128 : Op.STORE_64, to, simd.low(x));
    }
  }

  /** Leaves the integer sums of four groups, or four copies of one, in the first stage. */
  private void sum(RowWindows windows, int group, boolean alone) {
    int products = layout.group() / GROUPS;
    products(windows, group, sums[0]);
    if (alone) {
      fold(sums[0], sums[0], products);
      fold(sums[0], sums[0], 2 * products);
      return;
    }
    products(windows, group + 1, sums[1]);
    fold(sums[0], sums[1], products);
    products(windows, group + 2, sums[1]);
    products(windows, group + 3, sums[2]);
    fold(sums[1], sums[2], products);
    fold(sums[0], sums[1], 2 * products);
  }

  /** Spreads the sum of a group over the four words of each row. */
  private void products(RowWindows windows, int group, Reg[] into) {
    for (Reg sum : into) {
      simd.zero(sum);
    }
    for (int i = 0; i < layout.group(); i += RowWindows.BYTES) {
      int element = group * layout.group() + i;
      Reg stored = decoder.codes(windows, element, codes);
      if (movesSigns) {
        simd.op(Op.VPABSB, codes, stored);
      } else if (!stored.equals(codes)) {
        simd.op(Op.VPXOR, codes, stored, simd.each(0x80808080));
      }
      for (int v = 0; v < into.length; v++) {
        Operand factor = copy(xAt, v, element);
        if (movesSigns) {
          simd.op(Op.VPSIGNB, x, simd.asRegister(factor, x), stored);
          factor = x;
        }
        multiplier.accumulate(into[v], new Reg[] {codes}, new Operand[] {factor});
      }
    }
    for (int v = 0; multiplier.sumsShorts() && v < into.length; v++) {
      simd.op(Op.VPMADDWD, into[v], into[v], shortOnes);
    }
  }

  /** As {@link Simd#addPairs}, but cheaper if a word, a sum of so many products, fits a short. */
  private void fold(Reg[] a, Reg[] b, int products) {
    for (int v = 0; v < a.length; v++) {
      if (products * decoder.largest() * Byte.MAX_VALUE <= Short.MAX_VALUE) {
        simd.op(Op.VPACKSSDW, a[v], a[v], b[v]);
        simd.op(Op.VPMADDWD, a[v], a[v], shortOnes);
      } else {
        simd.addPairs(Op.VPADDD, a[v], b[v]);
      }
    }
  }

  private void scale(RowWindows windows, int group, Op broadcast) {
    Reg scales = decoder.scales(windows, group, codes);
    for (int v = 0; v < totals.length; v++) {
      Reg sum = sums[0][v];
      if (layout.unsignedZero() != 0 && !movesSigns) {
        simd.op(broadcast, x, note(v, Blocks.X_CORRECTIONS, group));
        simd.op(Op.VPADDD, sum, sum, x);
      }
      simd.op(Op.VCVTDQ2PS, sum, sum);
      simd.op(broadcast, x, note(v, RowLayout.X_SCALES, group));
      simd.op(Op.VMULPS, sum, sum, x);
      simd.op(Op.VFMADD231PS, totals[v], sum, scales);
    }
    if (layout.hasMinimums()) {
      Reg minimums = decoder.minimums(windows, group, codes);
      Op add = decoder.subtractsMinimums() ? Op.VFNMADD231PS : Op.VFMADD231PS;
      for (int v = 0; v < totals.length; v++) {
        simd.op(broadcast, x, note(v, Blocks.X_SUMS, group));
        simd.op(add, totals[v], x, minimums);
      }
    }
  }

  private Mem note(int vector, int plane, int group) {
    return notesAt.at((vector * PITCH + plane + group) * Float.BYTES);
  }
}
