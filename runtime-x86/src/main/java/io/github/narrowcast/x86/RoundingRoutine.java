package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.BlockRounding.LEAST_BLOCKS;
import static io.github.narrowcast.x86.RoundingLoop.BLOCK;

/**
 * Calls the routine of a {@link RoundingLoop}.
 *
 * @param sideBytes the bytes from the sides of a block to those of the next
 * @param codeBytes likewise for codes
 */
record RoundingRoutine(Routine routine, int sideBytes, int codeBytes) {
  /** The collector waits for a call, so one takes no more than a megabyte. */
  private static final int BLOCKS_PER_CALL = 8192;

  /** Checks only the floats. Sides and codes start at the same byte of their arrays. */
  void call(float[] run, int at, int blocks, float[] sides, Object codes, long start) {
    Checks.span("run", at, (long) blocks * BLOCK, run.length);
    for (long done = 0, count; done < blocks; done += count) {
      // The last few are done together with some before them.
      done = Math.min(done, blocks - LEAST_BLOCKS);
      count = Math.min(blocks - done, BLOCKS_PER_CALL) & -LEAST_BLOCKS;
      NativeCall.three(
          routine.address(),
          (at + done * BLOCK) * Float.BYTES,
          start + done * sideBytes,
          start + done * codeBytes,
          count,
          0,
          0,
          run,
          sides,
          codes);
    }
  }
}
