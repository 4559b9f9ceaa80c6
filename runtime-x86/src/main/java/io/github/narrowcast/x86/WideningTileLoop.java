package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.tile.Word;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes the tile of full-range bytes for processors without VNNI. It multiplies the even bytes and
 * then the odd ones as shorts, since {@code vpmaddubsw} would saturate. A is widened once, onto the
 * stack, for all the panels of a call.
 */
final class WideningTileLoop extends DotTileLoop {
  /** The most steps in a call, and the words from a row's even bytes to its odd ones. */
  static final int MAX_STEPS = 256;

  private static final int PLANE_BYTES = MAX_STEPS * Integer.BYTES;

  WideningTileLoop(Simd simd, int rows, int vectors, boolean add) {
    super(simd, Word.BYTES, rows, vectors, add);
  }

  @Override
  void start() {
    asm.address(RAX, spareLocals());
    Mem widened = RAX.at(0);
    widen(widened, simd.target.vectorWords(), Op.LOAD);
    widen(widened, 1, Op.BROADCAST_32);
    moveA(spareLocals(), 2 * PLANE_BYTES);
  }

  private void widen(Mem to, int count, Op load) {
    whileSteps(
        count,
        () -> {
          for (int r = 0; r < rows; r++) {
            simd.op(load, left, a(r, 0));
            simd.op(Op.VPAND, right[0], left, simd.inMemory(0x00FF00FF));
            simd.shift(Op.VPSRLW, left, left, Byte.SIZE);
            store(to.plus(2 * r * PLANE_BYTES), right[0], count);
            store(to.plus((2 * r + 1) * PLANE_BYTES), left, count);
          }
          asm.add(RAX, count * Integer.BYTES);
          advance(count, 1, 0);
        });
  }

  private void store(Mem to, Reg words, int count) {
    simd.op(count == 1 ? Op.STORE_32 : Op.STORE, to, count == 1 ? simd.low(words) : words);
  }

  @Override
  void step(int word, Reg[][] into) {
    prefetchB(word);
    for (int odd = 0; odd < 2; odd++) {
      for (int v = 0; v < vectors; v++) {
        // One byte early, the even bytes are the upper ones. B is an array, so a header precedes
        // it.
        simd.op(Op.LOAD, right[v], b(word, v).plus(odd - 1));
        simd.shift(Op.VPSRAW, right[v], right[v], Byte.SIZE);
      }
      multiplyRows(word + odd * MAX_STEPS, into);
    }
  }
}
