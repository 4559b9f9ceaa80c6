package io.github.narrowcast.engine;

/** Sets of axes as bit masks, and arithmetic on extents. */
final class Axes {
  static final int MAX = 16;

  /** An axis of extent 1 and stride 0, which stands in where a group has none. */
  static final int UNIT = MAX;

  /** Equal to no axis. */
  static final int ABSENT = -1;

  private Axes() {}

  static int mask(int[] axes) {
    int mask = 0;
    for (int axis : axes) {
      mask |= 1 << axis;
    }
    return mask;
  }

  static boolean has(int mask, int axis) {
    return (mask >> axis & 1) != 0;
  }

  static int first(int mask) {
    return Integer.numberOfTrailingZeros(mask);
  }

  static int last(int mask) {
    return mask == 0 ? UNIT : 31 - Integer.numberOfLeadingZeros(mask);
  }

  /** The product of the extents of some axes, saturating. */
  static long volume(long[] extents, int mask) {
    long volume = 1;
    for (; mask != 0; mask &= mask - 1) {
      volume = times(volume, extents[first(mask)]);
    }
    return volume;
  }

  /** Sets the coordinates on some axes from a flat index, the last axis running fastest. */
  static void unravel(long index, long[] extents, int mask, long[] coordinates) {
    while (mask != 0) {
      int axis = last(mask);
      coordinates[axis] = index % extents[axis];
      index /= extents[axis];
      mask ^= 1 << axis;
    }
  }

  /** Multiplies counts, saturating. */
  static long times(long a, long b) {
    long product = a * b;
    return Math.multiplyHigh(a, b) != 0 || product < 0 ? Long.MAX_VALUE : product;
  }

  /** Adds counts, saturating. */
  static long plus(long a, long b) {
    return a + b < 0 ? Long.MAX_VALUE : a + b;
  }

  static int roundUp(int count, int granule) {
    return Math.ceilDiv(count, granule) * granule;
  }

  /** The shorter of two granules, where 0 stands for a whole axis. */
  static int finer(int a, int b) {
    return a == 0 || b == 0 ? a + b : Math.min(a, b);
  }
}
