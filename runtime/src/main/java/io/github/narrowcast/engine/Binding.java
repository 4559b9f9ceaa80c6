package io.github.narrowcast.engine;

import io.github.narrowcast.Format;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;

/** Where one operand of a call lies: its memory, first element and strides. */
final class Binding {
  private static final int[] NOTHING = {};

  /** The elements between neighbours, by the kernel's axis number; 0 along axes that it lacks. */
  final long[] strides = new long[Axes.MAX + 1];

  /** A tensor's lengths, by the kernel's axis number. */
  final long[] sizes = new long[Axes.MAX];

  /** Holds an operand that is passed or returned by value. */
  private final float[] floatCell = new float[1];

  private final int[] intCell = new int[1];
  private final short[] shortCell = new short[1];
  private final byte[] byteCell = new byte[1];

  /** Only a {@link TurnedInput} changes that of its own binding. */
  Slot slot;

  /** The array that carries the dtype, or else a segment. */
  Object memory = NOTHING;

  boolean isArray;
  boolean isNative;

  /** The byte of {@link #memory} at which the user's array or segment starts. */
  long origin;

  long byteSize;

  /** The first element, counted from {@link #origin}. */
  long offset;

  /** The elements from the first to just past the last; 0 if there are none. */
  long span;

  /** The axes whose strides were given rather than derived. */
  int givenStrides;

  boolean isTensor;
  int[] rows = NOTHING;

  Binding(Slot slot) {
    this.slot = slot;
  }

  void reset() {
    offset = 0;
    givenStrides = 0;
    isTensor = false;
  }

  void setArray(Object array) {
    memory = array;
    isArray = true;
    isNative = false;
    origin = 0;
    byteSize = (long) Array.getLength(array) * unitBytes();
  }

  /**
   * Takes a segment, or the array behind it where that is the dtype's own. A heap segment never
   * reaches the Vector API, since one would slow every loop over native segments in the JVM.
   */
  void setSegment(MemorySegment segment) {
    isNative = segment.isNative();
    Object base = isNative ? null : segment.heapBase().orElse(null);
    isArray = slot.arrayClass.isInstance(base) && segment.address() % unitBytes() == 0;
    memory = isArray && base != null ? base : segment;
    origin = isArray ? segment.address() : 0;
    byteSize = segment.byteSize();
  }

  /** Makes the operand a single element of its own. */
  void setCell() {
    int bits = slot.dtype.bits();
    Object word = slot.dtype.isInteger() ? intCell : floatCell;
    setArray(bits <= 8 ? byteCell : bits == 16 ? shortCell : word);
  }

  /** Shares another binding's memory. */
  void share(Binding other) {
    memory = other.memory;
    isArray = other.isArray;
    isNative = other.isNative;
    origin = other.origin;
    byteSize = other.byteSize;
    offset = other.offset;
    givenStrides = other.givenStrides;
    isTensor = other.isTensor;
  }

  /** Lets go of the caller's memory. Storing null skips the collector's write barrier. */
  @SuppressWarnings("NullAway")
  void release() {
    memory = null;
    rows = null;
  }

  /** The width of an element of the carrier array. */
  int unitBytes() {
    return (slot.dtype.bits() + 7) >> 3;
  }

  /** The index in {@link #memory} of the first element. A block format adds its origin in bytes. */
  long start() {
    return origin == 0 || slot.format != null ? offset : offset + slot.storage.length(origin);
  }

  /** The byte of {@link #memory} at which a block of a block format starts. */
  long blockOffset(Format format, long index) {
    return origin
        + (index >> Integer.numberOfTrailingZeros(format.blockLength())) * format.blockBytes();
  }

  /** The elements from the start of an axis to position {@code i} on it. */
  long position(int axis, long i) {
    long stored = axis == slot.listedAxis ? rows[(int) i] : i;
    return (axis == slot.blockAxis ? stored / slot.block : stored) * strides[axis];
  }

  /** The indexes of {@code count} positions along an axis, where position 0 is at {@code base}. */
  void positions(long base, int axis, long from, int count, long[] indexes) {
    long stride = strides[axis];
    if (isLinear(axis)) {
      long index = base + from * stride;
      for (int i = 0; i < count; i++, index += stride) {
        indexes[i] = index;
      }
    } else {
      for (int i = 0; i < count; i++) {
        indexes[i] = base + position(axis, from + i);
      }
    }
  }

  /** Whether equal steps along an axis are equal steps in memory. */
  boolean isLinear(int axis) {
    return axis != slot.listedAxis && axis != slot.blockAxis;
  }

  /** How many neighbours along an axis share an element; 0 if they all do. */
  int granule(int axis) {
    return strides[axis] == 0
        ? 0
        : axis == slot.blockAxis && axis != slot.listedAxis ? slot.block : 1;
  }

  /** Whether a loop can work on this memory without a copy. */
  boolean suits(boolean takesSegments) {
    return isArray || (isNative && takesSegments);
  }
}
