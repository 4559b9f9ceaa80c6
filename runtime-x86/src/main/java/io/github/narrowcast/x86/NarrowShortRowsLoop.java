package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.ColumnProducts.PITCH;
import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.tile.ColumnProducts;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;

/**
 * Writes the {@link ColumnProducts#transposed} products of bytes with AVX2. A register of each of
 * eight stored rows is transposed at a time, and meets the nibbles of x, which are split onto the
 * stack first. A last step that is not whole starts early, and has zeros in x for what is done.
 */
final class NarrowShortRowsLoop extends ColumnsLoop {
  /** The bytes of a row in a step, and so the least depth. */
  static final int STEP = 32;

  // Measured: beyond these, row products and panels are faster.
  static final int MAX_DEPTH = 127;
  static final int MAX_VECTORS = 13;

  /** The bytes on the stack for the low or the high nibbles of a vector. */
  private static final int PLANE = MAX_DEPTH + 1;

  private static final int WORDS = STEP / Integer.BYTES;

  /** The bytes by which fetching runs ahead. */
  private static final int AHEAD = 4096;

  private final RowLayout.Bytes layout;
  private final Multiplier multiplier;
  private final Reg factor;

  /** By nibble of x. */
  private final Reg[] shorts;

  private final Reg total;
  private final Reg[] words;
  private Reg spare;

  private final Reg offset;

  /** The offset of the last step in a row. */
  private final Reg last;

  NarrowShortRowsLoop(Simd simd, RowLayout.Bytes layout) {
    super(simd);
    this.layout = layout;
    multiplier = Multiplier.ofFewSmallBytes(simd);
    factor = simd.vector();
    shorts = simd.vectors(2);
    total = simd.vector();
    words = simd.vectors(WORDS);
    spare = simd.vector();
    offset = asm.register();
    last = asm.register();
  }

  void write() {
    Reg ahead = asm.register();
    asm.address(last, depth.at(-STEP));
    splitX(ahead);
    asm.move(column, 0);
    int across = asm.loop();
    // What follows is fetched as one stream, which is right if rows lie back to back.
    asm.address(ahead, start.at(AHEAD));
    eachStep(() -> {
      simd.prefetch(ahead.at(0), WORDS * STEP);
      asm.add(ahead, WORDS * STEP);
      asm.add(RAX, start);
      transpose();
      eachVector(asm.locals().plus(offset, 1), 2 * PLANE, this::multiply);
    });
    asm.address(start, start.at(stride, WORDS));
    asm.add(column, WORDS);
    asm.repeatIf(across, column, Condition.BELOW, columns);
  }

  /** Repeats a body along the depth. RAX has the offset at which its step starts in a row. */
  private void eachStep(Runnable body) {
    asm.move(offset, 0);
    int loop = asm.loop();
    asm.move(RAX, offset);
    asm.clamp(RAX, last);
    body.run();
    asm.add(offset, STEP);
    asm.repeatIf(loop, offset, Condition.BELOW, depth);
  }

  private void splitX(Reg to) {
    int[] zerosThenOnes = new int[2 * WORDS];
    Arrays.fill(zerosThenOnes, WORDS, zerosThenOnes.length, -1);
    asm.address(to, asm.locals());
    asm.move(column, vectors);
    int loop = asm.loop();
    eachStep(() -> {
      simd.op(Op.LOAD, shorts[0], x.at(RAX, 1));
      asm.subtract(RAX, offset);
      asm.address(left, asm.table(zerosThenOnes).plus(STEP));
      simd.op(Op.VPAND, shorts[0], shorts[0], left.at(RAX, 1));
      split(shorts[0], shorts[1], layout);
      for (int part = 0; part < shorts.length; part++) {
        simd.op(Op.STORE, to.at(offset, 1).plus(part * PLANE), shorts[part]);
      }
    });
    asm.add(x, PITCH * Float.BYTES);
    asm.add(to, 2 * PLANE);
    asm.add(column, -1);
    asm.repeatIf(loop, column, Condition.NOT_BELOW, 1);
  }

  private void transpose() {
    for (int row = 0; row < WORDS; row++) {
      simd.op(Op.LOAD, words[row], row % 2 == 0 ? RAX.at(0) : RAX.at(stride, 1));
      if (row % 2 == 1) {
        asm.address(RAX, RAX.at(stride, 2));
      }
      if (layout.lift() != 0) {
        simd.op(Op.VPXOR, words[row], words[row], simd.inMemory(0x80808080));
      }
    }
    spare = simd.transpose(words, spare);
  }

  /** A short holds 16 products of a nibble and a signed byte, or 8 with an unsigned one. */
  private void multiply(Mem terms, Mem sums) {
    int together = layout.unsignedX() ? WORDS : WORDS / 2;
    for (int i = 0; i < WORDS; i++) {
      for (int part = 0; part < shorts.length; part++) {
        simd.op(Op.BROADCAST_32, factor, terms.plus(part * PLANE + i * Integer.BYTES));
        Reg unsigned = layout.unsignedX() ? factor : words[i];
        Reg signed = layout.unsignedX() ? words[i] : factor;
        multiplier.addTerm(shorts[part], unsigned, signed, i % together > 0);
      }
      if ((i + 1) % together == 0) {
        widen(shorts[0], 0);
        widen(shorts[1], 1);
        simd.op(Op.VPADDD, shorts[0], shorts[0], shorts[1]);
        simd.op(Op.VPADDD, total, shorts[0], i < together ? sums : total);
      }
    }
    simd.op(Op.STORE, sums, total);
  }
}
