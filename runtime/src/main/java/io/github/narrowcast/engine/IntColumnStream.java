package io.github.narrowcast.engine;

import static io.github.narrowcast.tile.ColumnProducts.PITCH;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.RowLayout;

/** Streams integers that lie along n through an accelerator, against x as {@link Shorts}. */
final class IntColumnStream extends AcceleratedColumnStream {
  IntColumnStream(Accelerator accelerator, DType dtype) {
    super(
        accelerator.columnProducts(new RowLayout.Ints(dtype)),
        dtype,
        /* termsPerWord= */ 2,
        /* xAt= */ 0,
        /* sideRows= */ 0);
  }

  @Override
  void accumulate(Worker worker, Step step) {
    float[] x = worker.xBlock.floats(step.rows * PITCH);
    for (int r = 0; r < step.rows; r++) {
      worker.zeroTerms.noteRow(r, 0, Shorts.lay(worker, r, x, r * PITCH));
    }
    multiply(worker, step.rows);
    if (worker.w().zero.present) {
      worker.zeroTerms.removeOfW(worker.kept, 0, step.columns, 0);
    }
  }
}
