package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.RefusalTest.refused;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.x86.Machine.AtEachLevel;
import java.lang.foreign.MemorySegment;

class LargestByteTest {
  private static final int AT = 3;
  private static final int COUNT = 24;

  private final float[] words = new float[AT + COUNT + 1];
  private final float[] scratch = new float[1];

  @AtEachLevel
  void eachByteWithinCountsAndNoneOutside(Level level) {
    LargestByte largest = Machine.loops(level).largestByte;
    MemorySegment bytes = MemorySegment.ofArray(words);
    for (int value : new int[] {65, -65, 127, -128}) {
      for (int i = 0; i < bytes.byteSize(); i++) {
        bytes.fill((byte) -7).set(JAVA_BYTE, i, (byte) value);
        boolean within = i / Float.BYTES >= AT && i / Float.BYTES < AT + COUNT;
        assertEquals(within ? Math.abs(value) : 7, largest.of(words, AT, COUNT, scratch));
      }
    }
  }

  @AtEachLevel
  void badArgumentsAreRefused(Level level) {
    LargestByte largest = Machine.loops(level).largestByte;
    refused("count is 0", () -> largest.of(words, 0, 0, scratch));
    refused("count is 9", () -> largest.of(words, 0, 9, scratch));
    refused("words needs", () -> largest.of(words, AT + 2, COUNT, scratch));
    refused("scratch needs", () -> largest.of(words, AT, COUNT, new float[0]));
  }
}
