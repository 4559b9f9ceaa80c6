package io.github.narrowcast.benchmarks;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.IntUnaryOperator;

/** Writes the block-scaled values of an {@link Encoding} in a GGUF format, without loss. */
final class GgufBlocks {
  /** The smallest step, which serves as the outer factor of the formats that have one. */
  private static final float UNIT = 0x1p-6f;

  private final Encoding encoding;
  private final Matrix values;
  private final int row;
  private final int start;
  private final byte[] bytes;

  private GgufBlocks(Format format, Matrix values, int row, int start) {
    this.encoding = Encoding.of(format);
    this.values = values;
    this.row = row;
    this.start = start;
    this.bytes = new byte[format.blockBytes()];
  }

  static void storeRow(Format format, Matrix values, int row, MemorySegment memory) {
    for (int start = 0; start < values.columns(); start += format.blockLength()) {
      byte[] block = new GgufBlocks(format, values, row, start).encode(format);
      long at = format.byteSize((long) row * values.columns() + start);
      MemorySegment.copy(block, 0, memory, ValueLayout.JAVA_BYTE, at, block.length);
    }
  }

  private byte[] encode(Format format) {
    switch (format) {
      case Q8_0 -> {
        half(0, step(0));
        for (int i = 0; i < 32; i++) {
          put(2 + i, 0, code(i));
        }
      }
      case Q4_0 -> {
        half(0, step(0));
        nibbles(2, code -> code + 8);
      }
      case Q4_1 -> {
        half(0, step(0));
        half(2, -8 * step(0));
        nibbles(4, code -> code + 8);
      }
      case MXFP4 -> {
        put(0, 0, Encoding.code(DType.E8M0, step(0)));
        nibbles(1, code -> Encoding.code(DType.F4E2M1, (float) code));
      }
      case Q4_K -> groupsWithMinimums(8, 16);
      case Q5_K -> {
        groupsWithMinimums(16, 48);
        for (int i = 0; i < 256; i++) {
          put(16 + i % 32, i / 32, (code(i) + 16) >> 4);
        }
      }
      case Q6_K -> {
        for (int i = 0; i < 256; i++) {
          int quarter = i / 32 % 4;
          int q = code(i) + 32;
          put(i / 128 * 64 + quarter % 2 * 32 + i % 32, quarter / 2 * 4, q & 15);
          put(128 + i / 128 * 32 + i % 32, 2 * quarter, q >> 4);
          put(192 + i / 16, 0, units(i));
        }
        half(208, UNIT);
      }
    }
    return bytes;
  }

  private void nibbles(int at, IntUnaryOperator nibble) {
    for (int i = 0; i < 32; i++) {
      put(at + i % 16, i / 16 * 4, nibble.applyAsInt(code(i)));
    }
  }

  /** Writes all of a Q4_K block, or all but the fifth bits of a Q5_K block. */
  private void groupsWithMinimums(int offset, int nibblesAt) {
    half(0, UNIT);
    half(2, UNIT * offset / 8);
    for (int group = 0; group < 8; group++) {
      int scale = units(32 * group);
      int minimum = 8 * scale;
      if (group < 4) {
        put(4 + group, 0, scale);
        put(8 + group, 0, minimum);
      } else {
        put(8 + group, 0, scale | (minimum & 15) << 4);
        put(4 + group, 6, minimum >> 4);
      }
    }
    for (int i = 0; i < 256; i++) {
      put(nibblesAt + i / 64 * 32 + i % 32, i / 32 % 2 * 4, (code(i) + offset) & 15);
    }
  }

  private float step(int i) {
    return encoding.step(row, start + i);
  }

  private int units(int i) {
    return (int) (step(i) / UNIT);
  }

  private int code(int i) {
    return (int) (values.at(row, start + i) / step(i));
  }

  private void half(int at, float value) {
    short bits = Float.floatToFloat16(value);
    put(at, 0, bits);
    put(at + 1, 0, bits >> 8);
  }

  private void put(int at, int shift, int bits) {
    bytes[at] = (byte) (bytes[at] | bits << shift);
  }
}
