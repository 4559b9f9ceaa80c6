package io.github.narrowcast.engine;

import io.github.narrowcast.DType;

/** One piece of scratch memory, as an array of whichever type is asked for. Growing discards it. */
final class Scratch {
  /** Loops may run this many elements past the end, to work in whole vectors. */
  static final int SLACK = 256;

  private float[] floats = {};
  private int[] ints = {};
  private short[] shorts = {};
  private byte[] bytes = {};

  float[] floats(int length) {
    if (floats.length < length + SLACK) {
      floats = new float[grown(length)];
    }
    return floats;
  }

  byte[] bytes(int length) {
    if (bytes.length < length + SLACK) {
      bytes = new byte[grown(length)];
    }
    return bytes;
  }

  /** The array that carries {@code length} elements of a dtype. */
  Object array(DType dtype, int length) {
    if (dtype.bits() <= 8) {
      return bytes(length);
    }
    if (dtype.bits() == 16) {
      if (shorts.length < length + SLACK) {
        shorts = new short[grown(length)];
      }
      return shorts;
    }
    if (dtype == DType.F32) {
      return floats(length);
    }
    if (ints.length < length + SLACK) {
      ints = new int[grown(length)];
    }
    return ints;
  }

  /** Leaves an eighth to spare, so that slowly growing shapes seldom allocate. */
  private static int grown(int length) {
    return length + length / 8 + SLACK;
  }
}
