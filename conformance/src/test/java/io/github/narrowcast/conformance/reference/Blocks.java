package io.github.narrowcast.conformance.reference;

import static io.github.narrowcast.DType.F16;
import static io.github.narrowcast.DType.F4E2M1;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U4;
import static io.github.narrowcast.DType.U8;

import io.github.narrowcast.Format;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/** The GGUF block formats, one element at a time, sharing no code with the runtime. */
public final class Blocks {
  /** An element as {@code code * scale} and the minimum that is added to it. */
  public record Element(float scaled, float minimum) {
    public float value() {
      return scaled + minimum;
    }

    public double magnitude() {
      return (double) Math.abs(scaled) + Math.abs(minimum);
    }
  }

  /** Adding it changes nothing, not even the sign of a zero. */
  private static final float NO_MINIMUM = -0f;

  private Blocks() {}

  public static Element element(Format format, MemorySegment memory, long index) {
    MemorySegment block = block(format, memory, index);
    int i = (int) (index % format.blockLength());
    return switch (format) {
      case Q8_0 -> new Element(half(block, 0) * signedByte(block, 2 + i), NO_MINIMUM);
      case Q4_0 -> new Element(half(block, 0) * (splitNibble(block, 2, i) - 8), NO_MINIMUM);
      case Q4_1 -> new Element(half(block, 0) * splitNibble(block, 4, i), half(block, 2));
      case MXFP4 -> {
        // ggml reads code 8 as +0, and exponent 255 as a number.
        double code = Numbers.decode(F4E2M1, splitNibble(block, 1, i)) + 0.0;
        yield new Element((float) Math.scalb(code, unsignedByte(block, 0) - 127), NO_MINIMUM);
      }
      case Q4_K -> grouped(block, i / 32, nibble(block, 16 + 32 * (i / 64) + i % 32, i / 32 % 2));
      case Q5_K -> {
        int low = nibble(block, 48 + 32 * (i / 64) + i % 32, i / 32 % 2);
        int fifth = (unsignedByte(block, 16 + i % 32) >> (i / 32)) & 1;
        yield grouped(block, i / 32, low + 16 * fifth);
      }
      case Q6_K -> {
        int h = i / 128;
        int c = i / 32 % 4;
        int low = nibble(block, 64 * h + 32 * (c % 2) + i % 32, c / 2);
        int high = (unsignedByte(block, 128 + 32 * h + i % 32) >> (2 * c)) & 3;
        float scale = half(block, 208) * signedByte(block, 192 + i / 16);
        yield new Element(scale * (low + 16 * high - 32), NO_MINIMUM);
      }
    };
  }

  private static Element grouped(MemorySegment block, int group, int code) {
    int scale = unsignedByte(block, 4 + group) & 63;
    int min = unsignedByte(block, 8 + group) & 63;
    if (group >= 4) {
      scale = nibble(block, 8 + group, 0) + 16 * (unsignedByte(block, group) >> 6);
      min = nibble(block, 8 + group, 1) + 16 * (unsignedByte(block, 4 + group) >> 6);
    }
    return new Element(half(block, 0) * scale * code, -(half(block, 2) * min));
  }

  /** The block that holds element {@code index}. */
  public static MemorySegment block(Format format, MemorySegment memory, long index) {
    return memory.asSlice(index / format.blockLength() * format.blockBytes(), format.blockBytes());
  }

  /** Fills a block with any codes, under scales that keep its values near one. */
  public static void randomize(Format format, MemorySegment block, RandomGenerator random) {
    byte[] bytes = new byte[format.blockBytes()];
    random.nextBytes(bytes);
    block.copyFrom(MemorySegment.ofArray(bytes));
    switch (format) {
      case Q8_0 -> setHalf(block, 0, random.nextGaussian() / 64);
      case Q4_0 -> setHalf(block, 0, random.nextGaussian() / 4);
      case MXFP4 -> Bits.set(U8, block, 0, random.nextInt(123, 128));
      case Q4_1, Q4_K, Q5_K -> {
        double unit = format == Format.Q4_1 ? 1 : 1.0 / 32;
        setHalf(block, 0, random.nextGaussian() * unit / 8);
        setHalf(block, 2, random.nextGaussian() * unit);
      }
      case Q6_K -> setHalf(block, 208, random.nextGaussian() / 1024);
    }
  }

  /**
   * Quantizes up to 32 values to Q8_0 or Q4_0 by ggml's rule. Non-finite values give a NaN scale.
   */
  public static MemorySegment quantize(Format format, float[] values) {
    MemorySegment block = Bits.allocate(format, 32);
    float[] x = Arrays.copyOf(values, 32);
    float extreme = 0;
    for (float value : x) {
      if (!Float.isFinite(value)) {
        setHalf(block, 0, Double.NaN);
        return block;
      }
      extreme = Math.abs(value) > Math.abs(extreme) ? value : extreme;
    }
    float scale = format == Format.Q8_0 ? Math.abs(extreme) / 127 : extreme / -8;
    float inverse = scale == 0 ? 0 : 1 / scale;
    setHalf(block, 0, scale);
    for (int i = 0; i < 32; i++) {
      float steps = x[i] * inverse;
      if (format == Format.Q8_0) {
        double awayFromZero = Math.copySign(Math.floor(Math.abs(steps) + 0.5), steps);
        Bits.set(I8, block, 2L + i, Numbers.encode(I8, awayFromZero, null));
      } else {
        Bits.set(U4, block, 4L + 2L * (i % 16) + i / 16, Math.clamp((int) (steps + 8.5f), 0, 15));
      }
    }
    return block;
  }

  /** What the values become in Q8_0, in blocks of 32 of which the last may be short. */
  public static float[] throughQ8(float[] values) {
    float[] rounded = new float[values.length];
    for (int start = 0; start < values.length; start += 32) {
      int end = Math.min(start + 32, values.length);
      MemorySegment block = quantize(Format.Q8_0, Arrays.copyOfRange(values, start, end));
      for (int i = start; i < end; i++) {
        rounded[i] = element(Format.Q8_0, block, i - start).value();
      }
    }
    return rounded;
  }

  private static float half(MemorySegment block, int at) {
    return (float) Bits.value(F16, block, at / 2);
  }

  private static void setHalf(MemorySegment block, int at, double value) {
    Bits.set(F16, block, at / 2, Numbers.encode(F16, value, null));
  }

  private static int unsignedByte(MemorySegment block, int at) {
    return Bits.get(U8, block, at);
  }

  private static int signedByte(MemorySegment block, int at) {
    return (byte) unsignedByte(block, at);
  }

  private static int nibble(MemorySegment block, int at, int which) {
    return Bits.get(U4, block, 2L * at + which);
  }

  /** Byte j of the codes holds elements j and j + 16. */
  private static int splitNibble(MemorySegment block, int codes, int i) {
    return nibble(block, codes + i % 16, i / 16);
  }
}
