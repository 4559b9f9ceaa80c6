package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.PITCH;
import static io.github.narrowcast.tile.RowProducts.PLANE;

import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes the row products of a {@link RowLayout.Kept}. A row holds its registers in the order in
 * which they were decoded, so those of split vectors take turns between the planes.
 */
final class KeptRowsLoop extends BatchLoop {
  private static final int PARTS = 2;

  private final int planes;
  private final FloatTerms adder;

  /** By row. */
  private final Reg[][] values;

  /** By vector and row. */
  private final Reg[][] sums;

  KeptRowsLoop(Simd simd, RowLayout.Kept layout, int vectors) {
    super(simd, vectors);
    planes = layout.splits() ? 2 : 1;
    adder = new FloatTerms(simd, /* metric= */ null, simd.vector());
    values = simd.vectors(batch(vectors + 1), 1);
    sums = simd.vectors(vectors, values.length);
  }

  static int granule(Target target) {
    return PARTS * target.vectorWords();
  }

  void write() {
    write(sums, /* streams= */ false);
  }

  /** The rows are in the cache already, so nothing is fetched. */
  @Override
  void sweep(Reg[] rows, Reg[] ahead) {
    int bytes = simd.target.vectorBytes();
    Reg xAt = asm.number(1);
    asm.move(xAt, x);
    asm.move(offset, 0);
    int loop = asm.loop();
    for (int part = 0; part < PARTS; part++) {
      for (int r = 0; r < rows.length; r++) {
        simd.op(Op.LOAD, values[r][0], rows[r].at(offset, 1).plus(part * bytes));
      }
      Mem first = xAt.at(part % planes * PLANE * Float.BYTES + part / planes * bytes);
      adder.add(sums, 0, values, 0, v -> first.plus(v * PITCH * Float.BYTES));
    }
    asm.add(xAt, PARTS / planes * bytes);
    asm.add(offset, PARTS * bytes);
    asm.repeatIf(loop, offset, Condition.BELOW, list.bytes);
  }

  @Override
  void finish() {
    storeEach(Op.VADDPS, sums);
  }
}
