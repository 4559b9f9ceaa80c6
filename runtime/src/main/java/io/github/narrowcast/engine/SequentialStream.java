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
 * Streams rows of w that lie along k when each sum must be added in order. A vector's worth of rows
 * is read at a time and transposed, so that a lane is a row.
 */
final class SequentialStream extends Streaming {
  static final SequentialStream INSTANCE = new SequentialStream();

  /** The words that are transposed at a time, which stay in the first-level cache. */
  private static final int PIECE = 64;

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
    float[] rows = worker.wBlock.floats(LANES * pitch);
    float[] terms = worker.slab.floats(LANES * PIECE);
    float[] sums = worker.sums.floats(0);
    worker
        .x()
        .read(grid.mAxis, step.row, step.rows, grid.kAxis, step.k, step.depth, x, 0, step.depth);
    for (int j = 0; j < step.columns; j += LANES) {
      int count = Math.min(LANES, step.columns - j);
      if (pairs) {
        w.readWords(grid.nAxis, step.column + j, count, rows);
      } else {
        w.read(grid.nAxis, step.column + j, count, grid.kAxis, step.k, step.depth, rows, 0, pitch);
      }
      for (int i = 0; i < words; i += PIECE) {
        int piece = Math.min(PIECE, words - i);
        RUNS.transpose(
            rows, i, pitch, LANES, Axes.roundUp(piece, 16), terms, 0, LANES, worker.staging);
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
    FloatVector sum = FloatVector.fromArray(FLOATS, sums, at);
    for (int k = 0; k < count; k++) {
      sum = FloatVector.fromArray(FLOATS, terms, k * LANES).mul(x[xAt + k]).add(sum);
    }
    sum.intoArray(sums, at);
  }

  private static void addPairs(float[] x, int xAt, float[] pairs, int count, float[] sums, int at) {
    FloatVector sum = FloatVector.fromArray(FLOATS, sums, at);
    for (int i = 0; i < count; i++) {
      IntVector pair = FloatVector.fromArray(FLOATS, pairs, i * LANES).reinterpretAsInts();
      FloatVector first = FloatVector.broadcast(FLOATS, x[xAt + 2 * i]);
      FloatVector second = FloatVector.broadcast(FLOATS, x[xAt + 2 * i + 1]);
      sum = first.mul(pair.lanewise(LSHL, 16).reinterpretAsFloats()).add(sum);
      sum = second.mul(pair.and(0xFFFF0000).reinterpretAsFloats()).add(sum);
    }
    FLOAT_VECTOR.cast(sum).intoArray(sums, at);
  }
}
