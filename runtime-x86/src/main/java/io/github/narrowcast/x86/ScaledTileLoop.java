package io.github.narrowcast.x86;

import io.github.narrowcast.tile.ScaledLayout;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes the block-scaled tile. The registers hold the integer sums of one group, and each step
 * scales them into C, so that an unpacked vector of codes serves as many rows as it can.
 */
final class ScaledTileLoop extends TileLoop {
  private final ScaledLayout layout;
  private final Multiplier multiplier;
  private final Reg x;
  private final Reg[][] codes;
  private final Reg[][] sums;
  private final Operand lowNibbles;
  private final Operand shortOnes;

  /** Holds both nibbles of a row of the panel, if there is room, so that it is loaded once. */
  private final Reg[] packed;

  // Where the three words that follow a group's codes lie in a step of A.
  private final int xScaleWord;
  private final int correctionWord;
  private final int scaledSumWord;

  ScaledTileLoop(Simd simd, ScaledLayout layout, int rows, int vectors, boolean add) {
    super(simd, rows, vectors, add);
    this.layout = layout;
    multiplier = Multiplier.ofCodes(simd, layout);
    x = simd.vector();
    codes = simd.vectors(vectors, multiplier.parts());
    sums = simd.vectors(rows, vectors);
    lowNibbles = simd.constant(0x0F0F0F0F);
    shortOnes = simd.constant(0x00010001);
    packed = simd.vectors(layout.bits() == 4 && simd.spare() >= vectors ? vectors : 0);
    xScaleWord = layout.group() / Integer.BYTES;
    correctionWord = xScaleWord + 1;
    scaledSumWord = xScaleWord + 2;
  }

  /** The most rows whose sums fit in the registers. */
  static int maxRows(Target target, ScaledLayout layout) {
    return target.hasVnni() || Multiplier.fitsShort(layout.largest(), 2) ? 6 : 4;
  }

  @Override
  void multiply() {
    if (!add) {
      clearC();
    }
    prefetchNextC();
    int loop = asm.loop();
    startGroup();
    for (int word = 0; word < layout.codeWords(); word++) {
      prefetchB(word);
      for (int half = 0; half < Byte.SIZE / layout.bits(); half++) {
        loadCodes(word, half);
        multiply(half * layout.codeWords() + word);
      }
    }
    scaleGroup();
    advance(1, layout.aWords(), layout.bWords());
    asm.repeatIf(loop, steps, Condition.NOT_BELOW, 1);
  }

  private void clearC() {
    simd.zero(simd.scratch);
    for (int r = 0; r < rows; r++) {
      for (int v = 0; v < vectors; v++) {
        simd.op(Op.STORE, c(r, v), simd.scratch);
      }
    }
  }

  /** Starts each sum from its row's zero-point correction, if it needs one and can hold it. */
  private void startGroup() {
    for (int r = 0; r < rows && !multiplier.sumsShorts(); r++) {
      for (int v = 0; v < vectors; v++) {
        if (multiplier.centers()) {
          simd.zero(sums[r][v]);
        } else if (v == 0) {
          simd.op(Op.BROADCAST_32, sums[r][v], a(r, correctionWord));
        } else {
          simd.op(Op.LOAD, sums[r][v], sums[r][0]);
        }
      }
    }
  }

  private void loadCodes(int word, int half) {
    for (int v = 0; v < vectors; v++) {
      Reg loaded = packed.length > 0 ? packed[v] : codes[v][0];
      if (half == 0 || packed.length == 0) {
        simd.op(Op.LOAD, loaded, b(word, v));
      }
      if (layout.bits() == 4) {
        simd.nibbles(codes[v][0], loaded, half, lowNibbles);
      }
      multiplier.prepareUnsigned(codes[v]);
    }
  }

  private void multiply(int xWord) {
    for (int r = 0; r < rows; r++) {
      simd.op(Op.BROADCAST_32, x, a(r, xWord));
      for (int v = 0; v < vectors; v++) {
        if (xWord == 0 && multiplier.sumsShorts()) {
          multiplier.start(sums[r][v], codes[v][0], x);
        } else {
          multiplier.accumulate(sums[r][v], codes[v], new Operand[] {x});
        }
      }
    }
  }

  /** Adds the group to C. The registers of the codes and of x are free to hold their scales. */
  private void scaleGroup() {
    for (int word = layout.codeWords(); word < layout.bWords(); word++) {
      prefetchB(word);
    }
    for (int v = 0; v < vectors; v++) {
      simd.op(Op.LOAD, codes[v][0], b(layout.codeWords(), v));
    }
    for (int r = 0; r < rows; r++) {
      if (multiplier.sumsShorts()) {
        widenShorts(r);
      }
      simd.op(Op.BROADCAST_32, x, a(r, xScaleWord));
      if (layout.minimums()) {
        simd.op(Op.BROADCAST_32, simd.scratch, a(r, scaledSumWord));
      }
      for (int v = 0; v < vectors; v++) {
        Reg sum = sums[r][v];
        Mem c = c(r, v);
        simd.op(Op.VCVTDQ2PS, sum, sum);
        simd.op(Op.VMULPS, sum, sum, codes[v][0]);
        simd.op(Op.VFMADD213PS, sum, x, c);
        if (layout.minimums()) {
          simd.op(Op.VFMADD231PS, sum, simd.scratch, b(layout.codeWords() + 1, v));
        }
        simd.op(Op.STORE, c, sum);
      }
    }
  }

  private void widenShorts(int row) {
    simd.op(Op.BROADCAST_32, simd.scratch, a(row, correctionWord));
    for (Reg sum : sums[row]) {
      simd.op(Op.VPMADDWD, sum, sum, shortOnes);
      simd.op(Op.VPADDD, sum, sum, simd.scratch);
    }
  }
}
