package io.github.narrowcast.x86;

import io.github.narrowcast.tile.Word;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Reg;

/** Writes the tiles whose step is one word of A by one row of the panel. */
class DotTileLoop extends TileLoop {
  /** The most rows whose sums fit in the registers. */
  static final int MAX_ROWS = 6;

  private static final int UNROLL = 4;

  /** The independent sums that keep two pipelines of dot products full. */
  private static final int CHAINS = 8;

  final Reg left;
  final Reg[] right;
  private final Multiplier multiplier;

  /** By copy, row and vector. Steps take turns among the copies. */
  private final Reg[][][] sums;

  DotTileLoop(Simd simd, Word word, int rows, int vectors, boolean add) {
    super(simd, rows, vectors, add);
    multiplier = Multiplier.of(simd, word);
    left = simd.vector();
    right = simd.vectors(vectors);
    // A float sum keeps one order, so that its bits do not depend on the row count.
    boolean slow = word.holdsBytes() && simd.target.hasVnni();
    sums = new Reg[slow ? Math.clamp(CHAINS / (rows * vectors), 1, UNROLL) : 1][][];
    for (int copy = 0; copy < sums.length; copy++) {
      sums[copy] = simd.vectors(rows, vectors);
    }
  }

  /** The most steps in a call. A short holds 64 sums of two products of nibbles. */
  static int maxSteps(Target target, Word word) {
    return word == Word.NIBBLES && !target.hasVnni() ? 64 : Integer.MAX_VALUE;
  }

  @Override
  final void multiply() {
    startSums();
    prefetchNextC();
    loop(UNROLL);
    loop(1);
    store();
  }

  private void startSums() {
    for (int r = 0; r < rows; r++) {
      for (int v = 0; v < vectors; v++) {
        for (int copy = 0; copy < sums.length; copy++) {
          if (add && copy == 0 && !multiplier.sumsShorts()) {
            simd.op(Op.LOAD, sums[copy][r][v], c(r, v));
          } else {
            simd.zero(sums[copy][r][v]);
          }
        }
      }
    }
  }

  private void loop(int count) {
    whileSteps(
        count,
        () -> {
          for (int word = 0; word < count; word++) {
            step(word, sums[word % sums.length]);
          }
          advance(count, 1, 1);
        });
  }

  /** Repeats a body that takes {@code count} steps, while that many remain. */
  final void whileSteps(int count, Runnable body) {
    int tooFew = asm.skipIf(steps, Condition.BELOW, count);
    int loop = asm.loop();
    body.run();
    asm.repeatIf(loop, steps, Condition.NOT_BELOW, count);
    asm.land(tooFew);
  }

  /** Adds the products of one word to some sums. */
  void step(int word, Reg[][] into) {
    for (int v = 0; v < vectors; v++) {
      simd.op(Op.LOAD, right[v], b(word, v));
    }
    prefetchB(word);
    multiplyRows(word, into);
  }

  /** Adds a word of each row of A, times the registers on the right, to some sums. */
  final void multiplyRows(int word, Reg[][] into) {
    for (int r = 0; r < rows; r++) {
      simd.op(Op.BROADCAST_32, left, a(r, word));
      multiplier.accumulateEach(into[r], left, right);
    }
  }

  private void store() {
    for (int r = 0; r < rows; r++) {
      for (int v = 0; v < vectors; v++) {
        Reg total = sums[0][r][v];
        for (int copy = 1; copy < sums.length; copy++) {
          simd.op(Op.VPADDD, total, total, sums[copy][r][v]);
        }
        if (multiplier.sumsShorts()) {
          simd.op(Op.VPMADDWD, total, total, simd.inMemory(0x00010001));
          if (add) {
            simd.op(Op.VPADDD, total, total, c(r, v));
          }
        }
        simd.op(Op.STORE, c(r, v), total);
      }
    }
  }
}
