package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.spi.BlockDots;
import io.github.narrowcast.spi.Lanes;
import io.github.narrowcast.tile.BlockLayout;

/** Streams rows of large blocks through their generated loops, against x rounded to Q8_0. */
final class GroupStream extends Streaming {
  /** Short enough that x stays in the first-level cache. */
  private static final int DEPTH = 4096;

  /** The shorts that stand for a block of quantized x. */
  private static final int SHORTS = 48;

  private final BlockDots dots;
  private final int blockLength;
  private final int zero;

  GroupStream(BlockDots dots, Format format) {
    this.dots = dots;
    blockLength = format.blockLength();
    zero = BlockLayout.of(format).zero();
  }

  @Override
  int depth(Grid grid) {
    return DEPTH;
  }

  @Override
  void accumulate(Worker worker, Step step) {
    short[] x = quantize(worker, step);
    int nAxis = worker.grid.nAxis;
    Form form = stored(worker, worker.w(), nAxis, dots.takesSegments());
    int most = jobRows(step, form == Form.IN_PLACE);
    for (int j = 0; j < step.columns; j += most) {
      int rows = Math.min(most, step.columns - j);
      Object memory =
          stage(
              worker, worker.w(), nAxis, step.column + j, rows, form, worker.wBlock, worker.starts);
      for (int i = 0; i < rows; i++) {
        multiply(worker, x, memory, worker.starts[i], j + i);
      }
    }
  }

  private void multiply(Worker worker, short[] x, Object memory, long start, int column) {
    Step step = worker.step;
    int blocks = step.depth / blockLength;
    int count = step.depth / dots.group();
    Groups groups = worker.groups;
    groups.reserve(step.depth);
    float[] scales = groups.scales();
    float[] minimums = groups.minimums();
    float[] lanes = worker.slab.floats(Lanes.LANES);
    float[] notes = worker.rowNotes.floats(0);
    float[] both = worker.columnNotes.floats(count);
    dots.factors(memory, start, blocks, scales, minimums);
    for (int r = 0; r < step.rows; r++) {
      RUNS.fill(lanes, 0, Lanes.LANES, 0);
      FloatRuns.multiply(notes, 2 * r * count, scales, count, both);
      dots.dotBytes(memory, start, blocks, x, r * shorts(step), both, lanes);
      float sum =
          dots.hasMinimums() ? FloatRuns.dot(notes, (2 * r + 1) * count, minimums, 0, count) : 0;
      for (int lane = 0; lane < Lanes.LANES; lane += 4) {
        sum += (lanes[lane] + lanes[lane + 1]) + (lanes[lane + 2] + lanes[lane + 3]);
      }
      worker.sums.floats(0)[r * step.pitch + column] += sum;
    }
  }

  private static int shorts(Step step) {
    return step.depth / Ggml.BLOCK * SHORTS;
  }

  /** Lays out the rows of x, and notes for each the scales of its groups and then their sums. */
  private short[] quantize(Worker worker, Step step) {
    RoundedRows rounded = worker.rounded();
    int group = dots.group();
    int count = step.depth / group;
    short[] x = (short[]) worker.xBlock.array(DType.I16, step.rows * shorts(step));
    float[] notes = worker.rowNotes.floats(2 * step.rows * count);
    for (int r = 0; r < step.rows; r++) {
      rounded.next(r, group);
      byte[] codes = rounded.codes();
      for (int i = 0; i < step.depth; i += 2) {
        int at = r * shorts(step) + i / Ggml.BLOCK * SHORTS + i % Ggml.BLOCK / 2;
        byte even = codes[rounded.codesAt + i];
        byte odd = codes[rounded.codesAt + i + 1];
        x[at] = even;
        x[at + 16] = (short) (odd - 256 * even);
        x[at + 32] = (short) (-zero * (even + odd));
      }
      System.arraycopy(rounded.scales(), rounded.groupsAt, notes, 2 * r * count, count);
      System.arraycopy(rounded.scaledSums(), rounded.groupsAt, notes, (2 * r + 1) * count, count);
    }
    return x;
  }
}
