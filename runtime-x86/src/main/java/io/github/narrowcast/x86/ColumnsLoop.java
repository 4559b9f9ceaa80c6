package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.tile.ColumnProducts;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.function.BiConsumer;

/**
 * Writes a routine of {@link ColumnProducts}: weights are held in registers, a lane for each
 * column, while they meet every vector.
 *
 * <p>The pointers are x, the sums and the memory. The numbers are the offset of x, the start and
 * stride of the memory, and the offset and pitch of the sums, all in bytes, and then {@link
 * #counts}.
 */
abstract class ColumnsLoop {
  private static final int FIELD = 20;

  final Simd simd;
  final Assembler asm;
  final Reg x;
  final Reg start;
  final Reg stride;
  final Reg pitch;
  final Reg columns;
  final Reg depth;

  /** The first of the columns that are held. */
  final Reg column;

  final Reg vectors;

  /** Free but for {@link #eachVector}, which counts in it. */
  final Reg left;

  private final Reg sums;
  private final Reg xAt;

  ColumnsLoop(Simd simd) {
    this.simd = simd;
    this.asm = simd.asm;
    x = asm.number(0);
    start = asm.number(1);
    stride = asm.number(2);
    sums = asm.number(3);
    pitch = asm.number(4);
    vectors = asm.number(5);
    columns = asm.takeField(vectors, FIELD);
    depth = asm.takeField(vectors, FIELD);
    column = asm.register();
    left = asm.register();
    xAt = asm.register();
    asm.add(x, asm.pointer(0));
    asm.add(sums, asm.pointer(1));
    asm.add(start, asm.pointer(2));
  }

  /** Three counts in one number, as there are only six. */
  static long counts(int columns, int depth, int vectors) {
    return ((long) vectors << FIELD | depth) << FIELD | columns;
  }

  /** Splits the bytes of x in {@code low} into nibbles. The high ones keep any sign. */
  final void split(Reg low, Reg high, RowLayout.Bytes layout) {
    Mem mask = simd.inMemory(0x0F0F0F0F);
    simd.nibbles(high, low, 1, mask);
    simd.nibbles(low, low, 0, mask);
    if (!layout.unsignedX()) {
      simd.op(Op.VPXOR, high, high, simd.inMemory(0x08080808));
      simd.op(Op.VPSUBB, high, high, simd.inMemory(0x08080808));
    }
  }

  /** Adds up pairs of shorts that sum products with the low (0) or the high (1) nibbles. */
  final void widen(Reg shorts, int part) {
    simd.op(Op.VPMADDWD, shorts, shorts, simd.inMemory(0x00010001 << (4 * part)));
  }

  /**
   * The place of the held columns so many pitches before the first sums. It takes {@link #left}.
   */
  final Mem beforeSums(int pitches) {
    asm.address(left, sums.at(column, Float.BYTES));
    for (int i = 0; i < pitches; i++) {
      asm.subtract(left, pitch);
    }
    return left.at(0);
  }

  /** Repeats a body for the terms and the sums of each vector, given the terms of the first. */
  final void eachVector(Mem terms, BiConsumer<Mem, Mem> body) {
    eachVector(terms, ColumnProducts.PITCH * Float.BYTES, body);
  }

  /** Likewise for terms that lie so many bytes apart. */
  final void eachVector(Mem terms, int distance, BiConsumer<Mem, Mem> body) {
    asm.move(left, vectors);
    asm.address(xAt, terms);
    asm.address(RAX, sums.at(column, Float.BYTES));
    int loop = asm.loop();
    body.accept(xAt.at(0), RAX.at(0));
    asm.add(RAX, pitch);
    asm.add(xAt, distance);
    asm.add(left, -1);
    asm.repeatIf(loop, left, Condition.NOT_BELOW, 1);
  }
}
