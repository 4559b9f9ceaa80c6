package io.github.narrowcast;

/** The element types. Type rules, safe depths and conversions all derive from this table. */
public enum DType implements Storage {
  /** A signed 4-bit integer, packed two to a byte, low nibble first. */
  I4("Int4", 4, -8, 7),
  /** An unsigned 4-bit integer, packed two to a byte, low nibble first. */
  U4("UInt4", 4, 0, 15),
  /** A 4-bit integer minus its zero point. It is never stored. */
  I5("Int5", 5, -16, 15),
  /** A signed 8-bit integer. */
  I8("Int8", 8, -128, 127),
  /** An unsigned 8-bit integer. */
  U8("UInt8", 8, 0, 255),
  /** An 8-bit integer minus its zero point. It is never stored. */
  I9("Int9", 9, -256, 255),
  /** A signed 16-bit integer. */
  I16("Int16", 16, Short.MIN_VALUE, Short.MAX_VALUE),
  /** A signed 32-bit integer. */
  I32("Int32", 32, Integer.MIN_VALUE, Integer.MAX_VALUE),
  /** The 4-bit float of the OCP microscaling formats, packed two to a byte, low nibble first. */
  F4E2M1("Float4E2M1", 4, 2, 1, 6, Specials.NONE),
  /** The 8-bit float with NaN but no infinity ("e4m3fn"). */
  F8E4M3("Float8E4M3", 8, 4, 3, 448, Specials.NAN),
  /** The 8-bit float that is the upper half of an {@link #F16}. */
  F8E5M2("Float8E5M2", 8, 5, 2, 57344, Specials.IEEE),
  /** A power of two with no sign and no zero, for scales and casts only. */
  E8M0("Float8E8M0", 8, 8, 0, 0x1p127, Specials.NAN),
  /** The 16-bit float that is the upper half of an {@link #F32}. */
  BF16("BFloat16", 16, 8, 7, 0x1.fep127, Specials.IEEE),
  /** IEEE 754 binary16. */
  F16("Float16", 16, 5, 10, 65504, Specials.IEEE),
  /** IEEE 754 binary32. */
  F32("Float32", 32, 8, 23, Float.MAX_VALUE, Specials.IEEE);

  private enum Specials {
    NONE,
    NAN,
    IEEE
  }

  private final String typeName;
  private final int bits;
  private final int exponentBits;
  private final int mantissaBits;
  private final double min;
  private final double max;
  private final Specials specials;

  DType(String typeName, int bits, int min, int max) {
    this.typeName = typeName;
    this.bits = bits;
    this.exponentBits = 0;
    this.mantissaBits = 0;
    this.min = min;
    this.max = max;
    this.specials = Specials.NONE;
  }

  DType(
      String typeName,
      int bits,
      int exponentBits,
      int mantissaBits,
      double max,
      Specials specials) {
    this.typeName = typeName;
    this.bits = bits;
    this.exponentBits = exponentBits;
    this.mantissaBits = mantissaBits;
    this.min = exponentBits + mantissaBits < bits ? -max : 1 / max;
    this.max = max;
    this.specials = specials;
  }

  @Override
  public String typeName() {
    return typeName;
  }

  @Override
  public int blockLength() {
    return 1;
  }

  @Override
  public int blockBits() {
    return bits;
  }

  /**
   * {@inheritDoc}
   *
   * @throws UnsupportedOperationException if this type is not {@linkplain #isStorable storable}
   */
  @Override
  public Class<?> carrier() {
    requireStorable();
    return bits <= 8
        ? byte.class
        : bits == 16 ? short.class : isInteger() ? int.class : float.class;
  }

  @Override
  public long byteSize(long length) {
    requireStorable();
    return Storage.super.byteSize(length);
  }

  @Override
  public long length(long byteSize) {
    requireStorable();
    return Storage.super.length(byteSize);
  }

  private void requireStorable() {
    if (!isStorable()) {
      throw new UnsupportedOperationException(this + " is a staging type and is never stored");
    }
  }

  /** {@return the width of one element} */
  public int bits() {
    return bits;
  }

  /** {@return the width of a float's exponent field, or 0 for an integer} */
  public int exponentBits() {
    return exponentBits;
  }

  /** {@return the width of a float's fraction field, or 0 for an integer} */
  public int mantissaBits() {
    return mantissaBits;
  }

  /** {@return what a float's exponent field holds for 1.0} */
  public int exponentBias() {
    return (1 << exponentBits) / 2 - 1;
  }

  /** {@return the lowest finite value} */
  public double min() {
    return min;
  }

  /** {@return the highest finite value} */
  public double max() {
    return max;
  }

  /** {@return the smallest value above zero} */
  public double minPositive() {
    return isInteger() ? 1 : min > 0 ? min : Math.scalb(1.0, 1 - exponentBias() - mantissaBits);
  }

  /** {@return whether this is an integer type} */
  public boolean isInteger() {
    return exponentBits == 0;
  }

  /** {@return whether this type has negative values} */
  public boolean isSigned() {
    return min < 0;
  }

  /** {@return whether this type has a NaN} */
  public boolean hasNaN() {
    return specials != Specials.NONE;
  }

  /** {@return whether this type has infinities} */
  public boolean hasInfinity() {
    return specials == Specials.IEEE;
  }

  /** {@return whether buffers may hold this type: all but {@link #I5} and {@link #I9}} */
  public boolean isStorable() {
    return Integer.bitCount(bits) == 1;
  }

  /** {@return the type in which products of this type are summed} */
  public DType accumulator() {
    return isInteger() ? I32 : F32;
  }

  /**
   * {@return whether every value of this type is also a value of {@code other}}
   *
   * @param other the type to widen to
   */
  public boolean isExactIn(DType other) {
    boolean inRange = other.min <= min && max <= other.max;
    if (other.isInteger()) {
      return isInteger() && inRange;
    }
    if (isInteger()) {
      return inRange && Math.max(-min, max) <= Math.scalb(2.0, other.mantissaBits);
    }
    return inRange
        && mantissaBits <= other.mantissaBits
        && minPositive() >= other.minPositive()
        && (other.hasNaN() || !hasNaN())
        && (other.hasInfinity() || !hasInfinity());
  }
}
