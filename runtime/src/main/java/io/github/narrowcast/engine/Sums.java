package io.github.narrowcast.engine;

/** Rows of sums, from a step's first row and its task's first column. */
final class Sums {
  private static final float[] NONE = {};

  /** A {@code float[]} of words, or an {@code int[]}. */
  Object array = NONE;

  int at;
  int pitch;

  void locate(Object array, int at, int pitch) {
    this.array = array;
    this.at = at;
    this.pitch = pitch;
  }

  int index(int row, int column) {
    return at + row * pitch + column;
  }

  /** Lets go of the caller's memory. */
  void release() {
    array = NONE;
  }
}
