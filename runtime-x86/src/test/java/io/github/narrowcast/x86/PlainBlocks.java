package io.github.narrowcast.x86;

import io.github.narrowcast.Format;
import java.nio.ByteBuffer;

/** Reads one element of a GGUF block, without the layouts that the loops are generated from. */
final class PlainBlocks {
  private static final double[] F4 = {0, 0.5, 1, 1.5, 2, 3, 4, 6};

  private PlainBlocks() {}

  /** A weight is the sum of these two. */
  record Weight(double scaled, double minimum) {}

  /** The offsets of a block's f16 factors. */
  static int[] factors(Format format) {
    return switch (format) {
      case Q8_0, Q4_0 -> new int[] {0};
      case Q4_1, Q4_K, Q5_K -> new int[] {0, 2};
      case Q6_K -> new int[] {208};
      case MXFP4 -> new int[0];
    };
  }

  static Weight weight(Format format, ByteBuffer block, int i) {
    return switch (format) {
      case Q8_0 -> new Weight(half(block, 0) * block.get(2 + i), 0);
      case Q4_0 -> new Weight(half(block, 0) * (nibble(block, 2 + i % 16, i / 16) - 8), 0);
      case Q4_1 -> new Weight(half(block, 0) * nibble(block, 4 + i % 16, i / 16), half(block, 2));
      case MXFP4 -> {
        int code = nibble(block, 1 + i % 16, i / 16);
        double value = code < 8 ? F4[code] : -F4[code - 8];
        yield new Weight(Math.scalb(value, (block.get(0) & 255) - 127), 0);
      }
      case Q4_K -> grouped(block, i / 32, nibble(block, 16 + i / 64 * 32 + i % 32, i / 32 % 2));
      case Q5_K -> {
        int low = nibble(block, 48 + i / 64 * 32 + i % 32, i / 32 % 2);
        yield grouped(block, i / 32, low + 16 * ((block.get(16 + i % 32) >> (i / 32)) & 1));
      }
      case Q6_K -> {
        int low = nibble(block, i / 128 * 64 + i % 64, i / 64 % 2);
        int high = (block.get(128 + i / 128 * 32 + i % 32) >> (i % 128 / 32 * 2)) & 3;
        yield new Weight(half(block, 208) * block.get(192 + i / 16) * (low + 16 * high - 32), 0);
      }
    };
  }

  private static Weight grouped(ByteBuffer block, int group, int code) {
    int[] both = new int[2];
    for (int part = 0; part < 2; part++) {
      int first = block.get(4 + 4 * part + group % 4) & 255;
      both[part] = group < 4 ? first % 64 : first / 64 * 16 + nibble(block, 8 + group, part);
    }
    return new Weight(half(block, 0) * both[0] * code, -half(block, 2) * both[1]);
  }

  private static int nibble(ByteBuffer block, int at, int which) {
    return (block.get(at) >> (4 * which)) & 15;
  }

  private static double half(ByteBuffer block, int at) {
    return Float.float16ToFloat(block.getShort(at));
  }
}
