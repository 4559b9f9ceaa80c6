package io.github.narrowcast.x86;

import io.github.narrowcast.tile.RowLayout.Kept;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/** Writes the stores with which a loop leaves its decoded rows for a {@link KeptRowsLoop}. */
final class RowKeeper {
  private static final int ROW_BYTES = Kept.PITCH * Float.BYTES;

  /** The bytes from the first vector to the batch's first kept row. */
  final Reg distance;

  private final Simd simd;

  RowKeeper(Simd simd) {
    this.simd = simd;
    distance = simd.asm.register();
    simd.asm.move(distance, -Kept.WORDS * Float.BYTES);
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
