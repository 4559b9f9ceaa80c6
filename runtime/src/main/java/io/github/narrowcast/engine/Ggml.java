package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.Format;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.BlockRounding;
import java.util.Arrays;

/** Quantizes to Q8_0 and Q4_0 with the arithmetic of ggml, and lays out their blocks. */
final class Ggml {
  static final int BLOCK = 32;

  private Ggml() {}

  /**
   * Gives each block its stored codes and its scale, rounded to f16. The scale is NaN if the block
   * holds a NaN or an infinity, or is too large for f16, and its codes then stand for zero. Both
   * runs of floats have room for a quarter of the elements.
   */
  static void quantize(
      Format format, float[] run, int at, int blocks, byte[] codes, float[] scales, float[] work) {
    boolean bytes = format == Format.Q8_0;
    Accelerator accelerator = Acceleration.active();
    if (bytes && accelerator != null && blocks >= BlockRounding.LEAST_BLOCKS) {
      accelerator.rounding().round(run, at, blocks, codes, scales);
      return;
    }
    RUNS.blockExtremes(run, at, blocks, bytes ? Runs.Reach.BOTH : Runs.Reach.UP, scales);
    if (!bytes) {
      RUNS.blockExtremes(run, at, blocks, Runs.Reach.DOWN, work);
      for (int b = 0; b < blocks; b++) {
        scales[b] = farthest(scales[b], work[b], run, at + b * BLOCK);
      }
    }
    RUNS.blockScales(scales, blocks, bytes ? 127 : -8, work);
    RUNS.round(run, at, blocks, work, bytes ? 0 : 8.5f, bytes ? 127 : 15, codes);
    clearNaNs(scales, blocks, codes, (byte) (bytes ? 0 : 8));
  }

  private static void clearNaNs(float[] scales, int blocks, byte[] codes, byte zero) {
    for (int b = 0; b < blocks; b++) {
      if (Float.isNaN(scales[b])) {
        Arrays.fill(codes, b * BLOCK, (b + 1) * BLOCK, zero);
      }
    }
  }

  /** The first element of the largest magnitude, with its sign. */
  private static float farthest(float up, float down, float[] run, int at) {
    if (up != down) {
      return up > down ? up : down > up ? -down : Float.NaN;
    }
    while (Math.abs(run[at]) != up) {
      at++;
    }
    return up == 0 ? 0 : run[at];
  }

  /** Writes blocks as a file holds them. */
  static void store(Format format, byte[] codes, float[] scales, int blocks, byte[] out) {
    for (int b = 0, at = 0; b < blocks; b++, at += format.blockBytes()) {
      short scale = Float.floatToFloat16(scales[b]);
      out[at] = (byte) scale;
      out[at + 1] = (byte) (scale >> 8);
      if (format == Format.Q8_0) {
        System.arraycopy(codes, b * BLOCK, out, at + 2, BLOCK);
      } else {
        RUNS.pairHalves(codes, b * BLOCK, out, at + 2);
      }
    }
  }
}
