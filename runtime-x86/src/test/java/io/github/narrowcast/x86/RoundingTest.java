package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.RefusalTest.refused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.narrowcast.tile.BlockRounding;
import io.github.narrowcast.x86.Machine.AtEachLevel;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RoundingTest {
  private static final int BLOCK = 32;
  private static final int AT = 3;

  private static final float[] ODD = {
    Float.NaN,
    Float.intBitsToFloat(0xFF800123),
    Float.NEGATIVE_INFINITY,
    Float.MAX_VALUE,
    65520f * 127,
    Math.nextDown(65520f) * 127,
    -0f,
    Float.MIN_VALUE
  };

  private final Random random = new Random(8);

  @AtEachLevel
  void blocksOfEveryMagnitude(Level level) {
    for (int blocks : new int[] {4, 5, 6, 7, 8, 8195}) {
      float[] run = new float[AT + blocks * BLOCK];
      for (int at = AT; at < run.length; at += BLOCK) {
        fill(run, at);
      }
      byte[] codes = new byte[blocks * BLOCK + 1];
      float[] scales = new float[blocks + 1];
      byte[] expectedCodes = codes.clone();
      float[] expectedScales = scales.clone();
      for (int b = 0; b < blocks; b++) {
        float[] block = Arrays.copyOfRange(run, AT + b * BLOCK, AT + (b + 1) * BLOCK);
        expectedScales[b] = round(block, expectedCodes, b * BLOCK);
      }
      Machine.loops(level).rounding.round(run, AT, blocks, codes, scales);
      assertArrayEquals(expectedCodes, codes);
      assertArrayEquals(Bytes.bits(expectedScales), Bytes.bits(scales));
    }
  }

  /** Half of the blocks have a scale that is a power of two, and so are full of ties. */
  private void fill(float[] run, int at) {
    int exponent = random.nextInt(-152, 20);
    boolean ties = random.nextBoolean();
    for (int i = 0; i < BLOCK; i++) {
      float value = ties ? random.nextInt(-254, 255) / 2f : random.nextFloat(-127, 127);
      run[at + i] = Math.scalb(value, exponent);
    }
    if (ties) {
      run[at + random.nextInt(BLOCK)] = Math.scalb(-127f, exponent);
    }
    if (random.nextInt(8) == 0) {
      run[at + random.nextInt(BLOCK)] = ODD[random.nextInt(ODD.length)];
    }
  }

  private static float round(float[] block, byte[] codes, int at) {
    float largest = 0;
    for (float value : block) {
      largest = Math.max(largest, Math.abs(value));
    }
    float inverse = 1 / (largest / 127);
    float stored = Float.float16ToFloat(Float.floatToFloat16(largest / 127));
    if (!Float.isFinite(stored)) {
      return Float.NaN;
    }
    for (int i = 0; Float.isFinite(inverse) && i < BLOCK; i++) {
      float product = block[i] * inverse;
      codes[at + i] = (byte) Math.copySign(Math.floor(Math.abs(product) + 0.5), product);
    }
    return stored;
  }

  @Test
  void whatDoesNotFitIsRefused() {
    BlockRounding rounding = Machine.loops(Level.AVX2).rounding;
    float[] run = new float[4 * BLOCK];
    byte[] codes = new byte[4 * BLOCK];
    refused("blocks is 3", () -> rounding.round(run, 0, 3, codes, run));
    refused("run needs", () -> rounding.round(run, 1, 4, codes, run));
    refused("run needs", () -> rounding.round(run, -1, 4, codes, run));
    refused("codes needs", () -> rounding.round(run, 0, 4, new byte[4 * BLOCK - 1], run));
    refused("scales needs", () -> rounding.round(run, 0, 4, codes, new float[3]));
  }
}
