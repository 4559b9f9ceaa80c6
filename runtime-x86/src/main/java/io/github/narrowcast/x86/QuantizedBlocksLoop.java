package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.PITCH;
import static io.github.narrowcast.x86.BlockDecoder.GROUPS;

import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Blocks;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;

/**
 * Writes the row products of a {@link Blocks}. Each 128 bits of a register belong to another row,
 * so all of them want the same field at the same time. A row's four words get the {@link GroupSums}
 * of four groups, which are scaled together.
 */
final class QuantizedBlocksLoop {
  /** The registers that are kept for windows, where there are that many. */
  private static final int WINDOWS = 2;

  private final Simd simd;
  private final Assembler asm;
  private final BlockLayout layout;
  private final GroupSums groups;
  private final BlockDecoder decoder;
  private final RowList list;
  private final int batch;
  private final int vectors;

  /** The current element of x, and later of its copy. */
  private final Reg xAt;

  /** The first vector, plus a word for each group that is done. */
  private final Reg notesAt;

  /** By vector: the sums, four words to a row. */
  private final Operand[] totals;

  QuantizedBlocksLoop(Simd simd, BlockLayout layout, int vectors) {
    this.simd = simd;
    this.asm = simd.asm;
    this.layout = layout;
    this.vectors = vectors;
    batch = simd.target.vectorBytes() / RowWindows.BYTES;
    list = new RowList(simd);
    xAt = asm.number(0);
    notesAt = asm.number(1);
    groups = new GroupSums(simd, layout, vectors, xAt);
    decoder = groups.decoder;
    totals = kept(0);
    groups.takePlaces(() -> kept(1));
  }

  /** A place for each vector: in registers if those leave room for windows, or on the stack. */
  private Operand[] kept(int number) {
    if (simd.spare() > vectors + WINDOWS) {
      return simd.vectors(vectors);
    }
    Operand[] places = new Operand[vectors];
    Arrays.setAll(places, v -> list.end().plus((1 + number * vectors + v) * Simd.LINE));
    return places;
  }

  void write() {
    // Any registers beyond these hold tables, of which the mask for nibbles is needed most.
    int wanted = simd.target.isWide() ? 8 : 4;
    int least = Math.min(WINDOWS, simd.spare());
    Reg[] windows = simd.vectors(Math.clamp(simd.spare() - 1, least, wanted));
    simd.withTables(() -> {
      decoder.keepNibbleMask();
      batches(windows);
    });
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
    simd.zero(groups.x);
    for (Operand total : totals) {
      simd.move(total, groups.x);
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

  private void copyX(Reg offset) {
    Reg to = asm.number(1);
    list.alignedSides(to);
    list.rounds(
        offset,
        layout,
        blocks -> {
          int length = blocks * layout.format().blockLength();
          groups.copyX(to, length);
          asm.add(xAt, length);
          asm.add(to, groups.copyBytes(length));
        });
  }

  private void round(RowWindows windows, int blocks) {
    int count = blocks * layout.scales().size();
    decoder.readFactors(windows, blocks);
    for (int group = 0; group < count; group += GROUPS) {
      int first = group;
      groups.sum(windows, group, count == 1, v -> note(v, Blocks.X_CORRECTIONS, first));
      scale(windows, group, count == 1 ? Op.BROADCAST_32 : Op.BROADCAST_128);
    }
    asm.add(xAt, groups.copyBytes(count * layout.group()));
    asm.add(notesAt, count * Float.BYTES);
  }

  /**
   * Adds the sums to the totals. One that is on the stack passes through the register of its sum.
   */
  private void scale(RowWindows windows, int group, Op broadcast) {
    Reg x = groups.x;
    Reg scales = decoder.scales(windows, group, groups.codes);
    for (int v = 0; v < vectors; v++) {
      Reg sum = groups.sums[v];
      simd.op(Op.VCVTDQ2PS, sum, sum);
      simd.op(broadcast, x, note(v, RowLayout.X_SCALES, group));
      simd.op(Op.VMULPS, sum, sum, x);
      if (totals[v] instanceof Reg total) {
        simd.op(Op.VFMADD231PS, total, sum, scales);
      } else {
        simd.op(Op.VFMADD213PS, sum, scales, totals[v]);
      }
    }
    Reg minimums = layout.hasMinimums() ? decoder.minimums(windows, group, groups.codes) : null;
    for (int v = 0; v < vectors; v++) {
      Reg total = totals[v] instanceof Reg register ? register : groups.sums[v];
      if (minimums != null) {
        simd.op(broadcast, x, note(v, Blocks.X_SUMS, group));
        simd.op(decoder.subtractsMinimums() ? Op.VFNMADD231PS : Op.VFMADD231PS, total, x, minimums);
      }
      simd.move(totals[v], total);
    }
  }

  private Mem note(int vector, int plane, int group) {
    return notesAt.at((vector * PITCH + plane + group) * Float.BYTES);
  }

  private void store(Mem results) {
    for (int v = 0; v < vectors; v++) {
      Reg total = simd.asRegister(totals[v], groups.codes);
      simd.addPairs(Op.VADDPS, total, total);
      simd.addPairs(Op.VADDPS, total, total);
      simd.permute(groups.x, total, row -> row * GROUPS);
      Mem to = results.plus(BatchLoop.place(v) * Float.BYTES);
      simd.op(batch == 4 ? Op.STORE_128 : Op.STORE_64, to, simd.low(groups.x));
    }
  }
}
