package io.github.narrowcast.x86;

import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Moments;
import io.github.narrowcast.tile.RowLayout.Span;
import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.x86.Operand.Reg;
import org.jspecify.annotations.Nullable;

/** Writes the row products of a {@link RowLayout.Bytes}. */
final class ByteRowsLoop extends RowsLoop {
  private final RowLayout.Bytes layout;
  private final int bits;
  private final Multiplier multiplier;
  private final Reg[] factor;
  private final Operand signBits;
  private final Operand lowNibbles;
  private final Operand summand;

  /** If codes are checked: the largest magnitude so far, after the lift. */
  private final @Nullable Reg largest;

  /** By row. */
  private final Reg[][] codes;

  /** By vector, then by moment; and by row. */
  private final Reg[][] sums;

  private final Reg[] kept;

  ByteRowsLoop(Simd simd, RowLayout.Bytes layout, int vectors) {
    super(simd, vectors);
    this.layout = layout;
    bits = layout.storage().bits();
    multiplier =
        bits == 4 || layout.span() != Span.FULL
            ? Multiplier.ofSmallBytes(simd)
            : Multiplier.ofBytes(simd);
    factor = simd.vectors(multiplier.parts());
    signBits = simd.constant(bits == 4 ? 0x88888888 : 0x80808080);
    lowNibbles = simd.constant(0x0F0F0F0F);
    summand = simd.inMemory(simd.target.hasVnni() ? 0x01010101 : 0);
    largest = layout.span() == Span.CHECKED_HALF ? simd.vector() : null;
    int results = vectors + moments(layout);
    int batch = batch(results + multiplier.parts());
    codes = simd.vectors(batch, multiplier.parts());
    sums = simd.vectors(results, batch);
    kept = simd.vectors(bits == 4 && simd.spare() >= batch ? batch : 0);
  }

  /** The most vectors whose sums fit in the registers. */
  static int maxVectors(Target target, RowLayout.Bytes layout) {
    int most =
        switch (layout.span()) {
          case FULL -> target.isWide() ? 6 : 4;
          case HALF -> 6;
          case CHECKED_HALF -> 5;
        };
    return most - moments(layout);
  }

  private static int moments(RowLayout.Bytes layout) {
    return layout.moments() == Moments.PRODUCTS ? 0 : layout.moments() == Moments.SUMS ? 1 : 2;
  }

  void write(boolean streams) {
    write(sums, streams);
    if (largest != null) {
      simd.op(Op.VPSUBUSB, largest, largest, eachByte(layout.unsignedX() ? 64 : 128));
      simd.addUp(Op.VPOR, new Reg[] {largest, largest});
      simd.op(Op.STORE_32, result(RowProducts.OUTSIDE), simd.low(largest));
    }
  }

  @Override
  void start() {
    if (largest != null) {
      simd.zero(largest);
    }
  }

  private Operand eachByte(int value) {
    return simd.inMemory((value & 0xFF) * 0x01010101);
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
    if (Math.abs(layout.lift()) == 64) {
      simd.op(Op.VPSUBB, to, to, eachByte(-layout.lift()));
    } else if (layout.lift() != 0) {
      simd.op(Op.VPXOR, to, to, signBits);
    }
    if (inTail) {
      tail.trim(to);
    }
    if (largest != null) {
      if (layout.unsignedX()) {
        simd.op(Op.VPABSB, simd.scratch, to);
      }
      simd.op(Op.VPMAXUB, largest, largest, layout.unsignedX() ? simd.scratch : to);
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
