package io.github.narrowcast.x86;

import io.github.narrowcast.tile.Word;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Reg;

/** Writes the tiles whose step is one word of A by one row of the panel. */
final class DotTileLoop extends TileLoop {
  private static final int UNROLL = 4;

  /** The independent sums that keep two pipelines of dot products full. */
  private static final int CHAINS = 8;

  private final Multiplier multiplier;
  private final Reg[] left;
  private final Reg[][] right;

  /** By copy, row and vector. Steps take turns among the copies. */
  private final Reg[][][] sums;

  DotTileLoop(Simd simd, Word word, int rows, int vectors, boolean add) {
    super(simd, rows, vectors, add);
    multiplier = Multiplier.of(simd, word);
    left = simd.vectors(multiplier.parts());
    right = simd.vectors(vectors, multiplier.parts());
    // A float sum keeps one order, so that its bits do not depend on the row count.
    int copies = word != Word.BYTES ? 1 : Math.clamp(CHAINS / (rows * vectors), 1, UNROLL);
    sums = new Reg[copies][][];
    for (int copy = 0; copy < copies; copy++) {
      sums[copy] = simd.vectors(rows, vectors);
    }
  }

  /** The most rows whose sums fit in the registers. */
  static int maxRows(Target target, Word word) {
    return target.hasVnni() || word != Word.BYTES ? 6 : 4;
  }

  @Override
  void multiply() {
    start();
    prefetchNextC();
    loop(UNROLL);
    loop(1);
    store();
  }

  private void start() {
    for (int r = 0; r < rows; r++) {
      for (int v = 0; v < vectors; v++) {
        for (int copy = 0; copy < sums.length; copy++) {
          if (add && copy == 0) {
            simd.op(Op.LOAD, sums[copy][r][v], c(r, v));
          } else {
            simd.zero(sums[copy][r][v]);
          }
        }
      }
    }
  }

  /** Takes {@code count} steps at a time while that many remain. */
  private void loop(int count) {
    int tooFew = asm.skipIf(steps, Condition.BELOW, count);
    int loop = asm.loop();
    for (int word = 0; word < count; word++) {
      step(word, sums[word % sums.length]);
    }
    advance(count, 1, 1);
    asm.repeatIf(loop, steps, Condition.NOT_BELOW, count);
    asm.land(tooFew);
  }

  private void step(int word, Reg[][] into) {
    for (int v = 0; v < vectors; v++) {
      simd.op(Op.LOAD, right[v][0], b(word, v));
      multiplier.prepareSigned(right[v]);
    }
    prefetchB(word);
    for (int r = 0; r < rows; r++) {
      simd.op(Op.BROADCAST_32, left[0], a(r, word));
      multiplier.prepareUnsigned(left);
      for (int v = 0; v < vectors; v++) {
        multiplier.accumulate(into[r][v], left, right[v]);
      }
    }
  }

  private void store() {
    for (int r = 0; r < rows; r++) {
      for (int v = 0; v < vectors; v++) {
        Reg total = sums[0][r][v];
        for (int copy = 1; copy < sums.length; copy++) {
          simd.op(Op.VPADDD, total, total, sums[copy][r][v]);
        }
        simd.op(Op.STORE, c(r, v), total);
      }
    }
  }
}
