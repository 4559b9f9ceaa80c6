package io.github.narrowcast.toolkit;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Storage;

/** GGUF's tensor types. Those that Narrowcast lacks are here so that their sizes can be checked. */
final class GgufTypes {
  private GgufTypes() {}

  static FileType withId(int id) {
    return switch (id) {
      case 0 -> ours(DType.F32);
      case 1 -> ours(DType.F16);
      case 2 -> ours(Format.Q4_0);
      case 3 -> ours(Format.Q4_1);
      case 6 -> opaque("Q5_0", 32, 22);
      case 7 -> opaque("Q5_1", 32, 24);
      case 8 -> ours(Format.Q8_0);
      case 9 -> opaque("Q8_1", 32, 36);
      case 10 -> opaque("Q2_K", 256, 84);
      case 11 -> opaque("Q3_K", 256, 110);
      case 12 -> ours(Format.Q4_K);
      case 13 -> ours(Format.Q5_K);
      case 14 -> ours(Format.Q6_K);
      case 15 -> opaque("Q8_K", 256, 292);
      case 16 -> opaque("IQ2_XXS", 256, 66);
      case 17 -> opaque("IQ2_XS", 256, 74);
      case 18 -> opaque("IQ3_XXS", 256, 98);
      case 19 -> opaque("IQ1_S", 256, 50);
      case 20 -> opaque("IQ4_NL", 32, 18);
      case 21 -> opaque("IQ3_S", 256, 110);
      case 22 -> opaque("IQ2_S", 256, 82);
      case 23 -> opaque("IQ4_XS", 256, 136);
      case 24 -> ours(DType.I8);
      case 25 -> ours(DType.I16);
      case 26 -> ours(DType.I32);
      case 27 -> opaque("I64", 1, 8);
      case 28 -> opaque("F64", 1, 8);
      case 29 -> opaque("IQ1_M", 256, 56);
      case 30 -> ours(DType.BF16);
      case 34 -> opaque("TQ1_0", 256, 54);
      case 35 -> opaque("TQ2_0", 256, 66);
      case 39 -> ours(Format.MXFP4);
      case 40 -> opaque("NVFP4", 64, 36);
      case 41 -> opaque("Q1_0", 128, 18);
      default -> FileType.unknown("TYPE_" + Integer.toUnsignedString(id));
    };
  }

  private static FileType ours(Storage storage) {
    return FileType.of(storage.name(), storage);
  }

  private static FileType opaque(String name, int blockLength, int blockBytes) {
    return FileType.opaque(name, blockLength, Byte.SIZE * blockBytes);
  }
}
