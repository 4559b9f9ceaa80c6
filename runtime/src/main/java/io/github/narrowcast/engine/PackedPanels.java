package io.github.narrowcast.engine;

/**
 * A whole operand as the panels of one schedule.
 *
 * @param panels one array per panel, with its stretches of k back to back
 * @param notes what {@link Panels#noteW} kept
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never written once it is shared.
record PackedPanels(Blocked schedule, float[][] panels, float[] notes) {
  long byteSize() {
    return Float.BYTES * ((long) panels.length * panels[0].length + notes.length);
  }
}
