package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;
import static io.github.narrowcast.tile.BlockRounding.LEAST_BLOCKS;

import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.tile.VectorRounding;

/** Finds the step's rows of x as whole blocks of floats, to be rounded to Q8_0. */
final class ActivationRows {
  /** Where the floats that were found last start in their {@link #run}. */
  int at;

  /** How many they are, with zeros after a row that ends within a block. */
  int count;

  private final Worker worker;
  private final Scratch copy = new Scratch();
  private boolean inPlace;

  ActivationRows(Worker worker) {
    this.worker = worker;
  }

  /**
   * Finds up to {@code most} rows from {@code r} on, back to back, and returns how many. A row that
   * ends within a block is taken alone.
   */
  int find(int r, int most) {
    Step step = worker.step;
    Grid grid = worker.grid;
    Operand x = worker.x();
    int depth = step.depth;
    int padded = Axes.roundUp(depth, Ggml.BLOCK);
    boolean dense = x.isDense(grid.mAxis, grid.kAxis, padded, padded);
    // Long rows are not worth a copy to put them back to back.
    boolean joins = padded == depth && (dense || padded < 256);
    int rows = joins ? Math.clamp(Elementwise.PIECE / padded, 1, most) : 1;
    count = rows * padded;
    inPlace = padded == depth && x.data.isRun(grid.kAxis) && (rows == 1 || dense);
    if (inPlace) {
      at = (int) x.data.index(grid.mAxis, step.row + r, grid.kAxis, step.k);
      return rows;
    }
    float[] run = copy.floats(count);
    at = 0;
    for (int i = 0; i < rows; i++) {
      long index = x.data.index(grid.mAxis, step.row + r + i, grid.kAxis, step.k);
      x.data.read(index, x.stride(grid.kAxis), depth, run, i * padded);
    }
    RUNS.fill(run, depth, padded - depth, 0);
    return rows;
  }

  float[] run() {
    return inPlace ? worker.x().data.run() : copy.floats(0);
  }

  /** Rounds what was found. If that is too little for the loop, blocks of zeros follow it. */
  void round(VectorRounding rounding, float[] words, int wordAt) {
    int least = LEAST_BLOCKS * Ggml.BLOCK;
    if (count < least) {
      float[] padded = copy.floats(0); // Its slack is enough.
      System.arraycopy(run(), at, padded, 0, count);
      RUNS.fill(padded, count, least - count, 0);
      rounding.round(padded, 0, LEAST_BLOCKS, words, wordAt);
    } else {
      rounding.round(run(), at, count / Ggml.BLOCK, words, wordAt);
    }
  }

  /** Rounds a row into a vector of so many planes, which it pads. */
  void roundVector(int r, VectorRounding rounding, int planes, float[] x, int xAt) {
    find(r, 1);
    round(rounding, x, xAt);
    int perWord = planes * Integer.BYTES;
    int missing = -count & (RowProducts.PADDING - 1);
    for (int plane = 0; missing > 0 && plane < planes; plane++) {
      RUNS.fill(x, xAt + plane * RowProducts.PLANE + count / perWord, missing / perWord, 0);
    }
  }
}
