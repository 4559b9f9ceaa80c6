package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.tile.RowLayout.Kept;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/** Writes the stores with which a loop leaves its decoded rows for a {@link KeptRowsLoop}. */
final class RowKeeper {
  private static final int ROW_BYTES = Kept.PITCH * Float.BYTES;

  private final Simd simd;

  /** The bytes from the first vector to the batch's first kept row. */
  private final Mem distance;

  /** The keeper takes a number's worth of stack memory. */
  RowKeeper(Simd simd, Mem local) {
    this.simd = simd;
    distance = local;
    simd.asm.move(RAX, -Kept.WORDS * Float.BYTES);
    simd.asm.store(distance, RAX);
  }

  /** Overwrites RAX, and returns the place in the batch's first row of an element of x. */
  Mem placeOf(Reg element) {
    simd.asm.move(RAX, distance);
    simd.asm.add(RAX, element);
    return RAX.at(0);
  }

  /** Stores a value of each row of the batch, given the place of the first row's. */
  void store(Mem first, Reg[][] values, int part) {
    for (int r = 0; r < values.length; r++) {
      simd.op(Op.STORE, first.plus(r * ROW_BYTES), values[r][part]);
    }
  }

  void nextBatch(int rows) {
    simd.asm.add(distance, rows * ROW_BYTES);
  }
}
