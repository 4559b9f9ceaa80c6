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
    RoundedRows rounded = worker.rounded();
    rounded.next(r, group, zero);
    layBytes(worker, rounded.codes(), rounded.codesAt, x, at);
    int groups = worker.step.depth / group;
    System.arraycopy(rounded.scales(), rounded.groupsAt, x, at + RowLayout.X_SCALES, groups);
    System.arraycopy(rounded.corrections(), rounded.groupsAt, x, at + Blocks.X_CORRECTIONS, groups);
    System.arraycopy(rounded.scaledSums(), rounded.groupsAt, x, at + Blocks.X_SUMS, groups);
  }
}
