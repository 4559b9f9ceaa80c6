package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.BlockProducts.MAX_ROWS;
import static io.github.narrowcast.tile.BlockProducts.PITCH;
import static io.github.narrowcast.tile.BlockProducts.PLANE;
import static io.github.narrowcast.x86.BlockDecoder.GROUPS;

import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes the block products of any layout, as a {@link RowRoutine}.
 *
 * <p>Each 128 bits of a register belong to another row, so all of them want the same field at the
 * same time, and x is broadcast in its own order. The integer sums of four groups are folded into a
 * row's four words, and scaled together.
 */
final class BlockProductsLoop {
  private static final int SCALES = 0;
  private static final int CORRECTIONS = 1;
  private static final int SCALED_SUMS = 2;

  private final Simd simd;
  private final Assembler asm;
  private final BlockLayout layout;
  private final int batch;
  private final RowList list;
  private final BlockDecoder decoder;
  private final Multiplier multiplier;

  /** Whether x takes the signs of 8-bit codes, since {@code vpmaddubsw} would saturate on them. */
  private final boolean movesSigns;

  private final Reg xAt;
  private final Reg notesAt;
  private final Reg left;
  private final Reg offset;

  private final Reg x;
  private final Reg codes;
  private final Operand shortOnes;
  private final Reg[] totals;

  /** Three stages of folding, by vector. */
  private final Reg[][] sums;

  private final Reg[] windowRegisters;

  BlockProductsLoop(Simd simd, BlockLayout layout, int vectors) {
    this.simd = simd;
    this.asm = simd.asm;
    this.layout = layout;
    batch = simd.target.vectorBytes() / RowWindows.BYTES;
    list = new RowList(asm);
    xAt = asm.number(0);
    notesAt = asm.number(1);
    left = asm.number(3);
    offset = asm.number(4);

    boolean bytes = layout.format().codeBits() == Byte.SIZE;
    movesSigns = bytes && !simd.target.hasVnni();
    // A short sums at most four products: 4 * 63 * 127 = 32004.
    multiplier = bytes ? Multiplier.ofSmallBytes(simd) : Multiplier.ofFewSmallBytes(simd);
    x = simd.vector();
    codes = simd.vector();
    decoder = new BlockDecoder(simd, layout, x);
    shortOnes = simd.constant(0x00010001);
    totals = simd.vectors(vectors);
    sums = simd.vectors(3, vectors);
    // Any registers beyond these hold tables.
    windowRegisters = simd.vectors(Math.min(simd.spare(), simd.target.isWide() ? 8 : 5));
  }

  void write() {
    simd.withTables(this::batches);
  }

  private void batches() {
    Mem firstVector = list.end();
    asm.store(firstVector, asm.number(0));
    list.list(batch);
    Reg row = asm.number(2);
    Reg results = asm.number(5);
    asm.move(results, asm.pointer(2));
    asm.move(row, 0);

    int batches = asm.loop();
    Reg[] current = list.current(row, batch);
    Reg[] ahead = list.ahead(row, batch);
    // A vector's codes and its notes are the same number of bytes into their arrays.
    asm.move(xAt, firstVector);
    asm.move(notesAt, firstVector);
    asm.add(xAt, asm.pointer(0));
    asm.add(notesAt, asm.pointer(4));
    asm.move(left, list.bytes);
    asm.move(offset, 0);
    for (Reg total : totals) {
      simd.zero(total);
    }
    if (layout.scales().size() == 1) {
      rounds(GROUPS, current, ahead);
    }
    rounds(1, current, ahead);
    store(results.at(row, Float.BYTES));
    list.repeat(batches, row, batch);
  }

  /** Takes some blocks at a time while that many remain. */
  private void rounds(int blocks, Reg[] rows, Reg[] ahead) {
    int bytes = blocks * layout.format().blockBytes();
    int groups = blocks * layout.scales().size();
    int tooFew = asm.skipIf(left, Condition.BELOW, bytes);
    int loop = asm.loop();
    for (Reg row : ahead) {
      for (int at = 0; at < bytes; at += Simd.LINE) {
        asm.prefetchFar(row.at(offset, 1).plus(at));
      }
    }
    RowWindows windows = new RowWindows(simd, windowRegisters, rows, offset, bytes);
    decoder.readFactors(windows, blocks);
    for (int group = 0; group < groups; group += GROUPS) {
      sum(windows, group, groups == 1);
      scale(windows, group, groups == 1 ? Op.VBROADCASTSS : Op.BROADCAST_128);
    }
    asm.add(xAt, groups * layout.group());
    asm.add(notesAt, groups * Float.BYTES);
    asm.add(offset, bytes);
    asm.add(left, -bytes);
    asm.repeatIf(loop, left, Condition.NOT_BELOW, bytes);
    asm.land(tooFew);
  }

  /** Leaves the integer sums of four groups, or four copies of one, in the first stage. */
  private void sum(RowWindows windows, int group, boolean alone) {
    int products = layout.group() / GROUPS;
    multiply(windows, group, sums[0]);
    if (alone) {
      fold(sums[0], sums[0], products);
      fold(sums[0], sums[0], 2 * products);
      return;
    }
    multiply(windows, group + 1, sums[1]);
    fold(sums[0], sums[1], products);
    multiply(windows, group + 2, sums[1]);
    multiply(windows, group + 3, sums[2]);
    fold(sums[1], sums[2], products);
    fold(sums[0], sums[1], 2 * products);
  }

  /** Spreads the sum of a group over the four words of each row. */
  private void multiply(RowWindows windows, int group, Reg[] into) {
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
        simd.op(Op.BROADCAST_128, x, xAt.at(v * PITCH + element));
        if (movesSigns) {
          simd.op(Op.VPSIGNB, x, x, stored);
        }
        multiplier.accumulate(into[v], new Reg[] {codes}, new Reg[] {x});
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
      if (BlockDecoder.zero(layout) != 0 && !movesSigns) {
        simd.op(broadcast, x, note(v, CORRECTIONS, group));
        simd.op(Op.VPADDD, sum, sum, x);
      }
      simd.op(Op.VCVTDQ2PS, sum, sum);
      simd.op(broadcast, x, note(v, SCALES, group));
      simd.op(Op.VMULPS, sum, sum, x);
      simd.op(Op.VFMADD231PS, totals[v], sum, scales);
    }
    if (layout.hasMinimums()) {
      Reg minimums = decoder.minimums(windows, group, codes);
      Op add = decoder.subtractsMinimums() ? Op.VFNMADD231PS : Op.VFMADD231PS;
      for (int v = 0; v < totals.length; v++) {
        simd.op(broadcast, x, note(v, SCALED_SUMS, group));
        simd.op(add, totals[v], x, minimums);
      }
    }
  }

  private Mem note(int vector, int plane, int group) {
    return notesAt.at(vector * PITCH + (plane * PLANE + group) * Float.BYTES);
  }

  private void store(Mem results) {
    for (int v = 0; v < totals.length; v++) {
      simd.addPairs(Op.VADDPS, totals[v], totals[v]);
      simd.addPairs(Op.VADDPS, totals[v], totals[v]);
      simd.permute(x, totals[v], row -> row * GROUPS);
      Mem to = results.plus(v * MAX_ROWS * Float.BYTES);
      simd.op(batch == 4 ? Op.STORE_128 : Op.STORE_64, to, simd.low(x));
    }
  }
}
