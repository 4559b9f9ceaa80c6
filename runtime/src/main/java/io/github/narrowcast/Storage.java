package io.github.narrowcast;

/** How a buffer holds its elements: one by one as a {@link DType}, or in {@link Format} blocks. */
public sealed interface Storage permits DType, Format {
  /** {@return the name of the constant} */
  String name();

  /** {@return the simple name of the class in {@code scalar} that stands for this storage} */
  String typeName();

  /** {@return the elements that are stored together: 1 for a dtype} */
  int blockLength();

  /** {@return the bits that {@link #blockLength()} elements take} */
  int blockBits();

  /** {@return the primitive type whose arrays carry this storage} */
  Class<?> carrier();

  /**
   * {@return the bytes that hold {@code length} elements, rounded up to whole blocks and bytes}
   *
   * @param length a count of elements
   * @throws IllegalArgumentException if it is negative
   * @throws ArithmeticException if the size does not fit a {@code long}
   */
  default long byteSize(long length) {
    if (length < 0) {
      throw new IllegalArgumentException("length " + length + " is negative");
    }
    long blocks = Math.ceilDiv(length, blockLength());
    return blockBits() == 4 ? Math.ceilDiv(blocks, 2) : Math.multiplyExact(blocks, blockBits() / 8);
  }

  /**
   * {@return the elements that fit whole in {@code byteSize} bytes}
   *
   * @param byteSize a count of bytes
   * @throws IllegalArgumentException if it is negative
   */
  default long length(long byteSize) {
    if (byteSize < 0) {
      throw new IllegalArgumentException("size " + byteSize + " is negative");
    }
    return blockBits() == 4 ? 2 * byteSize : byteSize / (blockBits() / 8) * blockLength();
  }
}
