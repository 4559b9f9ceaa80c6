package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.RoundingLoop.BLOCK;

import io.github.narrowcast.tile.BlockRounding;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/** Checks the arguments of a rounding and calls its routine. */
final class NativeRounding implements BlockRounding {
  final RoundingRoutine calls;

  NativeRounding(Target target) {
    Routine routine = new Routine(target, simd -> new RoundingLoop(simd, new Apart(simd)).write());
    calls = new RoundingRoutine(routine, Float.BYTES, BLOCK);
  }

  /** Writes the stores to an array of codes and one of scales. */
  private record Apart(Simd simd) implements RoundingLoop.Stores {
    @Override
    public int codeBytes() {
      return BLOCK;
    }

    @Override
    public int sideBytes() {
      return Float.BYTES;
    }

    @Override
    public void codes(Mem to, int block, Reg codes) {
      simd.op(Op.STORE, to, codes);
    }

    @Override
    public void sides(Mem to, Reg scales) {
      simd.op(Op.STORE_128, to, simd.low(scales));
    }
  }

  @Override
  public void round(float[] run, int at, int blocks, byte[] codes, float[] scales) {
    Checks.count("blocks", blocks, LEAST_BLOCKS, Integer.MAX_VALUE);
    Checks.span("codes", 0, (long) blocks * BLOCK, codes.length);
    Checks.span("scales", 0, blocks, scales.length);
    calls.call(run, at, blocks, scales, codes, 0);
  }
}
