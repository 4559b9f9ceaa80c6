package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.BlockRounding.LEAST_BLOCKS;
import static io.github.narrowcast.x86.RoundingLoop.BLOCK;

import io.github.narrowcast.tile.RoundedLayout;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.tile.VectorRounding;

/** Checks the arguments of a rounding into a layout, and calls its routine. */
final class NativeVectorRounding implements VectorRounding {
  final RoundingRoutine calls;
  private final boolean inSteps;
  private final int sideWords;

  NativeVectorRounding(Target target, RoundedLayout layout) {
    inSteps = layout.form() == RoundedLayout.Form.STEPS;
    sideWords = RoundedStores.sideWords(layout);
    calls =
        new RoundingRoutine(
            new Routine(
                target.narrowed(),
                simd -> new RoundingLoop(simd, new RoundedStores(simd, layout)).write()),
            sideWords * Integer.BYTES,
            RoundedStores.codeWords(layout) * Integer.BYTES);
  }

  @Override
  public void round(float[] run, int at, int blocks, float[] words, int wordAt) {
    Checks.count("blocks", blocks, LEAST_BLOCKS, RowLayout.QUANTIZED_COUNT / BLOCK);
    Checks.span("words", wordAt, inSteps ? blocks * sideWords : RowProducts.PITCH, words.length);
    calls.call(run, at, blocks, words, words, (long) wordAt * Integer.BYTES);
  }
}
