package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.MAX_ROWS;
import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.tile.RowProducts.Moments;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes the row products. Rows go in batches that share each load of x and one reduction, while a
 * later batch is fetched.
 *
 * <p>The pointers are x, the starts, the sums and the memory. The numbers are the offset of x, the
 * greatest start that leaves a row inside the memory, the rows and the bytes in a row.
 */
final class RowProductsLoop {
  /** How many rows ahead of the loads the fetching runs; long ones would overflow L1. */
  private static final int ROWS_AHEAD = 8;

  private final Simd simd;
  private final Assembler asm;
  private final int bits;
  private final boolean signed;
  private final int batch;

  // The stack: two numbers, the address of each row, and the tail's memory.
  private final Mem bytes;
  private final Mem endOfRows;
  private final Mem addresses;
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

    bytes = asm.locals();
    endOfRows = bytes.plus(Long.BYTES);
    addresses = endOfRows.plus(Long.BYTES);
    asm.store(bytes, asm.number(3));
    tail = RowTail.of(simd, bytes, addresses.plus((MAX_ROWS + ROWS_AHEAD) * Long.BYTES));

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
    listAddresses();

    Reg[] planes = {asm.number(0), asm.number(1)};
    Reg row = asm.number(2);
    Reg whole = asm.number(3);
    Reg offset = asm.number(4);
    Reg results = asm.number(5);
    Reg[] current = new Reg[batch];
    Reg[] ahead = new Reg[batch];
    asm.add(planes[0], asm.pointer(0));
    asm.address(planes[1], planes[0].at(whole, 1).plus(RowProducts.PADDING));
    asm.and(whole, -simd.target.vectorBytes());
    asm.move(results, asm.pointer(2));
    asm.move(row, 0);

    int batches = asm.loop();
    for (int r = 0; r < batch; r++) {
      current[r] = asm.register();
      ahead[r] = asm.register();
      asm.move(current[r], address(row, r));
      asm.move(ahead[r], address(row, r + ROWS_AHEAD));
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

    int noTail = asm.skipIf(offset, Condition.EQUAL, bytes);
    tail.seek(current, offset);
    multiply(planes, current, ahead, offset, /* inTail= */ true);
    asm.land(noTail);

    reduce(results.at(row, Integer.BYTES));
    asm.add(row, batch);
    asm.repeatIf(batches, row, Condition.BELOW, endOfRows);
  }

  private Mem address(Reg row, int further) {
    return addresses.plus(further * Long.BYTES).plus(row, Long.BYTES);
  }

  /**
   * Turns the starts into addresses. Each is read once and clamped, so a thread that changes them
   * after they were checked cannot send a load outside the memory.
   */
  private void listAddresses() {
    Reg lastStart = asm.number(1);
    Reg rows = asm.number(2);
    Reg row = asm.number(4);
    Reg starts = asm.number(5);
    asm.store(endOfRows, rows);
    asm.move(starts, asm.pointer(1));
    asm.move(row, 0);
    int loop = asm.loop();
    asm.move(RAX, starts.at(row, Long.BYTES));
    asm.clamp(RAX, lastStart);
    asm.add(RAX, asm.pointer(3));
    asm.store(address(row, 0), RAX);
    asm.add(row, 1);
    asm.repeatIf(loop, row, Condition.BELOW, rows);

    // The last row fills up its batch. What follows is only fetched: a guess at the next call.
    for (int r = 0; r < batch - 1; r++) {
      asm.store(address(row, r), RAX);
    }
    asm.add(row, batch - 1);
    asm.and(row, -batch);
    for (int r = 0; r < ROWS_AHEAD; r++) {
      asm.add(RAX, bytes);
      asm.store(address(row, r), RAX);
    }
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
