package io.github.narrowcast;

/**
 * The GGUF block formats, which keep scales and codes side by side. An element's value is {@code
 * code * scale + minimum}, computed in f32, and a row holds whole blocks.
 */
public enum Format implements Storage {
  /** 32 signed bytes under an f16 scale. */
  Q8_0(32, 34, 8),
  /** 32 nibbles, offset by 8, under an f16 scale. */
  Q4_0(32, 18, 4),
  /** 32 nibbles under an f16 scale and an f16 minimum. */
  Q4_1(32, 20, 4),
  /** Eight groups of 32 nibbles, each with a 6-bit scale and minimum under two f16 factors. */
  Q4_K(256, 144, 4),
  /** As {@link #Q4_K}, with 5-bit codes. */
  Q5_K(256, 176, 5),
  /** Sixteen groups of 16 6-bit codes, each with an 8-bit scale under an f16 factor. */
  Q6_K(256, 210, 6),
  /** 32 {@link DType#F4E2M1} values under an {@link DType#E8M0} scale. */
  MXFP4(32, 17, 4);

  private final int blockLength;
  private final int blockBytes;
  private final int codeBits;

  Format(int blockLength, int blockBytes, int codeBits) {
    this.blockLength = blockLength;
    this.blockBytes = blockBytes;
    this.codeBits = codeBits;
  }

  @Override
  public String typeName() {
    return name();
  }

  @Override
  public int blockLength() {
    return blockLength;
  }

  @Override
  public int blockBits() {
    return 8 * blockBytes;
  }

  @Override
  public Class<?> carrier() {
    return byte.class;
  }

  /** {@return the bytes in one block} */
  public int blockBytes() {
    return blockBytes;
  }

  /** {@return the width of one element's code} */
  public int codeBits() {
    return codeBits;
  }
}
