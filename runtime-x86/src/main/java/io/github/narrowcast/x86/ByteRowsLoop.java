package io.github.narrowcast.x86;

import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Moments;
import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.x86.Operand.Reg;

/** Writes the row products of a {@link RowLayout.Bytes}. */
final class ByteRowsLoop extends RowsLoop {
  private final RowLayout.Bytes layout;
  private final int bits;
  private final Multiplier multiplier;
  private final Reg[] factor;
  private final Operand signBits;
  private final Operand lowNibbles;
  private final Operand summand;

  /** By row. */
  private final Reg[][] codes;

  /** By vector, then by moment; and by row. */
  private final Reg[][] sums;

  private final Reg[] kept;

  ByteRowsLoop(Simd simd, RowLayout.Bytes layout, int vectors) {
    super(simd, vectors);
    this.layout = layout;
    bits = layout.storage().bits();
    multiplier = bits == 4 ? Multiplier.ofSmallBytes(simd) : Multiplier.ofBytes(simd);
    factor = simd.vectors(multiplier.parts());
    signBits = simd.constant(bits == 4 ? 0x88888888 : 0x80808080);
    lowNibbles = simd.constant(0x0F0F0F0F);
    summand = simd.inMemory(simd.target.hasVnni() ? 0x01010101 : 0);
    int results = vectors + moments(layout);
    int batch = batch(results + multiplier.parts());
    codes = simd.vectors(batch, multiplier.parts());
    sums = simd.vectors(results, batch);
    kept = simd.vectors(bits == 4 && simd.spare() >= batch ? batch : 0);
  }

  /** The most vectors whose sums fit in the registers. */
  static int maxVectors(Target target, RowLayout.Bytes layout) {
    return (target.isWide() ? 6 : 4) - moments(layout);
  }

  private static int moments(RowLayout.Bytes layout) {
    return layout.moments() == Moments.PRODUCTS ? 0 : layout.moments() == Moments.SUMS ? 1 : 2;
  }

  void write(boolean streams) {
    write(sums, streams);
  }

  @Override
  void step(Reg[] rows, boolean inTail) {
    for (int half = 0; half < Byte.SIZE / bits; half++) {
      for (int r = 0; r < rows.length; r++) {
        Reg stored = kept.length > 0 ? kept[r] : codes[r][0];
        if (half == 0 || kept.length == 0) {
          read(stored, rows[r], inTail);
        }
        if (bits == 4) {
          simd.nibbles(codes[r][0], stored, half, lowNibbles);
        }
        addMoments(r);
      }
      for (int v = 0; v < vectors; v++) {
        simd.op(Op.LOAD, factor[0], x(v, half, 1));
        multiplier.prepare(factor, layout.unsignedX());
        for (int r = 0; r < rows.length; r++) {
          multiplier.accumulate(sums[v][r], factor, codes[r], layout.unsignedX());
        }
      }
    }
  }

  private void read(Reg to, Reg row, boolean inTail) {
    load(to, row, inTail);
    if (layout.lift() != 0) {
      simd.op(Op.VPXOR, to, to, signBits);
    }
    if (inTail) {
      tail.trim(to);
    }
  }

  /** Adds a row's codes to its moments, and leaves them prepared for products. */
  private void addMoments(int row) {
    Reg[] u = codes[row];
    if (moments(layout) > 0 && simd.target.hasVnni()) {
      simd.op(Op.VPDPBUSD, sums[vectors][row], u[0], summand);
    } else if (moments(layout) > 0) {
      simd.op(Op.VPSADBW, simd.scratch, u[0], summand);
      simd.op(Op.VPADDD, sums[vectors][row], sums[vectors][row], simd.scratch);
    }
    multiplier.prepare(u, !layout.unsignedX());
    if (squaresAreOffset()) {
      simd.op(Op.VPXOR, simd.scratch, u[0], signBits);
      simd.op(Op.VPDPBUSD, sums[vectors + 1][row], u[0], simd.scratch);
    } else if (moments(layout) > 1) {
      multiplier.accumulate(sums[vectors + 1][row], u, u);
    }
  }

  /** Whether {@code u * (u - 128)} is summed, because one factor has to be a signed byte. */
  private boolean squaresAreOffset() {
    return moments(layout) > 1 && bits == 8 && simd.target.hasVnni();
  }

  @Override
  void finish() {
    for (int i = 0; i < sums.length; i++) {
      simd.addUp(Op.VPADDD, sums[i]);
      if (i > vectors && squaresAreOffset()) {
        simd.shift(Op.VPSLLD, simd.scratch, sums[vectors][0], 7);
        simd.op(Op.VPADDD, sums[i][0], sums[i][0], simd.scratch);
      }
      int moment = i == vectors ? RowProducts.SUMS : RowProducts.SQUARES;
      store(i < vectors ? place(i) : moment, sums[i]);
    }
  }
}
