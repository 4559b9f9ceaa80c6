package io.github.narrowcast.toolkit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.narrowcast.Format;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.scalar.Float4E2M1;
import io.github.narrowcast.scalar.Float8E4M3;
import io.github.narrowcast.scalar.Float8E8M0;
import io.github.narrowcast.scalar.Int8;
import io.github.narrowcast.scalar.Q4_0;
import io.github.narrowcast.scalar.Q8_0;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The inputs lie on each format's grid, so their scales are known and they come back exactly. */
class QuantizersTest {
  private static final double[] F4_VALUES = {6, -4, 3, -2, 1.5, -1, 0.5, 0};

  private final Tensor<Float32> back = Tensor.allocate(Float32.class, 2, 64);

  private static Tensor<Float32> matrix(IntToDoubleFunction element) {
    float[] values = new float[128];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) element.applyAsDouble(i);
    }
    return Tensor.wrap(Float32.class, values, 2, 64);
  }

  private void assertCameBack(Tensor<Float32> values) {
    assertArrayEquals(values.toFloatArray(), back.toFloatArray(), 0);
  }

  @Test
  void eightBitBlocks() {
    Tensor<Float32> values = matrix(i -> Math.scalb(127.0 - 7 * (i % 32), i / 32));
    Tensor<Q8_0> blocks = Tensor.allocate(Q8_0.class, 2, 64);
    Quantizers.toQ8_0(values, blocks);
    Quantizers.dequantize(blocks, back);
    assertCameBack(values);
  }

  @Test
  void fourBitBlocks() {
    Tensor<Float32> values = matrix(i -> Math.scalb(5 * i % 16 - 8.0, -(i / 32)));
    Tensor<Q4_0> blocks = Tensor.allocate(Q4_0.class, 2, 64);
    Quantizers.toQ4_0(values, blocks);
    Quantizers.dequantize(blocks, back);
    assertCameBack(values);
  }

  @Test
  void int8Rows() {
    Tensor<Float32> values = matrix(i -> (3 * (i % 64) - 127) * (i < 64 ? 0.25 : 3));
    Tensor<Int8> codes = Tensor.allocate(Int8.class, 2, 64);
    Tensor<Float32> scales = Tensor.allocate(Float32.class, 2);
    Quantizers.toInt8Rows(values, codes, scales);
    assertArrayEquals(new float[] {0.25f, 3}, scales.toFloatArray());
    Quantizers.fromInt8Rows(codes, scales, back);
    assertCameBack(values);
  }

  @Test
  void mxfp4() {
    Tensor<Float32> values = matrix(i -> Math.scalb(F4_VALUES[i % 8], i / 32 - 2));
    Tensor<Float4E2M1> codes = Tensor.allocate(Float4E2M1.class, 2, 64);
    Tensor<Float8E8M0> scales = Tensor.allocate(Float8E8M0.class, 2, 2);
    Quantizers.toMxfp4(values, codes, scales);
    assertArrayEquals(new float[] {0.25f, 0.5f, 1, 2}, scales.toFloatArray());
    Quantizers.fromMxfp4(codes, scales, back);
    assertCameBack(values);
  }

  @Test
  void nvfp4() {
    float[] blockScales = {448, 1, 0.5f, 20, 288, 3, 0.875f, 64};
    Tensor<Float32> values = matrix(i -> F4_VALUES[i % 8] * blockScales[i / 16] / 8);
    Tensor<Float4E2M1> codes = Tensor.allocate(Float4E2M1.class, 2, 64);
    Tensor<Float8E4M3> scales = Tensor.allocate(Float8E4M3.class, 2, 4);
    assertEquals(0.125f, Quantizers.toNvfp4(values, codes, scales));
    assertArrayEquals(blockScales, scales.toFloatArray());
    Quantizers.fromNvfp4(codes, scales, 0.125f, back);
    assertCameBack(values);
  }

  // With every byte 0x3C, each f16 is d = 1.05859375, the low nibbles are 12 and a 6-bit factor is
  // 60.
  @ParameterizedTest
  @CsvSource({
    "Q8_0, 63.515625", // 60 d
    "Q4_0, 4.234375", // (12 - 8) d
    "Q4_1, 13.76171875", // 12 d + d
    "Q4_K, 698.671875", // 60 x 12 d - 60 d
    "Q5_K, 698.671875", // the same, as the fifth bit is clear
    "Q6_K, -1270.3125", // 60 x (12 - 32) d
    "MXFP4, -0x1p-66", // -2 x 2^(60 - 127)
  })
  void everyFormatDequantizes(Format format, float first) {
    byte[] block = new byte[format.blockBytes()];
    Arrays.fill(block, (byte) 0x3C);
    Tensor<Float32> values = Tensor.allocate(Float32.class, format.blockLength());
    Quantizers.dequantize(
        Tensor.wrap(format, MemorySegment.ofArray(block), values.shape()), values);
    assertEquals(first, values.getFloat(0));
  }

  @Test
  void wrongOperandsAreRefused() {
    Tensor<Int8> codes = Tensor.allocate(Int8.class, 2, 64);
    assertThrows(IllegalArgumentException.class, () -> Quantizers.dequantize(codes, back));
    assertThrows(
        IllegalArgumentException.class,
        () -> Quantizers.toInt8Rows(back, codes, Tensor.allocate(Float32.class, 3)));
  }
}
