package io.github.narrowcast.x86;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.tile.ScaledDot;
import io.github.narrowcast.x86.Machine.AtEachLevel;
import java.util.Arrays;
import java.util.Random;

class ScaledDotTest {
  private static final int X_AT = 5;
  private static final int SCALES_AT = 3;
  private static final int[] GROUPS = {16, 32};

  private final Random random = new Random(3);

  @AtEachLevel
  void agreesWithASumOfDoubles(Level level) {
    for (int group : GROUPS) {
      ScaledDot dot = Machine.loops(level).scaledDot(group);
      for (int count : new int[] {256, 512, 768, 16384}) {
        for (Bytes x : Bytes.values()) {
          for (Bytes codes : Bytes.values()) {
            check(dot, group, count, x, codes);
          }
        }
      }
    }
  }

  private void check(ScaledDot dot, int group, int count, Bytes left, Bytes right) {
    int groups = count / group;
    byte[] x = new byte[X_AT + count];
    byte[] codes = right.array(random, count);
    float[] xScales = unusable(SCALES_AT + groups + 16);
    float[] scales = unusable(groups + 16);
    double expected = 0;
    double magnitude = 0;
    for (int g = 0; g < groups; g++) {
      xScales[SCALES_AT + g] = random.nextFloat();
      scales[g] = random.nextFloat(-1, 1);
      int sum = 0;
      for (int k = g * group; k < (g + 1) * group; k++) {
        x[X_AT + k] = left.nextSymmetric(random);
        sum += x[X_AT + k] * codes[k];
      }
      double term = (double) sum * xScales[SCALES_AT + g] * scales[g];
      expected += term;
      magnitude += Math.abs(term);
    }
    float actual = dot.dot(x, X_AT, xScales, SCALES_AT, codes, scales, count);
    assertEquals(expected, actual, (groups + 2) * 0x1p-24 * magnitude);
  }

  @AtEachLevel
  void eachGroupIsSummedExactlyBeforeItIsScaled(Level level) {
    for (int group : GROUPS) {
      ScaledDot dot = Machine.loops(level).scaledDot(group);
      byte[] x = new byte[256];
      Arrays.fill(x, (byte) 127);
      float[] scales = new float[32];
      Arrays.fill(scales, 0.1f);
      for (int start = 0; start < x.length; start += group) {
        byte[] codes = new byte[256];
        codes[start] = 127;
        codes[start + group - 1] = -126;
        assertEquals(127 * 0.1f * 0.1f, dot.dot(x, 0, scales, 0, codes, scales, 256));
      }
    }
  }

  private static float[] unusable(int length) {
    float[] values = new float[length];
    Arrays.fill(values, Float.NaN);
    return values;
  }
}
