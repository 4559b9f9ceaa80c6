package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.BlockDecoder.GROUPS;

import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * Writes the pass that decodes, for a batch of rows, what a {@link FloatBlocksLoop} cannot read
 * where it lies: the factors of a block's groups, and codes as signed bytes. They go to the sides,
 * a block after another, each 16 bytes beside those of the other rows.
 */
final class BlockNotes {
  /** Whether the notes hold the codes. */
  final boolean hasCodes;

  /** Whether they hold scales and minimums. */
  final boolean hasFactors;

  /** The rows that are decoded together. */
  final int rows;

  private final int batch;
  private final Simd simd;
  private final Assembler asm;
  private final BlockLayout layout;

  /** The notes of the current block. */
  private final Reg notes;

  /** The pieces of 16 bytes that a row has in a block: of factors, and in all. */
  private final int factorVectors;

  private final int blockVectors;

  BlockNotes(Simd simd, BlockLayout layout, Reg notes, int batch) {
    this.simd = simd;
    this.asm = simd.asm;
    this.layout = layout;
    this.notes = notes;
    this.batch = batch;
    rows = simd.target.vectorBytes() / RowWindows.BYTES;
    int bits = layout.format().codeBits();
    hasCodes = bits < Byte.SIZE && !(bits == 4 && simd.target.isWide());
    hasFactors = layout.scales().size() > 1;
    factorVectors = layout.scales().size() / GROUPS * (layout.hasMinimums() ? 2 : 1);
    blockVectors =
        factorVectors + (hasCodes ? layout.format().blockLength() / RowWindows.BYTES : 0);
  }

  void advance(int blocks) {
    asm.add(notes, blocks * blockVectors * batch * RowWindows.BYTES);
  }

  /** The codes of a row from an element on, counted from the current block. */
  Mem codes(int row, int element) {
    int length = layout.format().blockLength();
    int vector =
        element / length * blockVectors + factorVectors + element % length / RowWindows.BYTES;
    return at(vector, row).plus(element % RowWindows.BYTES);
  }

  /** The scale or the minimum of a group of the current block. */
  Mem factor(int row, int group, boolean minimum) {
    return at(group / GROUPS + (minimum ? factorVectors / 2 : 0), row)
        .plus(group % GROUPS * Float.BYTES);
  }

  private Mem at(int vector, int row) {
    return notes.at((vector * batch + row) * RowWindows.BYTES);
  }

  /** Writes the pass, which overwrites every vector register, and moves to the first block. */
  void write(RowList list, Reg[] rows, Reg offset) {
    if (blockVectors > 0) {
      list.alignedSides(notes);
      simd.withAllRegisters(() -> pass(list, rows, offset));
      list.alignedSides(notes);
    }
  }

  private void pass(RowList list, Reg[] all, Reg offset) {
    Reg value = simd.vector();
    BlockDecoder decoder = new BlockDecoder(simd, layout, simd.vector());
    Reg[] registers = simd.vectors(simd.target.isWide() ? 12 : 6);
    IntConsumer round =
        blocks -> {
          int bytes = blocks * layout.format().blockBytes();
          for (int row = 0; row < batch; row += rows) {
            Reg[] some = Arrays.copyOfRange(all, row, row + rows);
            decode(
                decoder, new RowWindows(simd, registers, some, offset, bytes), row, blocks, value);
          }
          advance(blocks);
        };
    simd.withTables(() -> list.rounds(offset, layout, round));
  }

  private void decode(BlockDecoder decoder, RowWindows windows, int row, int blocks, Reg value) {
    if (hasFactors) {
      decoder.readFactors(windows, blocks);
    }
    for (int group = 0; hasFactors && group < layout.scales().size(); group += GROUPS) {
      simd.op(Op.STORE, factor(row, group, false), decoder.scales(windows, group, value));
      if (layout.hasMinimums()) {
        simd.op(Op.STORE, factor(row, group, true), decoder.minimums(windows, group, value));
      }
    }
    for (int i = 0; hasCodes && i < blocks * layout.format().blockLength(); i += RowWindows.BYTES) {
      Reg codes = decoder.codes(windows::at, i, value);
      if (layout.unsignedZero() != 0) {
        simd.op(Op.VPSUBB, codes, codes, simd.each(layout.unsignedZero() * 0x01010101));
      }
      simd.op(Op.STORE, codes(row, i), codes);
    }
  }
}
