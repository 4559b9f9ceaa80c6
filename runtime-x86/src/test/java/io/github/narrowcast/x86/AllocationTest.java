package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.LISTED;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.ThreadMXBean;
import io.github.narrowcast.Format;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.tile.Word;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

class AllocationTest {
  /** With -Xbatch, code is compiled after a number of calls, however busy the machine is. */
  @Test
  void warmCallsAllocateNothingWhateverTheMemory() throws Exception {
    Machine.loops(Level.AVX2);
    assertEquals("0 bytes", Machine.inNewJvm(Calls.class, Machine.NATIVE_ACCESS, "-Xbatch"));
  }

  /** Makes every kind of call, in turn, and prints what the last thousand rounds allocated. */
  static final class Calls {
    private final Accelerator accelerator = new X86Accelerator();
    private final float[] words = new float[RowProducts.PITCH];
    private final RowLayout layout = new RowLayout.Blocks(Format.Q4_0);
    private final long[] starts = new long[RowProducts.MAX_ROWS];
    private final int[] ints = new int[64];
    private final float[] sums = new float[RowProducts.RESULTS];
    private final Object[] memories = {
      new byte[18],
      new short[9],
      new float[5],
      MemorySegment.ofArray(new byte[18]),
      Arena.global().allocate(18),
      Arena.ofConfined().allocate(18),
      Arena.ofShared().allocate(18)
    };

    public static void main(String[] args) {
      ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
      Calls calls = new Calls();
      long allocated = -1;
      for (int thousands = 0; thousands < 50; thousands++) {
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 1000; i++) {
          calls.round();
        }
        allocated = threads.getCurrentThreadAllocatedBytes() - before;
      }
      System.out.println(allocated + " bytes");
    }

    private void round() {
      accelerator.tile(Word.BYTES).multiply(words, 0, 1, words, 0, words, 0, 64, 1, 1, false);
      accelerator.tile(Word.BYTES).multiply(words, 0, 1, words, 0, ints, 0, 64, 1, 1, false);
      for (Object memory : memories) {
        accelerator
            .rowProducts(layout)
            .multiply(words, 0, 1, memory, starts, LISTED, 1, 32, words, sums);
      }
    }
  }
}
