package io.github.narrowcast.conformance.spec;

/**
 * A zero point, scale or bias.
 *
 * @param block the elements along its last axis that share a value; 1 without blocks
 */
public record Side(Slot slot, int block, boolean divide, boolean computed) {
  public Side(Slot slot, int block) {
    this(slot, block, false, false);
  }

  /** How many neighbours along an axis share a value. */
  public int blockAlong(char axis) {
    return slot.axes().endsWith(String.valueOf(axis)) ? block : 1;
  }
}
