package io.github.narrowcast.spi;

/** Quantizes or dequantizes adjacent elements that share a scale and a zero point, in one pass. */
public interface Rescale extends Loop {
  /** Blocks that are a multiple of this long repay a call for each. */
  int BLOCK = 64;

  /**
   * Converts.
   *
   * @param from memory
   * @param fromIndex its first element
   * @param to memory
   * @param toIndex its first element
   * @param count how many elements
   * @param zero the zero point, if the kernel has one
   * @param scale what a stored value is multiplied by to give a real one
   * @return {@code count}, or the position of a NaN that the target cannot hold
   */
  int convert(
      Object from, long fromIndex, Object to, long toIndex, int count, float zero, float scale);
}
