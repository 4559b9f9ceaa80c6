package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.MAX_ROWS;
import static io.github.narrowcast.tile.RowProducts.PITCH;
import static io.github.narrowcast.x86.BlockDecoder.GROUPS;

import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes a {@link RowRoutine} for the blocks of any format. Each 128 bits of a register belong to
 * another row, so all of them want the same field at the same time, and x is broadcast in its own
 * order.
 */
abstract class BlocksLoop {
  final Simd simd;
  final Assembler asm;
  final BlockLayout layout;
  final BlockDecoder decoder;

  /** The first vector, plus a word for each group that is done. */
  final Reg notesAt;

  /** For a part of x; the decoder overwrites it. */
  final Reg x;

  final Reg codes;

  /** By vector: the sums, four words to a row. */
  final Reg[] totals;

  /** The current element of the first vector, or of the copy. */
  private final Reg xAt;

  /** Whether x is first copied, with each piece repeated, since a broadcast takes a shuffle. */
  private final boolean copiesX;

  private final int xBytes;
  private final int batch;
  private final RowList list;
  private final Reg left;
  private final Reg offset;

  BlocksLoop(Simd simd, BlockLayout layout, int vectors, int xBytes) {
    this.xBytes = xBytes;
    copiesX = xBytes * vectors <= RowLayout.COPIED_X_BYTES;
    this.simd = simd;
    this.asm = simd.asm;
    this.layout = layout;
    batch = simd.target.vectorBytes() / RowWindows.BYTES;
    list = new RowList(asm);
    xAt = asm.number(0);
    notesAt = asm.number(1);
    left = asm.number(3);
    offset = asm.number(4);
    x = simd.vector();
    codes = simd.vector();
    decoder = new BlockDecoder(simd, layout, x);
    totals = simd.vectors(vectors);
  }

  /** The most vectors whose sums fit in the registers. */
  static int maxVectors(Target target) {
    return target.isWide() ? 4 : 1;
  }

  /** Returns 16 bytes of a vector, from an element of the current round, for every row. */
  final Operand x(int vector, int element) {
    int at = element * xBytes;
    if (copiesX) {
      return xAt.at((at * totals.length + vector * RowWindows.BYTES) * batch);
    }
    simd.op(Op.BROADCAST_128, x, xAt.at(vector * PITCH * Float.BYTES + at));
    return x;
  }

  /** Adds {@code count} groups, four or one, to the totals. */
  abstract void multiply(RowWindows windows, int group, int count);

  /** Runs before each batch. */
  void start() {}

  /** Runs once the sums of a batch are complete. */
  void settle() {}

  final void write() {
    // Any registers beyond these hold tables.
    Reg[] windows = simd.vectors(Math.min(simd.spare(), simd.target.isWide() ? 8 : 5));
    simd.withTables(() -> batches(windows));
  }

  private void batches(Reg[] windows) {
    Mem firstVector = list.end();
    asm.add(xAt, asm.pointer(0));
    asm.store(firstVector, xAt);
    list.list(batch);
    Mem start = firstVector;
    if (copiesX) {
      start = firstVector.plus(Long.BYTES);
      copyX(start);
    }
    Reg row = asm.number(2);
    Reg results = asm.number(5);
    asm.move(results, asm.pointer(2));
    asm.move(row, 0);

    int batches = asm.loop();
    Reg[] current = list.current(row, batch);
    Reg[] ahead = list.ahead(row, batch);

    asm.move(xAt, start);
    asm.move(notesAt, firstVector);
    asm.move(left, list.bytes);
    asm.move(offset, 0);
    for (Reg total : totals) {
      simd.zero(total);
    }
    start();
    if (layout.scales().size() == 1) {
      rounds(GROUPS, current, ahead, windows);
    }
    rounds(1, current, ahead, windows);
    settle();
    store(results.at(row, Float.BYTES));
    list.repeat(batches, row, batch);
  }

  /** Copies x to the first whole cache line of the sides, whose address it stores. */
  private void copyX(Mem start) {
    Reg to = asm.number(1);
    asm.move(to, asm.pointer(4));
    asm.add(to, Simd.LINE - 1);
    asm.and(to, -Simd.LINE);
    asm.store(start, to);
    int blockBytes = layout.format().blockBytes();
    int block = asm.loop();
    for (int at = 0; at < layout.format().blockLength() * xBytes; at += RowWindows.BYTES) {
      for (int v = 0; v < totals.length; v++) {
        simd.op(Op.BROADCAST_128, x, xAt.at(v * PITCH * Float.BYTES + at));
        simd.op(Op.STORE, to.at((at * totals.length + v * RowWindows.BYTES) * batch), x);
      }
    }
    asm.add(xAt, layout.format().blockLength() * xBytes);
    asm.add(to, layout.format().blockLength() * xBytes * totals.length * batch);
    asm.add(left, -blockBytes);
    asm.repeatIf(block, left, Condition.NOT_BELOW, blockBytes);
  }

  /** Takes some blocks at a time while that many remain. */
  private void rounds(int blocks, Reg[] rows, Reg[] ahead, Reg[] registers) {
    int bytes = blocks * layout.format().blockBytes();
    int groups = blocks * layout.scales().size();
    int tooFew = asm.skipIf(left, Condition.BELOW, bytes);
    int loop = asm.loop();
    for (Reg row : ahead) {
      for (int at = 0; at < bytes; at += Simd.LINE) {
        asm.prefetchFar(row.at(offset, 1).plus(at));
      }
    }
    RowWindows windows = new RowWindows(simd, registers, rows, offset, bytes);
    decoder.readFactors(windows, blocks);
    for (int group = 0; group < groups; group += GROUPS) {
      multiply(windows, group, Math.min(groups, GROUPS));
    }
    asm.add(xAt, groups * layout.group() * xBytes * (copiesX ? totals.length * batch : 1));
    asm.add(notesAt, groups * Float.BYTES);
    asm.add(offset, bytes);
    asm.add(left, -bytes);
    asm.repeatIf(loop, left, Condition.NOT_BELOW, bytes);
    asm.land(tooFew);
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
