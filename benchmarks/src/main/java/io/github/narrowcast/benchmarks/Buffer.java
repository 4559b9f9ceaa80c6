package io.github.narrowcast.benchmarks;

import static java.util.Objects.requireNonNull;

import io.github.narrowcast.DType;
import io.github.narrowcast.Storage;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.scalar.Codes;
import io.github.narrowcast.scalar.Storable;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The memory of one operand. It has an array only if it is on the heap. */
record Buffer(Storage storage, MemorySegment segment, @Nullable Object array) {
  /** Where a buffer lives. */
  enum Placement {
    HEAP,
    NATIVE,
    MAPPED
  }

  Buffer(Storage storage, MemorySegment segment) {
    this(storage, segment, segment.heapBase().orElse(null));
  }

  byte[] bytes() {
    return (byte[]) requireNonNull(array);
  }

  short[] shorts() {
    return (short[]) requireNonNull(array);
  }

  int[] ints() {
    return (int[]) requireNonNull(array);
  }

  float[] floats() {
    return (float[]) requireNonNull(array);
  }

  <T extends Storable> Tensor<T> tensor(Class<T> type, long... shape) {
    return switch (array) {
      case byte[] bytes -> Tensor.wrap(type, bytes, shape);
      case short[] shorts -> Tensor.wrap(type, shorts, shape);
      case int[] ints -> Tensor.wrap(type, ints, shape);
      case float[] floats -> Tensor.wrap(type, floats, shape);
      case null, default -> Tensor.wrap(type, segment, shape);
    };
  }

  /** Reads an element of a dtype. */
  double get(long index) {
    DType dtype = (DType) storage;
    return Encoding.value(dtype, Codes.get(dtype, segment, index));
  }
}
