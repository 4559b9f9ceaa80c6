package io.github.narrowcast.processor.model;

/**
 * A zero point, scale or bias.
 *
 * @param block the elements along the last axis that share a value; 1 without blocks
 */
public record Side(Buffer buffer, int block, boolean divide, boolean computed) {
  public boolean variesAlong(String axes) {
    return axes.chars().anyMatch(axis -> buffer.has((char) axis));
  }
}
