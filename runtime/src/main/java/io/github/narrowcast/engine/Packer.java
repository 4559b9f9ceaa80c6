package io.github.narrowcast.engine;

import io.github.narrowcast.Format;
import java.lang.foreign.Arena;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lays out a constant operand: as its tile's panels where those are about as small as the operand,
 * and otherwise as compact rows along k, which both streaming and packing read fastest.
 */
final class Packer {
  /**
   * How much larger than the operand its panels may be: scales widen to f32, and edges are padded.
   */
  private static final double GROWTH = 1.2;

  private static final int PIECE = 4096;
  private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 64;

  private final Frame frame;
  private final Plan plan;
  private final Slot input;
  private final List<Slot> slots = new ArrayList<>();

  private Packer(Frame frame) {
    this.frame = frame;
    plan = frame.plan;
    input = plan.a.packed ? plan.a : plan.b;
    for (Slot slot : plan.slots) {
      if (slot.packed) {
        slots.add(slot);
        Checks.operand(frame, frame.binding(slot.role), 0, false);
      }
    }
  }

  static <T> PackedOperand<T> pack(Frame frame) {
    Packer packer = new Packer(frame);
    frame.grid.w = packer.input;
    try (Worker worker = Worker.open(frame)) {
      PackedPanels panels = packer.panels(worker);
      Binding[] parts = new Binding[packer.slots.size()];
      for (int i = 0; i < parts.length; i++) {
        Slot slot = packer.slots.get(i);
        parts[i] = packer.copy(worker, slot, panels == null || !packer.isInPanels(slot));
      }
      return new PackedOperand<>(frame.plan, parts, panels);
    }
  }

  private boolean isInPanels(Slot slot) {
    return slot == input || input.scaledFirst;
  }

  private @Nullable Blocked schedule(Binding source, int kAxis) {
    Schedules schedules = plan.schedules(input);
    if (!plan.partner(input).quantized) {
      boolean plain = !input.decoded && !input.scaledFirst;
      Blocked blocked = schedules.blocked();
      boolean readsZero =
          !(blocked.panels instanceof BytePanels) && plan.slot(Slot.zeroOf(input.role)) != null;
      return plain && !readsZero ? blocked : null;
    }
    for (Slot slot : plan.slots) {
      if (Slot.owner(slot.role) == input.role && !slot.packed && isInPanels(slot)) {
        return null;
      }
    }
    boolean readable = input.format == null || source.strides[kAxis] == 1;
    return readable && schedules.hasScaledTile() ? schedules.scaled(frame) : null;
  }

  private @Nullable PackedPanels panels(Worker worker) {
    Binding source = frame.binding(input.role);
    int free = plan.freeAxes(input);
    if (Integer.bitCount(free) != 1
        || Integer.bitCount(plan.reducedAxes) != 1
        || input.axisMask != (free | plan.reducedAxes)
        || source.span == 0) {
      return null;
    }
    Grid grid = frame.grid;
    grid.nAxis = Axes.first(free);
    grid.kAxis = Axes.first(plan.reducedAxes);
    long n = frame.extents[grid.nAxis];
    long k = frame.extents[grid.kAxis];
    grid.sizes[grid.kAxis] = k;
    Blocked schedule = schedule(source, grid.kAxis);
    if (schedule == null || n > 1 << 30 || k > 1 << 23) {
      return null;
    }
    Panels kind = schedule.panels;
    int width = kind.tile.columns();
    int count = Math.ceilDiv((int) n, width);
    int words = kind.wWords((int) k) * width;
    double stored = 0;
    for (Slot slot : slots) {
      stored += isInPanels(slot) ? (double) slot.storage.byteSize(length(slot)) : 0;
      worker.cursor(slot.role).seek(worker.coordinates, 0);
    }
    if ((double) Float.BYTES * words * count > GROWTH * stored) {
      return null;
    }
    PackedPanels panels = new PackedPanels(schedule, count, words);
    Step step = worker.step;
    for (int p = 0; p < count; p++) {
      int column = p * width;
      step.locate(0, 0, column, (int) Math.min(width, n - column), Math.max(width, 16));
      for (step.k = 0; step.k < k; step.k += step.depth) {
        step.depth = (int) Math.min(kind.depth, k - step.k);
        step.first = step.k == 0;
        int at = panels.at(p) + kind.wWords((int) step.k) * width;
        schedule.writer.write(worker, panels.array(p), at, panels.notes(), column);
        panels.smallWeights &= step.smallWeights;
      }
    }
    return panels;
  }

  private long size(Slot slot, int axis) {
    return axis == slot.blockAxis
        ? Math.ceilDiv(frame.extents[axis], slot.block)
        : frame.extents[axis];
  }

  private long length(Slot slot) {
    long length = 1;
    for (int axis : slot.axes) {
      length = Axes.times(length, size(slot, axis));
    }
    return length;
  }

  /** The axes of the copy, outermost first: an input's reduced axes go last. */
  private int[] order(Binding source) {
    Slot slot = source.slot;
    int last =
        slot.format != null
            ? 1 << Checks.blockedAxis(frame, source)
            : slot == input ? plan.reducedAxes : 0;
    return Arrays.stream(slot.axes)
        .boxed()
        .sorted((p, q) -> Boolean.compare(Axes.has(last, p), Axes.has(last, q)))
        .mapToInt(Integer::intValue)
        .toArray();
  }

  private Binding copy(Worker worker, Slot slot, boolean keepsElements) {
    Binding source = frame.binding(slot.role);
    Binding copy = new Binding(slot);
    copy.isTensor = true;
    copy.givenStrides = -1;
    int[] order = order(source);
    long length = 1;
    for (int i = order.length - 1; i >= 0; i--) {
      long size = size(slot, order[i]);
      copy.sizes[order[i]] = size;
      copy.strides[order[i]] = length;
      // Rows of nibbles start on a byte, so that loops can read them where they lie.
      boolean padded = i == order.length - 1 && slot.isNibbles() && size > 16;
      length = Axes.times(length, padded ? size + (size & 1) : size);
    }
    long bytes = keepsElements ? slot.storage.byteSize(length) : 0;
    if (bytes / copy.unitBytes() <= LONGEST_ARRAY) {
      copy.setArray(Array.newInstance(slot.storage.carrier(), (int) (bytes / copy.unitBytes())));
    } else {
      copy.setSegment(Arena.ofAuto().allocate(bytes, 64));
    }
    if (bytes > 0) {
      fill(worker, source, copy, order.length == 0 ? Axes.UNIT : order[order.length - 1]);
    }
    return copy;
  }

  private static void fill(Worker worker, Binding source, Binding copy, int inner) {
    int outer = source.slot.axisMask & ~(1 << inner);
    long count = inner == Axes.UNIT ? 1 : copy.sizes[inner];
    long[] at = worker.coordinates;
    for (long row = 0; row < Axes.volume(copy.sizes, outer); row++) {
      Axes.unravel(row, copy.sizes, outer, at);
      long from = source.start();
      long to = 0;
      for (int rest = outer; rest != 0; rest &= rest - 1) {
        from += at[Axes.first(rest)] * source.strides[Axes.first(rest)];
        to += at[Axes.first(rest)] * copy.strides[Axes.first(rest)];
      }
      long stride = source.strides[inner];
      for (long i = 0; i < count; i += PIECE) {
        piece(
            worker,
            source,
            from + i * stride,
            stride,
            copy,
            to + i,
            (int) Math.min(PIECE, count - i));
      }
    }
  }

  private static void piece(
      Worker worker, Binding source, long from, long stride, Binding copy, long to, int count) {
    Format format = source.slot.format;
    if (format == null) {
      Object staged = worker.staging.array(source.slot.dtype, count);
      Elements.gather(source, from, stride, count, staged, 0);
      Elements.scatter(staged, 0, copy, to, 1, count);
    } else {
      int bytes = (int) format.byteSize(count);
      byte[] staged = worker.staging.bytes(bytes);
      Elements.readUnits(source, source.blockOffset(format, from), bytes, staged, 0);
      Elements.writeUnits(staged, 0, copy, copy.blockOffset(format, to), bytes);
    }
  }
}
