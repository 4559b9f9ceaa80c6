package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.MAX_ROWS;

import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.tile.RowProducts.Moments;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes the row products, as a {@link RowRoutine}. The rows of a batch share each load of x and
 * one reduction.
 */
final class RowProductsLoop {
  private final Simd simd;
  private final Assembler asm;
  private final int bits;
  private final boolean signed;
  private final int batch;

  private final RowList list;
  private final RowTail tail;

  private final Multiplier multiplier;
  private final Reg[][] x;
  private final Reg[] u;
  private final Reg codes;
  private final Operand signBits;
  private final Operand lowNibbles;
  private final Operand summand;

  /** By moment and row. */
  private final Reg[][] sums;

  RowProductsLoop(Simd simd, int bits, boolean signed, Moments moments) {
    this.simd = simd;
    this.asm = simd.asm;
    this.bits = bits;
    this.signed = signed;

    list = new RowList(asm);
    tail = RowTail.of(simd, list.bytes, list.end());

    multiplier = bits == 4 ? Multiplier.ofSmallBytes(simd) : Multiplier.ofBytes(simd);
    x = simd.vectors(Byte.SIZE / bits, multiplier.parts());
    u = simd.vectors(multiplier.parts());
    codes = bits == 4 ? simd.vector() : u[0];
    signBits = simd.constant(bits == 4 ? 0x88888888 : 0x80808080);
    lowNibbles = simd.constant(0x0F0F0F0F);
    summand = simd.constant(simd.target.hasVnni() ? 0x01010101 : 0);
    int planes =
        switch (moments) {
          case PRODUCTS -> 1;
          case SUMS -> 2;
          case SQUARES -> 3;
        };
    batch = simd.spare() >= 4 * planes ? 4 : 2;
    sums = simd.vectors(planes, batch);
  }

  void write() {
    list.list(batch);

    Reg[] planes = {asm.number(0), asm.number(1)};
    Reg row = asm.number(2);
    Reg whole = asm.number(3);
    Reg offset = asm.number(4);
    Reg results = asm.number(5);
    asm.add(planes[0], asm.pointer(0));
    asm.address(planes[1], planes[0].at(whole, 1).plus(RowProducts.PADDING));
    asm.and(whole, -simd.target.vectorBytes());
    asm.move(results, asm.pointer(2));
    asm.move(row, 0);

    int batches = asm.loop();
    Reg[] current = list.current(row, batch);
    Reg[] ahead = list.ahead(row, batch);
    for (int r = 0; r < batch; r++) {
      for (Reg[] moment : sums) {
        simd.zero(moment[r]);
      }
    }
    asm.move(offset, 0);

    int noWholeVector = asm.skipIf(whole, Condition.EQUAL, 0);
    int vectors = asm.loop();
    multiply(planes, current, ahead, offset, /* inTail= */ false);
    asm.add(offset, simd.target.vectorBytes());
    asm.repeatIf(vectors, offset, Condition.BELOW, whole);
    asm.land(noWholeVector);

    int noTail = asm.skipIf(offset, Condition.EQUAL, list.bytes);
    tail.seek(current, offset);
    multiply(planes, current, ahead, offset, /* inTail= */ true);
    asm.land(noTail);

    reduce(results.at(row, Integer.BYTES));
    list.repeat(batches, row, batch);
  }

  /** Adds one vector of each row to its sums. */
  private void multiply(Reg[] planes, Reg[] rows, Reg[] ahead, Reg offset, boolean inTail) {
    for (int half = 0; half < x.length; half++) {
      simd.op(Op.LOAD, x[half][0], planes[half].at(offset, 1));
      multiplier.prepareSigned(x[half]);
    }
    for (int r = 0; r < batch; r++) {
      asm.prefetchFar(ahead[r].at(offset, 1));
      if (inTail) {
        tail.load(codes, rows[r].at(offset, 1));
      } else {
        simd.op(Op.LOAD, codes, rows[r].at(offset, 1));
      }
      if (signed) {
        simd.op(Op.VPXOR, codes, codes, signBits);
      }
      if (inTail) {
        tail.trim(codes);
      }
      for (int half = 0; half < x.length; half++) {
        if (bits == 4) {
          simd.nibbles(u[0], codes, half, lowNibbles);
        }
        accumulate(r, x[half]);
      }
    }
  }

  private void accumulate(int row, Reg[] factor) {
    if (sums.length > 1 && simd.target.hasVnni()) {
      simd.op(Op.VPDPBUSD, sums[1][row], u[0], summand);
    } else if (sums.length > 1) {
      simd.op(Op.VPSADBW, simd.scratch, u[0], summand);
      simd.op(Op.VPADDD, sums[1][row], sums[1][row], simd.scratch);
    }
    multiplier.prepareUnsigned(u);
    multiplier.accumulate(sums[0][row], u, factor);
    if (squaresAreOffset()) {
      simd.op(Op.VPXOR, simd.scratch, u[0], signBits);
      simd.op(Op.VPDPBUSD, sums[2][row], u[0], simd.scratch);
    } else if (sums.length > 2) {
      multiplier.accumulate(sums[2][row], u, u);
    }
  }

  /** Whether {@code u * (u - 128)} is summed, because one factor has to be a signed byte. */
  private boolean squaresAreOffset() {
    return sums.length > 2 && bits == 8 && simd.target.hasVnni();
  }

  private void reduce(Mem results) {
    for (int moment = 0; moment < sums.length; moment++) {
      Reg total = simd.addQuads(sums[moment]);
      simd.addAcross256(Op.VPADDD, total);
      simd.addAcross128(Op.VPADDD, total);
      if (moment == 2 && squaresAreOffset()) {
        simd.shift(Op.VPSLLD, simd.scratch, sums[1][0], 7);
        simd.op(Op.VPADDD, total, total, simd.scratch);
      }
      Mem plane = results.plus(moment * MAX_ROWS * Integer.BYTES);
      simd.op(batch == 4 ? Op.STORE_128 : Op.STORE_64, plane, simd.low(total));
    }
  }
}
