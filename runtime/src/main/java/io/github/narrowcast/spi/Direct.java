package io.github.narrowcast.spi;

import io.github.narrowcast.DType;
import io.github.narrowcast.Tensor;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a short call can go straight to its loop. If not, a {@link Call} does the work or
 * says what is wrong, so these tests only need to be quick and never too generous.
 */
public final class Direct {
  private Direct() {}

  /**
   * {@return whether an array holds a window that starts on a byte}
   *
   * @param length the length of the array
   * @param bits the width of an element
   * @param offset the window's first element
   * @param count its length, not negative
   */
  public static boolean holds(long length, int bits, long offset, long count) {
    return offset >= 0
        && (bits == 4
            ? (offset & 1) == 0 && count <= 2 * length - offset
            : count <= length - offset);
  }

  /**
   * {@return whether a segment is native, usable here, and holds such a window}
   *
   * @param segment an argument
   * @param bits the width of an element
   * @param offset the window's first element
   * @param count its length, not negative
   */
  public static boolean holds(@Nullable MemorySegment segment, int bits, long offset, long count) {
    return segment != null
        && segment.isNative()
        && holds(segment.byteSize() / Math.max(1, bits / 8), bits, offset, count)
        && segment.scope().isAlive()
        && segment.isAccessibleBy(Thread.currentThread());
  }

  /**
   * {@return whether two arrays are one, and so may overlap}
   *
   * @param a an argument
   * @param b another
   */
  @SuppressWarnings("ReferenceEquality")
  public static boolean same(Object a, Object b) {
    return a == b;
  }

  /**
   * {@return the array index of an element that {@link #holds} accepted}
   *
   * @param offset the element
   * @param bits its width
   */
  public static int index(long offset, int bits) {
    return (int) (bits == 4 ? offset >> 1 : offset);
  }

  /**
   * {@return the byte offset of an element that {@link #holds} accepted}
   *
   * @param offset the element
   * @param bits its width
   */
  public static long byteOffset(long offset, int bits) {
    return bits == 4 ? offset >> 1 : offset * (bits / 8);
  }

  /**
   * {@return the length of a tensor that is a contiguous vector of a dtype, and otherwise -1}
   *
   * @param tensor an argument
   * @param dtype what it should hold
   */
  public static long length(@Nullable Tensor<?> tensor, DType dtype) {
    return tensor != null
            && tensor.storage() == dtype
            && tensor.rank() == 1
            && tensor.stride(0) == 1
        ? tensor.size(0)
        : -1;
  }
}
