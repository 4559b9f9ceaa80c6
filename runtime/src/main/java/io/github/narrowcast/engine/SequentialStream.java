package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;
import static io.github.narrowcast.spi.Exact.FLOAT_VECTOR;
import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.LANES;
import static jdk.incubator.vector.VectorOperators.LSHL;

import io.github.narrowcast.DType;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/**
 * Streams rows of w that lie along k when each sum must be added in order. One or two vectors'
 * worth of rows are read at a time and transposed, so that a lane is a row.
 */
final class SequentialStream extends Streaming {
  static final SequentialStream INSTANCE = new SequentialStream();

  /** The words that are transposed at a time, which stay in the first-level cache. */
  private static final int PIECE = 64;

  /** The rows of w that are taken together: two sums hide the wait for each, unless one is wide. */
  private static final int WIDTH = Math.min(2 * LANES, 16);

  private static final boolean TWO = WIDTH > LANES;

  private SequentialStream() {}

  @Override
  int depth(Grid grid) {
    return 4096;
  }

  @Override
  void accumulate(Worker worker, Step step) {
    Grid grid = worker.grid;
    Operand w = worker.w();
    // Pairs of bf16 values are transposed as they lie, which halves that work.
    boolean pairs = w.slot().dtype == DType.BF16 && !w.slot().decoded && w.liesInWords();
    int words = pairs ? step.depth / 2 : step.depth;
    int pitch = pairs ? words : Axes.roundUp(words, 32) + 16;
    float[] x = worker.xBlock.floats(step.rows * step.depth);
    float[] rows = worker.wBlock.floats(WIDTH * pitch);
    float[] terms = worker.slab.floats(WIDTH * PIECE);
    float[] sums = worker.sums.floats(0);
    worker
        .x()
        .read(grid.mAxis, step.row, step.rows, grid.kAxis, step.k, step.depth, x, 0, step.depth);
    for (int j = 0; j < step.columns; j += WIDTH) {
      int count = Math.min(WIDTH, step.columns - j);
      if (pairs) {
        w.readWords(grid.nAxis, step.column + j, count, rows);
      } else {
        w.read(grid.nAxis, step.column + j, count, grid.kAxis, step.k, step.depth, rows, 0, pitch);
      }
      for (int i = 0; i < words; i += PIECE) {
        int piece = Math.min(PIECE, words - i);
        RUNS.transpose(
            rows, i, pitch, WIDTH, Axes.roundUp(piece, 16), terms, 0, WIDTH, worker.staging);
        for (int r = 0; r < step.rows; r++) {
          if (pairs) {
            addPairs(x, r * step.depth + 2 * i, terms, piece, sums, r * step.pitch + j);
          } else {
            add(x, r * step.depth + i, terms, piece, sums, r * step.pitch + j);
          }
        }
      }
    }
  }

  private static void add(float[] x, int xAt, float[] terms, int count, float[] sums, int at) {
    FloatVector low = FloatVector.fromArray(FLOATS, sums, at);
    FloatVector high = FloatVector.fromArray(FLOATS, sums, at + WIDTH - LANES);
    for (int k = 0; k < count; k++) {
      FloatVector factor = FloatVector.broadcast(FLOATS, x[xAt + k]);
      low = FloatVector.fromArray(FLOATS, terms, k * WIDTH).mul(factor).add(low);
      if (TWO) {
        high = FloatVector.fromArray(FLOATS, terms, k * WIDTH + LANES).mul(factor).add(high);
      }
    }
    FLOAT_VECTOR.cast(high).intoArray(sums, at + WIDTH - LANES);
    FLOAT_VECTOR.cast(low).intoArray(sums, at);
  }

  private static void addPairs(float[] x, int xAt, float[] pairs, int count, float[] sums, int at) {
    FloatVector low = FloatVector.fromArray(FLOATS, sums, at);
    FloatVector high = FloatVector.fromArray(FLOATS, sums, at + WIDTH - LANES);
    for (int i = 0; i < count; i++) {
      FloatVector first = FloatVector.broadcast(FLOATS, x[xAt + 2 * i]);
      FloatVector second = FloatVector.broadcast(FLOATS, x[xAt + 2 * i + 1]);
      IntVector pair = FloatVector.fromArray(FLOATS, pairs, i * WIDTH).reinterpretAsInts();
      low = first.mul(pair.lanewise(LSHL, 16).reinterpretAsFloats()).add(low);
      low = second.mul(pair.and(0xFFFF0000).reinterpretAsFloats()).add(low);
      if (TWO) {
        pair = FloatVector.fromArray(FLOATS, pairs, i * WIDTH + LANES).reinterpretAsInts();
        high = first.mul(pair.lanewise(LSHL, 16).reinterpretAsFloats()).add(high);
        high = second.mul(pair.and(0xFFFF0000).reinterpretAsFloats()).add(high);
      }
    }
    FLOAT_VECTOR.cast(high).intoArray(sums, at + WIDTH - LANES);
    FLOAT_VECTOR.cast(low).intoArray(sums, at);
  }
}
