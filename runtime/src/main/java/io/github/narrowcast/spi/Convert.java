package io.github.narrowcast.spi;

/** Converts adjacent elements from one type to another. */
public interface Convert extends Loop {
  /**
   * Converts.
   *
   * @param from memory or a run
   * @param fromIndex its first element
   * @param to memory or a run
   * @param toIndex its first element
   * @param count how many elements
   * @return {@code count}, or the position of a NaN that the target cannot hold
   */
  int convert(Object from, long fromIndex, Object to, long toIndex, int count);
}
