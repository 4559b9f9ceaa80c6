package io.github.narrowcast.scalar;

import io.github.narrowcast.Storage;

/**
 * A type that memory may hold: every scalar but {@link Int5} and {@link Int9}, and the markers of
 * the block formats.
 */
public sealed interface Storable
    permits Int4,
        UInt4,
        Int8,
        UInt8,
        Int16,
        Int32,
        Float4E2M1,
        Float8E4M3,
        Float8E5M2,
        Float8E8M0,
        BFloat16,
        Float16,
        Float32,
        Q8_0,
        Q4_0,
        Q4_1,
        Q4_K,
        Q5_K,
        Q6_K,
        MXFP4 {
  /**
   * {@return the dtype or format that a class stands for}
   *
   * @param type a scalar class or a format marker
   * @throws IllegalArgumentException if it is neither, such as {@code Storable.class}
   */
  static Storage storageOf(Class<? extends Storable> type) {
    return Storages.of(type);
  }
}
