package io.github.narrowcast.engine;

import java.util.Arrays;

/** A whole operand as the panels of one schedule, each with its stretches of k back to back. */
final class PackedPanels {
  /** Small panels share arrays of up to this many words, so that one call takes several. */
  private static final int SHARED_WORDS = 1 << 16;

  private final Blocked schedule;
  private final int words;
  private final int count;
  private final float[][] arrays;
  private final float[] notes;

  /** The log of the panels in an array. */
  private final int shift;

  /** Whether {@link Step#smallWeights} held for all panels. Only packing sets it. */
  boolean smallWeights = true;

  /** Makes room for {@code count} panels of so many words. */
  PackedPanels(Blocked schedule, int count, int words) {
    this.schedule = schedule;
    this.count = count;
    this.words = words;
    shift = Integer.numberOfTrailingZeros(Integer.highestOneBit(Math.max(1, SHARED_WORDS / words)));
    arrays = new float[Math.ceilDiv(count, 1 << shift)][];
    Arrays.setAll(arrays, i -> new float[Math.min(1 << shift, count - (i << shift)) * words]);
    notes = new float[count * schedule.panels.tile.columns() + 16];
  }

  Blocked schedule() {
    return schedule;
  }

  /** The words in a panel. */
  int words() {
    return words;
  }

  /** What {@link Panels#noteW} kept. */
  float[] notes() {
    return notes;
  }

  float[] array(int panel) {
    return arrays[panel >> shift];
  }

  /** Where a panel starts in its array. */
  int at(int panel) {
    return (panel & ((1 << shift) - 1)) * words;
  }

  /** The panels from this one to where the next array starts. */
  int sharing(int panel) {
    return (1 << shift) - (panel & ((1 << shift) - 1));
  }

  long byteSize() {
    return Float.BYTES * ((long) count * words + notes.length);
  }
}
