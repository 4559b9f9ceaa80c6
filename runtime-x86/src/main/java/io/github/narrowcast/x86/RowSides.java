package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/** Writes the walk over the separate scales and zero points of a {@link RowsLoop}'s rows. */
final class RowSides {
  private final Simd simd;
  private final Assembler asm;
  private final RowList list;

  /** The log of how many bytes of codes there are for each byte of scales. */
  private final int sparsity;

  /** The scales of the batch's first row. */
  private final Reg scales;

  private final Mem rowBytes;

  /** The bytes of codes in a group. */
  private final int groupBytes;

  /** Whether a step may start within a group. */
  private final boolean hasLongGroups;

  RowSides(Simd simd, RowList list, RowLayout layout) {
    this.simd = simd;
    this.asm = simd.asm;
    this.list = list;
    groupBytes = (int) layout.storage().byteSize(layout.group());
    sparsity = Integer.numberOfTrailingZeros(groupBytes / Float.BYTES);
    hasLongGroups = layout.group() > 32;
    scales = asm.number(1);
    rowBytes = list.end().plus(RowTail.LOCALS);
  }

  /** Takes a register for {@link #spread}, in which a group has so many words. */
  Reg groupsOf(int words) {
    return simd.inRegister(word -> word / words);
  }

  void start() {
    asm.move(scales, asm.pointer(4));
    asm.move(RAX, list.bytes);
    asm.add(RAX, groupBytes - 1);
    asm.and(RAX, -groupBytes);
    asm.shiftRight(RAX, sparsity);
    asm.store(rowBytes, RAX);
  }

  /** Moves to the first row's group at an offset. Until {@link #nextBatch}, RAX is in use. */
  void firstRow(Reg offset) {
    asm.move(RAX, offset);
    asm.shiftRight(RAX, sparsity);
    if (hasLongGroups) {
      asm.and(RAX, -Float.BYTES);
    }
    asm.add(RAX, scales);
  }

  void nextRow() {
    asm.add(RAX, rowBytes);
  }

  /** The scale of the current row's group, or of a later one. */
  Mem scale(int later) {
    return RAX.at(later * Float.BYTES);
  }

  Mem zero(int later) {
    return scale(RowLayout.ZEROS + later);
  }

  /** Gives each word the float of its group, of which there are {@code count}. */
  void spread(Reg to, Reg groups, Mem floats, int count) {
    if (count > 4) {
      simd.op(Op.LOAD_256, simd.low256(to), floats);
    } else {
      simd.op(Op.LOAD_128, simd.low(to), floats);
    }
    simd.op(Op.VPERMPS, to, groups, to);
  }

  void nextBatch(int rows) {
    for (int r = 0; r < rows; r++) {
      asm.add(scales, rowBytes);
    }
  }
}
