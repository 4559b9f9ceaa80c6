package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;
import static io.github.narrowcast.tile.PanelLoops.GRANULE;

import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.PanelLoops.Source;

/** Rows of words in scratch memory, on their way to a tile. */
final class Slabs {
  /** The words in a slab, which stays in the first-level cache. */
  private static final int WORDS = 2048;

  private Slabs() {}

  /** How many rows of some length make a slab: a power of two. */
  static int rows(int words) {
    return Math.max(GRANULE, Integer.highestOneBit(WORDS / words));
  }

  /** The pitch for rows of some length. Short ones lie back to back, and may be read as one run. */
  static int pitch(int words) {
    return words < 256 ? words : Axes.roundUp(words, 16);
  }

  /** The worker's slab, with room for {@link #rows} that are so far apart. */
  static float[] of(Worker worker, int pitch) {
    return worker.slab.floats(rows(pitch) * pitch);
  }

  /**
   * Makes the rows of a slab the columns of panels that lie back to back. If the width is a
   * multiple of 16, columns up to such a multiple may be overwritten.
   */
  static void transpose(
      Worker worker, float[] slab, int pitch, int rows, int words, float[] out, int at, int width) {
    Accelerator accelerator = Acceleration.active();
    if (accelerator != null && width % GRANULE == 0) {
      accelerator
          .panelLoops(Source.WORDS)
          .transpose(
              slab,
              0,
              (long) pitch * Float.BYTES,
              Axes.roundUp(rows, GRANULE),
              words,
              out,
              at,
              width);
      return;
    }
    for (int r = 0; r < rows; r += width) {
      int count = Math.min(width, rows - r);
      RUNS.transpose(
          slab, r * pitch, pitch, count, words, out, at + r * words, width, worker.staging);
    }
  }
}
