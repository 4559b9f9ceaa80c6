package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.RoundingLoop.BLOCK;

import io.github.narrowcast.tile.BlockRounding;

/** Checks the arguments of a rounding and calls its routine. */
final class NativeRounding implements BlockRounding {
  /** The collector waits for a call, so one takes no more than a megabyte. */
  private static final int BLOCKS_PER_CALL = 8192;

  final Routine routine;

  NativeRounding(Target target) {
    routine = new Routine(target, simd -> new RoundingLoop(simd).write());
  }

  @Override
  public void round(float[] run, int at, int blocks, byte[] codes, float[] scales) {
    Checks.count("blocks", blocks, LEAST_BLOCKS, Integer.MAX_VALUE);
    Checks.span("run", at, (long) blocks * BLOCK, run.length);
    Checks.span("codes", 0, (long) blocks * BLOCK, codes.length);
    Checks.span("scales", 0, blocks, scales.length);
    for (long done = 0, count; done < blocks; done += count) {
      // The last few are done together with some before them.
      done = Math.min(done, blocks - LEAST_BLOCKS);
      count = Math.min(blocks - done, BLOCKS_PER_CALL) & -LEAST_BLOCKS;
      NativeCall.three(
          routine.address(),
          (at + done * BLOCK) * Float.BYTES,
          done * Float.BYTES,
          done * BLOCK,
          count,
          0,
          0,
          run,
          scales,
          codes);
    }
  }
}
