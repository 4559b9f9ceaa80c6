package io.github.narrowcast.x86;

import io.github.narrowcast.x86.Operand.Imm8;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.IntStream;

/**
 * Reads the same stretch of several rows, one row in each 128 bits of a register. Each window of 16
 * bytes is loaded once if the registers allow, and no load leaves the stretch.
 */
final class RowWindows {
  /** The bytes that a register holds of each row. */
  static final int BYTES = 16;

  /** Stands for a byte that is not read, but zero. */
  static final int NONE = -1;

  private final Simd simd;
  private final Reg[] rows;
  private final Reg start;
  private final int length;
  private final Deque<Reg> free;

  /** By offset, the least recently used first. */
  private final SequencedMap<Integer, Reg> held = new LinkedHashMap<>();

  /** The stretch is {@code length} bytes, at least one window, from {@code start} of each row. */
  RowWindows(Simd simd, Reg[] registers, Reg[] rows, Reg start, int length) {
    this.simd = simd;
    this.rows = rows;
    this.start = start;
    this.length = length;
    free = new ArrayDeque<>(List.of(registers));
  }

  /** Returns the window at an offset, which must not be changed, and lasts until the next call. */
  Reg at(int offset) {
    Reg window = held.remove(offset);
    if (window == null) {
      int skipped = offset % BYTES;
      // Two rows are loaded for less than it takes to join windows.
      boolean betweenTwo =
          rows.length > 2 && skipped != 0 && offset - skipped + 2 * BYTES <= length;
      window = betweenTwo ? join(offset - skipped, skipped) : load(offset);
    }
    held.put(offset, window);
    return window;
  }

  private Reg join(int offset, int skipped) {
    Reg low = at(offset);
    Reg high = at(offset + BYTES);
    Reg window = take();
    simd.op(Op.VPALIGNR, window, high, low, new Imm8(skipped));
    return window;
  }

  private Reg load(int offset) {
    if (offset < 0 || offset + BYTES > length) {
      throw new AssertionError("A window leaves its stretch");
    }
    int pair = offset - offset % (2 * BYTES);
    if (rows.length == 4
        && offset % BYTES == 0
        && pair + 2 * BYTES <= length
        && !held.containsKey(offset ^ BYTES)) {
      return loadPair(pair, offset);
    }
    Reg window = take();
    simd.op(Op.LOAD_128, simd.low(window), source(0, offset));
    Reg two = simd.low256(window);
    simd.op(Op.INSERT_128_IN_256, two, two, source(1, offset), new Imm8(1));
    for (int r = 2; r < rows.length; r++) {
      simd.op(Op.INSERT_128, window, window, source(r, offset), new Imm8(r));
    }
    return window;
  }

  /** Loads two neighbours with the loads of one, returns the one wanted and keeps the other. */
  private Reg loadPair(int pair, int wanted) {
    Reg[] halves = {take(), simd.scratch};
    for (int h = 0; h < halves.length; h++) {
      simd.op(Op.LOAD_256, simd.low256(halves[h]), source(2 * h, pair));
      simd.op(Op.INSERT_256, halves[h], halves[h], source(2 * h + 1, pair), new Imm8(1));
    }
    Reg first = take();
    Reg second = halves[0];
    simd.op(Op.SHUFFLE_128, first, halves[0], halves[1], new Imm8(0b10_00_10_00));
    simd.op(Op.SHUFFLE_128, second, halves[0], halves[1], new Imm8(0b11_01_11_01));
    held.put(wanted ^ BYTES, wanted == pair ? second : first);
    return wanted == pair ? first : second;
  }

  private Mem source(int row, int offset) {
    return rows[row].at(start, 1).plus(offset);
  }

  private Reg take() {
    return free.isEmpty() ? held.pollFirstEntry().getValue() : free.pop();
  }

  /** Fills each row's 16 bytes of a register from the given offsets, or {@link #NONE}. */
  void pick(Reg to, int[] offsets) {
    int[] windows = Arrays.stream(offsets).map(this::windowOf).toArray();
    Reg part = to;
    for (int window : IntStream.of(windows).filter(at -> at != NONE).distinct().toArray()) {
      int[] order = new int[BYTES];
      Arrays.setAll(order, i -> windows[i] == window ? offsets[i] - window : NONE);
      simd.op(Op.VPSHUFB, part, at(window), simd.bytes(order));
      if (!part.equals(to)) {
        simd.op(Op.VPOR, to, to, part);
      }
      part = simd.scratch;
    }
  }

  private int windowOf(int offset) {
    return offset == NONE ? NONE : Math.min(offset - offset % BYTES, length - BYTES);
  }
}
