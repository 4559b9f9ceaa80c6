package io.github.narrowcast.engine;

import io.github.narrowcast.Format;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.tile.RoundedLayout;
import io.github.narrowcast.tile.RowLayout.Blocks;
import io.github.narrowcast.tile.VectorRounding;

/** Streams rows of blocks through an accelerator, against x rounded to Q8_0. */
final class BlockStream extends AcceleratedStream {
  private final VectorRounding rounding;

  BlockStream(Accelerator accelerator, Format format) {
    super(accelerator, new Blocks(format));
    BlockLayout blocks = BlockLayout.of(format);
    rounding =
        accelerator.rounding(
            new RoundedLayout(RoundedLayout.Form.VECTOR, blocks.group(), blocks.unsignedZero()));
  }

  @Override
  void prepare(Worker worker, int r, float[] x, int at) {
    worker.activations.roundVector(r, rounding, 1, x, at);
  }
}
