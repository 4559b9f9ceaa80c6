package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;
import static io.github.narrowcast.spi.Exact.FLOAT_VECTOR;
import static io.github.narrowcast.spi.Lanes.BYTES;
import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.INTS;
import static io.github.narrowcast.spi.Lanes.LANES;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;

import io.github.narrowcast.spi.Folds;
import io.github.narrowcast.spi.Unpack;
import java.util.Objects;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/**
 * Streams rows of blocks against the values of x, as floats. A row is unpacked to bytes, which
 * become weights in registers. A lane holds four neighbours, so x is split into four planes.
 */
final class UnpackedStream extends Streaming {
  static final UnpackedStream INSTANCE = new UnpackedStream();

  /** Short enough that x stays in the first-level cache. */
  private static final int DEPTH = 4096;

  private static final int PLANE = DEPTH / 4 + 16;

  /** The first of each lane's elements. */
  private static final IntVector FIRSTS = IntVector.zero(INTS).addIndex(4);

  private UnpackedStream() {}

  @Override
  int depth(Grid grid) {
    return DEPTH;
  }

  @Override
  void accumulate(Worker worker, Step step) {
    Grid grid = worker.grid;
    float[] x = worker.xBlock.floats(4 * step.rows * PLANE);
    for (int r = 0; r < step.rows; r++) {
      split(worker, r, x);
    }
    Cursor w = worker.w().data;
    Unpack blocks = Objects.requireNonNull(worker.w().slot().unpack);
    Groups groups = worker.groups;
    groups.reserve(step.depth);
    if (!blocks.hasMinimums()) {
      RUNS.fill(groups.minimums(), 0, step.depth / blocks.group(), -0f);
    }
    int shift = Integer.numberOfTrailingZeros(blocks.group());
    float[] lanes = worker.slab.floats(4 * step.rows * LANES);
    for (int j = 0; j < step.columns; j += 4) {
      for (int i = 0; i < Math.min(4, step.columns - j); i++) {
        long index = w.index(grid.nAxis, step.column + j + i, grid.kAxis, step.k);
        groups.unpack(w.binding, index, step.depth);
        for (int r = 0; r < step.rows; r++) {
          multiply(
              groups.codes(),
              groups.scales(),
              groups.minimums(),
              shift,
              step.depth,
              x,
              4 * r * PLANE,
              lanes,
              (4 * r + i) * LANES);
        }
      }
      for (int r = 0; r < step.rows; r++) {
        Folds.floats(lanes, 4 * r, worker.sums.floats(0), r * step.pitch + j, 1, 2);
      }
    }
  }

  private static void split(Worker worker, int r, float[] x) {
    Step step = worker.step;
    Grid grid = worker.grid;
    float[] run = worker.raw.floats(step.depth);
    float[] halves = worker.wBlock.floats(step.depth);
    worker.x().read(grid.mAxis, step.row + r, 1, grid.kAxis, step.k, step.depth, run, 0, 0);
    FloatRuns.deinterleave(run, step.depth, halves, 0, step.depth / 2);
    FloatRuns.deinterleave(halves, step.depth, run, 0, step.depth / 2);
    for (int plane = 0; plane < 4; plane++) {
      System.arraycopy(run, plane * step.depth / 4, x, (4 * r + plane) * PLANE, step.depth / 4);
    }
  }

  /** A code times its scale is exact, so fusing the two steps changes no weight. */
  private static void multiply(
      byte[] codes,
      float[] scales,
      float[] minimums,
      int shift,
      int count,
      float[] x,
      int xAt,
      float[] lanes,
      int at) {
    IntVector groups = FIRSTS.lanewise(LSHR, shift);
    FloatVector sum0 = FloatVector.zero(FLOATS);
    FloatVector sum1 = FloatVector.zero(FLOATS);
    FloatVector sum2 = FloatVector.zero(FLOATS);
    FloatVector sum3 = FloatVector.zero(FLOATS);
    for (int i = 0; i < count / 4; i += LANES) {
      int first = (4 * i) >> shift;
      FloatVector scale =
          groups
              .selectFrom(FloatVector.fromArray(FLOATS, scales, first).reinterpretAsInts())
              .reinterpretAsFloats();
      FloatVector minimum =
          groups
              .selectFrom(FloatVector.fromArray(FLOATS, minimums, first).reinterpretAsInts())
              .reinterpretAsFloats();
      IntVector fours = ByteVector.fromArray(BYTES, codes, 4 * i).reinterpretAsInts();
      FloatVector a = (FloatVector) fours.lanewise(LSHL, 24).lanewise(ASHR, 24).convert(I2F, 0);
      sum0 = a.fma(scale, minimum).fma(FloatVector.fromArray(FLOATS, x, xAt + i), sum0);
      FloatVector b = (FloatVector) fours.lanewise(LSHL, 16).lanewise(ASHR, 24).convert(I2F, 0);
      sum1 = b.fma(scale, minimum).fma(FloatVector.fromArray(FLOATS, x, xAt + PLANE + i), sum1);
      FloatVector c = (FloatVector) fours.lanewise(LSHL, 8).lanewise(ASHR, 24).convert(I2F, 0);
      sum2 = c.fma(scale, minimum).fma(FloatVector.fromArray(FLOATS, x, xAt + 2 * PLANE + i), sum2);
      FloatVector d = (FloatVector) fours.lanewise(ASHR, 24).convert(I2F, 0);
      sum3 = d.fma(scale, minimum).fma(FloatVector.fromArray(FLOATS, x, xAt + 3 * PLANE + i), sum3);
    }
    FLOAT_VECTOR.cast(sum0.add(sum1).add(sum2.add(sum3))).intoArray(lanes, at);
  }
}
