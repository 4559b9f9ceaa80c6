package io.github.narrowcast.toolkit;

import io.github.narrowcast.Storage;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A tensor type as a file names it, and how large its elements are.
 *
 * @param blockBits the bits that {@code blockLength} elements take; 0 for a type of unknown size
 * @param storage the same type in Narrowcast, if there is one
 */
record FileType(String name, int blockLength, int blockBits, @Nullable Storage storage) {
  static FileType of(String name, Storage storage) {
    return new FileType(name, storage.blockLength(), storage.blockBits(), storage);
  }

  static FileType opaque(String name, int blockLength, int blockBits) {
    return new FileType(name, blockLength, blockBits, null);
  }

  static FileType unknown(String name) {
    return opaque(name, 1, 0);
  }

  boolean hasKnownSize() {
    return blockBits > 0;
  }

  /** The size of a tensor of this type, whose shape has not been checked yet. */
  long byteSize(MappedFile file, String tensor, long[] shape) throws ModelFileException {
    // An empty tensor still has strides, so its other extents must multiply without overflow.
    double bound = Math.max(1, blockBits);
    long length = 1;
    for (long extent : shape) {
      bound *= extent < 0 ? Double.POSITIVE_INFINITY : (double) Math.max(1, extent);
      length *= extent;
    }
    long row = shape.length == 0 ? 1 : shape[shape.length - 1];
    long bits = length / blockLength * blockBits;
    String problem;
    if (bound >= 0x1p62) {
      problem = "is impossibly large";
    } else if (row % blockLength != 0) {
      problem = "has rows that are not whole blocks of " + blockLength;
    } else if (bits % Byte.SIZE != 0) {
      problem = "does not fill whole bytes";
    } else {
      return bits / Byte.SIZE;
    }
    throw file.error(
        "tensor '%s', %s %s, %s".formatted(tensor, name, Arrays.toString(shape), problem));
  }
}
