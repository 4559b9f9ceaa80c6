package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.I8;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.conformance.reference.Blocks;
import io.github.narrowcast.conformance.reference.Numbers;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Arrays for tests. Random ones depend on their seed alone. */
final class Data {
  private Data() {}

  static byte[] bytes(int... values) {
    return (byte[]) encode(I8, values.length, i -> (byte) values[i]);
  }

  static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits);
  }

  static float[] floats(int length, IntToDoubleFunction value) {
    return (float[]) encode(F32, length, value);
  }

  static short[] bf16(int length, IntToDoubleFunction value) {
    return (short[]) encode(BF16, length, value);
  }

  /** The array that carries these values, rounded to a type. */
  static Object encode(DType type, int length, IntToDoubleFunction value) {
    MemorySegment memory = Bits.allocate(type, length);
    for (int i = 0; i < length; i++) {
      Bits.set(type, memory, i, Numbers.encode(type, value.applyAsDouble(i), null));
    }
    return Bits.toArray(type, memory);
  }

  /** Every value in an array or segment. */
  static double[] decode(DType type, Object carrier) {
    MemorySegment memory = Bits.of(carrier);
    double[] values = new double[(int) type.length(memory.byteSize())];
    Arrays.setAll(values, i -> Bits.value(type, memory, i));
    return values;
  }

  static IntToDoubleFunction gaussian(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return _ -> random.nextGaussian();
  }

  /** Whole numbers from a range of 16, whose sums are exact in any order. */
  static double[] wholeNumbers(int length, int least, long seed) {
    return new SplittableRandom(seed).ints(length, least, least + 16).asDoubleStream().toArray();
  }

  static byte[] randomBytes(int length, long seed) {
    byte[] bytes = new byte[length];
    new SplittableRandom(seed).nextBytes(bytes);
    return bytes;
  }

  static byte[] randomBlocks(Format format, int length, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    MemorySegment memory = Bits.allocate(format, length);
    for (int i = 0; i < length; i += format.blockLength()) {
      Blocks.randomize(format, Blocks.block(format, memory, i), random);
    }
    return memory.toArray(JAVA_BYTE);
  }

  static byte[] repeat(int times, byte[] pattern) {
    return bytes(
        IntStream.range(0, times * pattern.length).map(i -> pattern[i % pattern.length]).toArray());
  }

  static float[] repeat(int times, float... pattern) {
    return floats(times * pattern.length, i -> pattern[i % pattern.length]);
  }

  /** The product "mk,nk->mn" in double. */
  static double[] product(double[] x, double[] w, int k) {
    return sums(x, w, k, (a, b) -> a * b);
  }

  /** Likewise, with another term in place of each product. */
  static double[] sums(double[] x, double[] w, int k, DoubleBinaryOperator term) {
    int n = w.length / k;
    double[] y = new double[x.length / k * n];
    for (int i = 0; i < y.length; i++) {
      int row = i / n * k;
      int column = i % n * k;
      for (int j = 0; j < k; j++) {
        y[i] += term.applyAsDouble(x[row + j], w[column + j]);
      }
    }
    return y;
  }
}
