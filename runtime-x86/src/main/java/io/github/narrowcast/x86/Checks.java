package io.github.narrowcast.x86;

/** The checks that stand between an argument and machine code. */
final class Checks {
  private Checks() {}

  static void count(String name, int value, int least, int most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          name + " is " + value + "; it must be from " + least + " to " + most);
    }
  }

  /** Requires a positive multiple of a granule. */
  static void multiple(String name, int value, int granule, int most) {
    count(name, value, granule, most);
    if (value % granule != 0) {
      throw new IllegalArgumentException(
          name + " is " + value + "; it must be a multiple of " + granule);
    }
  }

  /** Requires one or more rows of some bytes, a stride apart, to lie within their memory. */
  static void rows(Object memory, long start, long stride, int rows, long bytes) {
    long length = NativeCall.byteSize(memory);
    span("stride", stride, 0, rows == 1 ? Long.MAX_VALUE : length / (rows - 1));
    span("memory", start, (rows - 1) * stride + bytes, length);
  }

  /** Requires {@code size} elements from {@code at} to lie within {@code length}. */
  static void span(String name, long at, long size, long length) {
    if (at < 0 || at > length - size) {
      throw new IndexOutOfBoundsException(
          name + " needs " + size + " elements from " + at + ", but its length is " + length);
    }
  }
}
