package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Moves scalars to and from bytes: little-endian, unaligned, and low nibble first. {@link
 * DType#byteSize} and {@link DType#length} convert between counts and sizes.
 */
public final class Buffers {
  private Buffers() {}

  /**
   * {@return one element of a segment}
   *
   * @param <T> the scalar class
   * @param type that class
   * @param memory the elements
   * @param index the position, in elements
   * @throws IndexOutOfBoundsException if the element is outside the segment
   */
  public static <T extends Scalar<T> & Storable> T load(
      Class<T> type, MemorySegment memory, long index) {
    DType dtype = (DType) Storable.storageOf(type);
    return type.cast(Scalar.ofCode(dtype, Codes.get(dtype, memory, index)));
  }

  /**
   * Stores one element, leaving its neighbours as they are.
   *
   * @param <T> the scalar class
   * @param value the element
   * @param memory the elements
   * @param index the position, in elements
   * @throws IndexOutOfBoundsException if the element is outside the segment
   */
  public static <T extends Scalar<T> & Storable> void store(
      T value, MemorySegment memory, long index) {
    Codes.set(value.dtype(), memory, index, value.code());
  }

  /**
   * {@return the bytes of some elements} A spare nibble at the end is zero.
   *
   * @param <T> the scalar class
   * @param values the elements
   * @throws ArithmeticException if they take more bytes than an array holds
   */
  public static <T extends Scalar<T> & Storable> byte[] pack(List<T> values) {
    long size = values.isEmpty() ? 0 : values.getFirst().dtype().byteSize(values.size());
    byte[] bytes = new byte[Math.toIntExact(size)];
    MemorySegment memory = MemorySegment.ofArray(bytes);
    long index = 0;
    for (T value : values) {
      store(value, memory, index++);
    }
    return bytes;
  }

  /**
   * {@return the first elements of some bytes, as an unmodifiable list}
   *
   * @param <T> the scalar class
   * @param type that class
   * @param bytes the packed elements
   * @param length how many to read
   * @throws IllegalArgumentException if the length is negative or the bytes are too few
   */
  public static <T extends Scalar<T> & Storable> List<T> unpack(
      Class<T> type, byte[] bytes, int length) {
    long size = Storable.storageOf(type).byteSize(length);
    if (size > bytes.length) {
      throw new IllegalArgumentException(
          "%d elements of %s take %d bytes, but there are %d"
              .formatted(length, type.getSimpleName(), size, bytes.length));
    }
    MemorySegment memory = MemorySegment.ofArray(bytes);
    List<T> values = new ArrayList<>(length);
    for (int index = 0; index < length; index++) {
      values.add(load(type, memory, index));
    }
    return Collections.unmodifiableList(values);
  }
}
