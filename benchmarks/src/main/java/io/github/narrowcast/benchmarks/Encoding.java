package io.github.narrowcast.benchmarks;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Overflow;
import io.github.narrowcast.Storage;
import io.github.narrowcast.benchmarks.Buffer.Placement;
import io.github.narrowcast.scalar.Codes;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One way to store a {@link Matrix}: {@code real = (stored - zero) * scale}.
 *
 * <p>Block-scaled values are a 4-bit code times a power of two that changes every 32 columns, or
 * with each longer block. Every format holds those exactly, so a peer with another format still
 * multiplies the same numbers.
 *
 * @param scale the type of the block scales, if they are stored apart
 * @param block the elements under one such scale
 */
record Encoding(Storage storage, int zero, @Nullable DType scale, int block) {
  /** The codes that 4-bit integers and 4-bit floats have in common. */
  private static final int[] CODES = {-6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6};

  static Encoding of(Storage storage) {
    return new Encoding(storage, 0, null, storage.blockLength());
  }

  /** The layout of ONNX's MatMulNBits. */
  static Encoding nBits(DType codes, int block) {
    return of(codes).withZero(1 << (codes.bits() - 1)).withScales(DType.F32, block);
  }

  Encoding withZero(int zero) {
    return new Encoding(storage, zero, scale, block);
  }

  Encoding withScales(DType scale, int block) {
    return new Encoding(storage, zero, scale, block);
  }

  /** The columns after which the scale of block-scaled values changes. */
  int span() {
    return scale == null ? 32 : Math.max(32, block);
  }

  /** The scale of the block-scaled value at a position: 1, 2 or 4 sixty-fourths. */
  float step(int row, int column) {
    return Math.scalb(1f, (row % Matrix.PERIOD + column / span()) % 3 - 6);
  }

  /** The scale of each block of block-scaled {@code values}. */
  Matrix steps(Matrix values) {
    return Matrix.draw(values.rows(), values.columns() / block, (r, b) -> step(r, b * block));
  }

  boolean isBlockScaled() {
    return block > 1;
  }

  int codeBits() {
    return switch (storage) {
      case DType dtype -> dtype.bits();
      case Format format -> format.codeBits();
    };
  }

  long byteSize(long length) {
    return storage.byteSize(length) + (scale == null ? 0 : scale.byteSize(length / block));
  }

  /**
   * Draws values that this encoding holds exactly.
   *
   * @param integerBits the most bits that integers use, around the middle of their range
   */
  Matrix draw(int rows, int columns, int integerBits, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    if (isBlockScaled()) {
      return Matrix.draw(rows, columns, (r, c) -> CODES[random.nextInt(CODES.length)] * step(r, c));
    }
    DType dtype = (DType) storage;
    if (dtype.isInteger()) {
      int middle = dtype.isSigned() ? 0 : 1 << (dtype.bits() - 1);
      int reach = 1 << (Math.min(dtype.bits(), integerBits) - 1);
      return Matrix.draw(
          rows, columns, (_, _) -> (float) (middle + random.nextInt(-reach, reach) - zero));
    }
    return Matrix.draw(
        rows, columns, (_, _) -> Codes.toFloat(dtype, code(dtype, (float) random.nextGaussian())));
  }

  /** Stores the codes of {@code values}, with their scales if this is a {@link Format}. */
  Buffer store(Matrix values, Placement placement, Resources resources) {
    Buffer buffer = resources.allocate(storage, values.length(), placement);
    MemorySegment memory = buffer.segment();
    int rows = Math.min(values.rows(), values.rowPeriod());
    for (int row = 0; row < rows; row++) {
      switch (storage) {
        case DType dtype -> storeRow(dtype, values, row, memory);
        case Format format -> GgufBlocks.storeRow(format, values, row, memory);
      }
    }
    repeat(memory, storage.byteSize((long) rows * values.columns()));
    return buffer;
  }

  /** Likewise, with each of {@code batch} matrices transposed. */
  Buffer storeTransposed(Matrix values, int batch, Placement placement, Resources resources) {
    Matrix codes =
        scale == null
            ? values
            : Matrix.draw(values.rows(), values.columns(), (r, c) -> values.at(r, c) / step(r, c));
    return of(storage).withZero(zero).store(codes.transposed(batch), placement, resources);
  }

  private void storeRow(DType dtype, Matrix values, int row, MemorySegment memory) {
    long start = (long) row * values.columns();
    int distinct = Math.min(values.columns(), values.columnPeriod());
    int columns = dtype.bits() < Byte.SIZE ? values.columns() : distinct;
    for (int column = 0; column < columns; column++) {
      float value = values.at(row, column) / (scale == null ? 1 : step(row, column));
      Codes.set(dtype, memory, start + column, code(dtype, zero == 0 ? value : value + zero));
    }
    if (columns < values.columns()) {
      repeat(
          memory.asSlice(dtype.byteSize(start), dtype.byteSize(values.columns())),
          dtype.byteSize(columns));
    }
  }

  /** Stores the separate block scales of {@code values}, of which there may be none. */
  Buffer storeScales(Matrix values, Placement placement, Resources resources) {
    if (scale == null) {
      return resources.allocate(DType.F32, 0, Placement.HEAP);
    }
    return of(scale).store(steps(values), placement, resources);
  }

  /** The nearest code to {@code value}. */
  static int code(DType dtype, float value) {
    return dtype.isInteger()
        ? Codes.fromLong(dtype, (long) Math.rint(value), Overflow.SATURATE)
        : Codes.fromFloat(dtype, value, null);
  }

  static double value(DType dtype, int code) {
    return dtype.isInteger() ? (double) Codes.toInt(dtype, code) : Codes.toFloat(dtype, code);
  }

  /** Fills {@code memory} with copies of its first {@code period} bytes. */
  private static void repeat(MemorySegment memory, long period) {
    for (long done = period; done < memory.byteSize(); done *= 2) {
      MemorySegment.copy(memory, 0, memory, done, Math.min(done, memory.byteSize() - done));
    }
  }
}
