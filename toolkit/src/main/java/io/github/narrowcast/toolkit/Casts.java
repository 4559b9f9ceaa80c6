package io.github.narrowcast.toolkit;

import io.github.narrowcast.Tensor;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Float16;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.scalar.Float4E2M1;
import io.github.narrowcast.scalar.Float8E4M3;
import io.github.narrowcast.scalar.Float8E5M2;
import java.lang.foreign.MemorySegment;

/**
 * Vectorized casts between f32 and the narrow floats, ready to call without the annotation
 * processor.
 *
 * <p>Narrowing rounds to nearest even, and widening is exact. Arrays and segments may be longer
 * than needed; segments are little-endian and need no alignment; 4-bit elements lie low nibble
 * first. Tensors have equal shapes and any strides. A short buffer, a mismatched shape or an output
 * that overlaps its input is an {@link IllegalArgumentException}, thrown before anything is
 * written. All methods are thread-safe and run on the caller's thread.
 */
public final class Casts {
  private static final CastKernels KERNELS = new CastKernelsImpl();

  private Casts() {}

  /**
   * Narrows an array of f32 to bf16. Overflow gives infinity.
   *
   * @param from the input
   * @param to the output
   * @param n the number of elements
   */
  public static void toBf16(float[] from, short[] to, int n) {
    KERNELS.toBf16(from, to, n);
  }

  /**
   * Narrows a segment of f32 to bf16. Overflow gives infinity.
   *
   * @param from the input
   * @param to the output
   * @param n the number of elements
   */
  public static void toBf16(MemorySegment from, MemorySegment to, long n) {
    KERNELS.toBf16(from, to, n);
  }

  /**
   * Narrows a tensor of f32 to bf16. Overflow gives infinity.
   *
   * @param from the input
   * @param to the output
   */
  public static void toBf16(Tensor<Float32> from, Tensor<BFloat16> to) {
    KERNELS.toBf16(from, to);
  }

  /**
   * Widens an array of bf16 to f32.
   *
   * @param from the input
   * @param to the output
   * @param n the number of elements
   */
  public static void fromBf16(short[] from, float[] to, int n) {
    KERNELS.fromBf16(from, to, n);
  }

  /**
   * Widens a segment of bf16 to f32.
   *
   * @param from the input
   * @param to the output
   * @param n the number of elements
   */
  public static void fromBf16(MemorySegment from, MemorySegment to, long n) {
    KERNELS.fromBf16(from, to, n);
  }

  /**
   * Widens a tensor of bf16 to f32.
   *
   * @param from the input
   * @param to the output
   */
  public static void fromBf16(Tensor<BFloat16> from, Tensor<Float32> to) {
    KERNELS.fromBf16(from, to);
  }

  /**
   * Narrows an array of f32 to f16. Overflow gives infinity.
   *
   * @param from the input
   * @param to the output
   * @param n the number of elements
   */
  public static void toF16(float[] from, short[] to, int n) {
    KERNELS.toF16(from, to, n);
  }

  /**
   * Narrows a segment of f32 to f16. Overflow gives infinity.
   *
   * @param from the input
   * @param to the output
   * @param n the number of elements
   */
  public static void toF16(MemorySegment from, MemorySegment to, long n) {
    KERNELS.toF16(from, to, n);
  }

  /**
   * Narrows a tensor of f32 to f16. Overflow gives infinity.
   *
   * @param from the input
   * @param to the output
   */
  public static void toF16(Tensor<Float32> from, Tensor<Float16> to) {
    KERNELS.toF16(from, to);
  }

  /**
   * Widens an array of f16 to f32.
   *
   * @param from the input
   * @param to the output
   * @param n the number of elements
   */
  public static void fromF16(short[] from, float[] to, int n) {
    KERNELS.fromF16(from, to, n);
  }

  /**
   * Widens a segment of f16 to f32.
   *
   * @param from the input
   * @param to the output
   * @param n the number of elements
   */
  public static void fromF16(MemorySegment from, MemorySegment to, long n) {
    KERNELS.fromF16(from, to, n);
  }

  /**
   * Widens a tensor of f16 to f32.
   *
   * @param from the input
   * @param to the output
   */
  public static void fromF16(Tensor<Float16> from, Tensor<Float32> to) {
    KERNELS.fromF16(from, to);
  }

  /**
   * Narrows an array of f32 to f8e4m3. Finite values saturate at 448, and an infinity gives NaN.
   *
   * @param from the input
   * @param to the output
   * @param n the number of elements
   */
  public static void toF8E4M3(float[] from, byte[] to, int n) {
    KERNELS.toF8E4M3(from, to, n);
  }

  /**
   * Narrows a segment of f32 to f8e4m3. Finite values saturate at 448, and an infinity gives NaN.
   *
   * @param from the input
   * @param to the output
   * @param n the number of elements
   */
  public static void toF8E4M3(MemorySegment from, MemorySegment to, long n) {
    KERNELS.toF8E4M3(from, to, n);
  }

  /**
   * Narrows a tensor of f32 to f8e4m3. Finite values saturate at 448, and an infinity gives NaN.
   *
   * @param from the input
   * @param to the output
   */
  public static void toF8E4M3(Tensor<Float32> from, Tensor<Float8E4M3> to) {
    KERNELS.toF8E4M3(from, to);
  }

  /**
   * Widens an array of f8e4m3 to f32.
   *
   * @param from the input
   * @param to the output
   * @param n the number of elements
   */
  public static void fromF8E4M3(byte[] from, float[] to, int n) {
    KERNELS.fromF8E4M3(from, to, n);
  }

  /**
   * Widens a segment of f8e4m3 to f32.
   *
   * @param from the input
   * @param to the output
   * @param n the number of elements
   */
  public static void fromF8E4M3(MemorySegment from, MemorySegment to, long n) {
    KERNELS.fromF8E4M3(from, to, n);
  }

  /**
   * Widens a tensor of f8e4m3 to f32.
   *
   * @param from the input
   * @param to the output
   */
  public static void fromF8E4M3(Tensor<Float8E4M3> from, Tensor<Float32> to) {
    KERNELS.fromF8E4M3(from, to);
  }

  /**
   * Narrows an array of f32 to f8e5m2. Finite values saturate at 57344, and an infinity stays one.
   *
   * @param from the input
   * @param to the output
   * @param n the number of elements
   */
  public static void toF8E5M2(float[] from, byte[] to, int n) {
    KERNELS.toF8E5M2(from, to, n);
  }

  /**
   * Narrows a segment of f32 to f8e5m2. Finite values saturate at 57344, and an infinity stays one.
   *
   * @param from the input
   * @param to the output
   * @param n the number of elements
   */
  public static void toF8E5M2(MemorySegment from, MemorySegment to, long n) {
    KERNELS.toF8E5M2(from, to, n);
  }

  /**
   * Narrows a tensor of f32 to f8e5m2. Finite values saturate at 57344, and an infinity stays one.
   *
   * @param from the input
   * @param to the output
   */
  public static void toF8E5M2(Tensor<Float32> from, Tensor<Float8E5M2> to) {
    KERNELS.toF8E5M2(from, to);
  }

  /**
   * Widens an array of f8e5m2 to f32.
   *
   * @param from the input
   * @param to the output
   * @param n the number of elements
   */
  public static void fromF8E5M2(byte[] from, float[] to, int n) {
    KERNELS.fromF8E5M2(from, to, n);
  }

  /**
   * Widens a segment of f8e5m2 to f32.
   *
   * @param from the input
   * @param to the output
   * @param n the number of elements
   */
  public static void fromF8E5M2(MemorySegment from, MemorySegment to, long n) {
    KERNELS.fromF8E5M2(from, to, n);
  }

  /**
   * Widens a tensor of f8e5m2 to f32.
   *
   * @param from the input
   * @param to the output
   */
  public static void fromF8E5M2(Tensor<Float8E5M2> from, Tensor<Float32> to) {
    KERNELS.fromF8E5M2(from, to);
  }

  /**
   * Narrows an array of f32 to f4e2m1. Values saturate at 6, and a NaN is an {@link
   * ArithmeticException}.
   *
   * @param from the input
   * @param to the output
   * @param n the number of elements
   */
  public static void toF4E2M1(float[] from, byte[] to, int n) {
    KERNELS.toF4E2M1(from, to, n);
  }

  /**
   * Narrows a segment of f32 to f4e2m1. Values saturate at 6, and a NaN is an {@link
   * ArithmeticException}.
   *
   * @param from the input
   * @param to the output
   * @param n the number of elements
   */
  public static void toF4E2M1(MemorySegment from, MemorySegment to, long n) {
    KERNELS.toF4E2M1(from, to, n);
  }

  /**
   * Narrows a tensor of f32 to f4e2m1. Values saturate at 6, and a NaN is an {@link
   * ArithmeticException}.
   *
   * @param from the input
   * @param to the output
   */
  public static void toF4E2M1(Tensor<Float32> from, Tensor<Float4E2M1> to) {
    KERNELS.toF4E2M1(from, to);
  }

  /**
   * Widens an array of f4e2m1 to f32.
   *
   * @param from the input
   * @param to the output
   * @param n the number of elements
   */
  public static void fromF4E2M1(byte[] from, float[] to, int n) {
    KERNELS.fromF4E2M1(from, to, n);
  }

  /**
   * Widens a segment of f4e2m1 to f32.
   *
   * @param from the input
   * @param to the output
   * @param n the number of elements
   */
  public static void fromF4E2M1(MemorySegment from, MemorySegment to, long n) {
    KERNELS.fromF4E2M1(from, to, n);
  }

  /**
   * Widens a tensor of f4e2m1 to f32.
   *
   * @param from the input
   * @param to the output
   */
  public static void fromF4E2M1(Tensor<Float4E2M1> from, Tensor<Float32> to) {
    KERNELS.fromF4E2M1(from, to);
  }

  /**
   * Narrows adjacent floats to bf16, two to an {@code int}, with the first in the low half.
   *
   * @param from the input, of {@code 2 * pairs} elements
   * @param to the output
   * @param pairs the number of pairs
   */
  public static void toBf16Pairs(float[] from, int[] to, int pairs) {
    if (pairs < 0 || pairs > to.length || pairs > from.length / 2) {
      throw new IllegalArgumentException(
          "pairs is %d, but from has length %d and to has length %d"
              .formatted(pairs, from.length, to.length));
    }
    KERNELS.toBf16(from, MemorySegment.ofArray(to), 2L * pairs);
  }
}
