package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.F32;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.Format;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Quantize;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The scale of a ggml block is rounded to f16 as the JDK rounds it. */
@Tag("conversions")
class BlockScaleTest {
  @Kernels
  interface Quantizing {
    @Quantize
    void toQ4(@In(F32) float[] x, @Out(format = Format.Q4_0) byte[] y, int n);
  }

  @Test
  void atAndBesideTheTiesOfEveryExponent() {
    float[] scales = new float[31 * 5 * 6];
    int count = 0;
    for (int exponent = 0; exponent < 31; exponent++) {
      for (int fraction : new int[] {0, 1, 2, 511, 1023}) {
        float below = Float.float16ToFloat((short) (exponent << 10 | fraction));
        float tie = below + Math.scalb(1f, Math.max(exponent, 1) - 26);
        for (float scale : new float[] {Math.nextDown(tie), tie, Math.nextUp(tie)}) {
          scales[count++] = scale;
          scales[count++] = -scale;
        }
      }
    }
    // A block's scale is its farthest element over -8, which is exact.
    float[] x = Data.floats(32 * count, i -> i % 32 == i / 32 % 32 ? -8.0 * scales[i / 32] : 0);
    ByteBuffer y = ByteBuffer.allocate(18 * count).order(ByteOrder.LITTLE_ENDIAN);
    new BlockScaleTest_QuantizingImpl().toQ4(x, y.array(), x.length);
    for (int b = 0; b < count; b++) {
      float expected = Float.float16ToFloat(Float.floatToFloat16(scales[b]));
      assertEquals(
          Float.isFinite(expected) ? expected : Float.NaN,
          Float.float16ToFloat(y.getShort(18 * b)),
          "scale " + scales[b]);
    }
  }
}
