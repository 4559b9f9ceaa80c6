package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.spi.Rescale;

/**
 * Applies an operand's zero points and scales to the rows of a rectangle, in order. Their values
 * are read once for all the rows that share them, and for many short rows at a time.
 */
final class Scaling {
  private final Sides sides;
  private final Rectangle area;
  private final Scratch zeros = new Scratch();
  private final Scratch scales = new Scratch();

  /** The elements of a row under one pair of values, and those of the first that precede it. */
  private int step;

  private int skipped;

  /** The pairs for a row. */
  private int values;

  /** The rows that share their values; 0 if all do. */
  private int shared;

  /** The rows whose values have been read. */
  private int firstRead;

  private int endRead;

  Scaling(Sides sides, Rectangle area) {
    this.sides = sides;
    this.area = area;
  }

  /** Goes to the first row, once the rectangle has moved. */
  void start() {
    int along = sides.granule(area.axis);
    shared = sides.granule(area.rowAxis);
    skipped = along <= 1 ? 0 : (int) (area.from % along);
    step = along > 0 ? along : shared == 0 ? Integer.MAX_VALUE : area.count;
    values = (int) Math.ceilDiv((long) skipped + area.count, step);
    endRead = 0;
  }

  /** Whether rows that lie back to back can be taken as one run, of at most a piece. */
  boolean joins() {
    return step == Integer.MAX_VALUE
        || (shared == 1 && skipped == 0 && area.count % step == 0 && (step == 1 || step % 16 == 0));
  }

  /** Turns the stored values of some rows, from {@code r} on, into real ones. */
  void dequantize(int r, int together, float[] run, int at) {
    int first = find(r, together);
    RUNS.dequantize(
        run, at, together * area.count, zeros.floats(0), scales.floats(0), first, step, skipped);
  }

  /** Turns the real values of row {@code r} into those to store. */
  void quantize(int r, float[] run, int at) {
    int first = find(r, 1);
    boolean rounds = sides.hasZero();
    RUNS.quantize(
        run, at, area.count, zeros.floats(0), scales.floats(0), first, step, skipped, rounds);
  }

  /**
   * Converts row {@code r} through a loop, a group at a time. Returns the elements that are done,
   * which are fewer than all only if the loop refuses the next.
   */
  int convert(Rescale loop, int r, Object source, long sourceAt, Object target, long targetAt) {
    int count = area.count;
    int g = find(r, 1);
    float[] zero = zeros.floats(0);
    float[] scale = scales.floats(0);
    for (int i = 0, length = step - skipped; i < count; i += length, length = step, g++) {
      length = Math.min(length, count - i);
      int done =
          loop.convert(source, sourceAt + i, target, targetAt + i, length, zero[g], scale[g]);
      if (done < length) {
        return i + done;
      }
    }
    return count;
  }

  /** Returns where the values of some rows start, once they are read. */
  private int find(int r, int together) {
    if (r + together > endRead) {
      int rows = area.rows;
      int distinct =
          shared == 1 ? Math.min(rows - r, Math.max(together, Elementwise.PIECE / values)) : 1;
      firstRead = r;
      endRead =
          switch (shared) {
            case 0 -> rows;
            case 1 -> r + distinct;
            default -> (int) Math.min(rows, r + shared - (area.row + r) % shared);
          };
      read(area.row + r, distinct);
    }
    return shared == 1 ? (r - firstRead) * values : 0;
  }

  private void read(long first, int distinct) {
    long start = area.from - skipped;
    int length = distinct * values;
    sides.zeros(
        area.rowAxis, first, distinct, area.axis, start, step, values, zeros.floats(length), 0);
    sides.elementScales(
        area.rowAxis, first, distinct, area.axis, start, step, values, scales.floats(length), 0);
  }
}
