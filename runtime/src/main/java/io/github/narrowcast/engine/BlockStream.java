package io.github.narrowcast.engine;

import io.github.narrowcast.Format;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Blocks;

/** Streams rows of blocks through an accelerator, against x rounded to Q8_0. */
final class BlockStream extends AcceleratedStream {
  private final int group;
  private final int zero;

  BlockStream(Accelerator accelerator, Format format) {
    super(accelerator, new Blocks(format));
    BlockLayout blocks = BlockLayout.of(format);
    group = blocks.group();
    zero = blocks.unsignedZero();
  }

  @Override
  void prepare(Worker worker, int r, float[] x, int at) {
    Step step = worker.step;
    Groups groups = worker.groups;
    groups.quantize(worker, worker.x(), worker.grid.mAxis, step.row + r, step.depth);
    byte[] codes = groups.codes();
    float[] scales = groups.scales();
    layBytes(worker, codes, x, at);
    int[] sums = groups.sums(group, step.depth / group);
    for (int i = 0, g = 0; i < step.depth; i += group, g++, at++) {
      int sum = sums[g];
      float scale = scales[i / Ggml.BLOCK];
      x[at + RowLayout.X_SCALES] = scale;
      x[at + Blocks.X_CORRECTIONS] = Float.intBitsToFloat(-zero * sum);
      x[at + Blocks.X_SUMS] = scale * (float) sum;
    }
  }
}
