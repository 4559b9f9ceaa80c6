package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.Transposes.LEAST_BYTES;
import static io.github.narrowcast.tile.Transposes.ROWS;
import static io.github.narrowcast.x86.RefusalTest.refused;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.narrowcast.tile.Transposes;
import io.github.narrowcast.x86.Machine.AtEachLevel;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TransposesTest {
  private static final int PITCH = ROWS + 3;
  private static final int AT = 5;

  @AtEachLevel
  void everyLengthBetweenGuardPages(Level level) {
    Transposes transposes = Machine.loops(level).transposes;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment page = Machine.guardedPage(arena);
      byte[] array = Bytes.RANDOM.array(new Random(3), Machine.PAGE);
      page.copyFrom(MemorySegment.ofArray(array));
      for (int bytes = LEAST_BYTES; bytes <= 200; bytes++) {
        int stride = bytes + bytes % 7;
        check(transposes, page, 0, stride, bytes, false);
        check(transposes, page, Machine.PAGE - (ROWS - 1) * stride - bytes, stride, bytes, true);
        check(transposes, array, 1, 0, bytes, false);
      }
    }
  }

  private static void check(
      Transposes transposes, Object memory, int start, int stride, int bytes, boolean flips) {
    int words = Math.ceilDiv(bytes, 4);
    float[] panel = new float[AT + (words + 1) * PITCH];
    Arrays.fill(panel, Vectors.BEFORE);
    int[] expected = Bytes.bits(panel);
    for (int r = 0; r < ROWS; r++) {
      for (int i = 0; i < bytes; i++) {
        int at = AT + i / 4 * PITCH + r;
        int code = Vectors.bytes(memory).get(JAVA_BYTE, start + (long) r * stride + i) & 0xFF;
        expected[at] = (i % 4 == 0 ? 0 : expected[at]) | (flips ? code ^ 128 : code) << (i % 4 * 8);
      }
    }
    transposes.transpose(memory, start, stride, bytes, flips, panel, AT, PITCH);
    assertArrayEquals(expected, Bytes.bits(panel), bytes + " bytes");
  }

  @Test
  void whatDoesNotFitIsRefused() {
    Transposes transposes = Machine.loops(Level.AVX2).transposes;
    byte[] rows = new byte[ROWS * 65];
    float[] panel = new float[17 * ROWS];
    transposes.transpose(rows, 0, 65, 65, false, panel, 0, ROWS);
    refused("bytes is 63", () -> transposes.transpose(rows, 0, 65, 63, false, panel, 0, ROWS));
    refused("toPitch is 15", () -> transposes.transpose(rows, 0, 65, 65, false, panel, 0, 15));
    for (int at : new int[] {-1, 1}) {
      refused("memory needs", () -> transposes.transpose(rows, at, 65, 65, false, panel, 0, ROWS));
      refused("to needs", () -> transposes.transpose(rows, 0, 65, 65, false, panel, at, ROWS));
    }
    for (long stride : new long[] {-1, 70, Long.MAX_VALUE}) {
      refused(
          "stride needs", () -> transposes.transpose(rows, 0, stride, 65, false, panel, 0, ROWS));
    }
  }
}
