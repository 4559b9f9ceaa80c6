package io.github.narrowcast.engine;

import io.github.narrowcast.Format;
import io.github.narrowcast.spi.Role;

/** Completes the layout of a call's operands and refuses any that cannot be used as given. */
final class Checks {
  private Checks() {}

  /**
   * Checks a call; if it is {@code laid}, its shapes have passed before and only its memory is new.
   */
  static void all(Frame frame, boolean laid) {
    int[] rows = frame.rows;
    long listed = rows == null ? 0 : listedRows(frame, rows);
    if (frame.plan.integerSum && !laid) {
      depth(frame);
    }
    for (Binding binding : frame.bound) {
      operand(frame, binding, listed, laid);
    }
    for (Binding binding : frame.bound) {
      if (binding.slot.written && binding.span > 0) {
        Overlaps.check(frame, binding, laid);
      }
    }
  }

  static void operand(Frame frame, Binding binding, long listed, boolean laid) {
    Slot slot = binding.slot;
    if (!laid) {
      layout(frame, binding, listed);
    }
    if (binding.span > 0 && slot.format != null) {
      wholeBlocks(frame, binding, slot.format);
    }
    if (binding.span > 0 && !(slot.packed && frame.packed != null)) {
      capacity(frame, binding, listed);
    }
  }

  private static void depth(Frame frame) {
    Plan plan = frame.plan;
    long depth = Axes.volume(frame.extents, plan.reducedAxes);
    if (depth > plan.safeDepth) {
      throw frame.refuse(
          ("a sum of %d terms of %s and %s could overflow I32, which is safe for %d."
                  + " Split the sum, or declare wrapSum = true.")
              .formatted(depth, plan.a.name, plan.b.name, plan.safeDepth));
    }
  }

  /** Returns how many rows the listed operand must have. */
  private static long listedRows(Frame frame, int[] rows) {
    Plan plan = frame.plan;
    int axis = (plan.a.listed ? plan.a : plan.b).listedAxis;
    frame.defaultExtent(axis, rows.length);
    long count = frame.extents[axis];
    if (count > rows.length) {
      throw frame.refuse(
          "%s lists %d rows, but %s is %d"
              .formatted(frame.rowsName, rows.length, plan.axisName(axis), count));
    }
    if (frame.binding(Role.Y).memory.equals(rows)) {
      throw frame.refuse(plan.y.name + " overlaps " + frame.rowsName);
    }
    int highest = -1;
    for (int i = 0; i < count; i++) {
      if (rows[i] < 0) {
        throw new IndexOutOfBoundsException(
            "%s: %s[%d] = %d is negative".formatted(plan.name, frame.rowsName, i, rows[i]));
      }
      highest = Math.max(highest, rows[i]);
    }
    for (Binding binding : frame.bound) {
      binding.rows = rows;
    }
    return highest + 1L;
  }

  /** Derives the strides that were not given, and the span. */
  private static void layout(Frame frame, Binding binding, long listed) {
    Slot slot = binding.slot;
    int rank = frame.rank(slot);
    long next = 1;
    long span = 1;
    boolean empty = false;
    for (int i = rank - 1; i >= 0; i--) {
      int axis = Frame.axis(slot, i);
      long size = frame.extents[axis];
      if (!binding.isLinear(axis)) {
        size = mappedSize(frame, binding, axis, listed);
      }
      if (!Axes.has(binding.givenStrides, axis)) {
        binding.strides[axis] = next;
      }
      long stride = binding.strides[axis];
      boolean padded = i == rank - 1 && slot.rowGranule > 1;
      long pitch = padded ? Axes.times(Math.ceilDiv(size, slot.rowGranule), slot.rowGranule) : size;
      next = Axes.times(stride, pitch);
      empty |= size == 0;
      span = Axes.plus(span, Axes.times(Math.max(size - 1, 0), stride));
    }
    binding.span = empty ? 0 : span;
  }

  /** The stored length of an axis that is listed, or counted in blocks. */
  private static long mappedSize(Frame frame, Binding binding, int axis, long listed) {
    Slot slot = binding.slot;
    boolean isListed = axis == slot.listedAxis;
    long size = isListed ? listed : frame.extents[axis];
    size = axis == slot.blockAxis ? Math.ceilDiv(size, slot.block) : size;
    if (binding.isTensor && isListed && size > binding.sizes[axis]) {
      throw missingRow(frame, listed, slot.name + " has " + binding.sizes[axis] + " rows");
    }
    if (binding.isTensor && !isListed && size != binding.sizes[axis]) {
      throw frame.refuse(
          "axis %s is %d in %s, but %d elements make %d blocks of %d"
              .formatted(
                  frame.plan.axisName(axis),
                  binding.sizes[axis],
                  slot.name,
                  frame.extents[axis],
                  size,
                  slot.block));
    }
    for (int i = 1; isListed && i < slot.axes.length; i++) {
      if (slot.axes[i] == axis && !Axes.has(binding.givenStrides, slot.axes[i - 1])) {
        throw frame.refuse(
            slot.name + " needs a @Stride: nothing tells how long its axis of listed rows is");
      }
    }
    return size;
  }

  private static void capacity(Frame frame, Binding binding, long listed) {
    Slot slot = binding.slot;
    long needed = Axes.plus(binding.offset, binding.span);
    long held =
        slot.format == null
            ? binding.byteSize << 1 >> (Integer.numberOfTrailingZeros(slot.dtype.bits()) - 2)
            : slot.format.length(binding.byteSize);
    if (needed > held && binding.byteSize <= Long.MAX_VALUE >> 2) {
      throw tooShort(frame, binding, listed, needed, held);
    }
  }

  private static RuntimeException tooShort(
      Frame frame, Binding binding, long listed, long needed, long held) {
    Slot slot = binding.slot;
    String reason =
        "%s holds %d elements of %s (%d bytes), but needs %s"
            .formatted(
                slot.name,
                held,
                slot.storage,
                binding.byteSize,
                needed == Long.MAX_VALUE ? "more than a long can count" : needed);
    if (slot.listedAxis != Axes.ABSENT) {
      return missingRow(frame, listed, reason);
    }
    StringBuilder shape = new StringBuilder();
    for (int i = 0; i < frame.rank(slot); i++) {
      int axis = Frame.axis(slot, i);
      shape.append(i == 0 ? " for " : ", ").append(slot.anyShape ? "axis " : "");
      shape.append(frame.plan.axisName(axis)).append(" = ").append(frame.extents[axis]);
    }
    return frame.refuse(
        reason + shape + (binding.offset > 0 ? " from offset " + binding.offset : ""));
  }

  private static IndexOutOfBoundsException missingRow(Frame frame, long listed, String reason) {
    return new IndexOutOfBoundsException(
        "%s: %s lists row %d, but %s"
            .formatted(frame.plan.name, frame.rowsName, listed - 1, reason));
  }

  private static void wholeBlocks(Frame frame, Binding binding, Format format) {
    Slot slot = binding.slot;
    int length = format.blockLength();
    int inner = blockedAxis(frame, binding);
    boolean whole = binding.offset % length == 0 && frame.extents[inner] % length == 0;
    for (int i = 0; i < frame.rank(slot); i++) {
      int axis = Frame.axis(slot, i);
      boolean moves = frame.extents[axis] > 1 || axis == slot.listedAxis;
      whole &= axis == inner || !moves || binding.strides[axis] % length == 0;
    }
    if (!whole) {
      throw frame.refuse(
          ("the rows of %s must start on and hold whole %s blocks of %d elements,"
                  + " but have length %d, offset %d and strides %s")
              .formatted(
                  slot.name,
                  format,
                  length,
                  frame.extents[inner],
                  binding.offset,
                  strides(frame, binding)));
    }
  }

  /** The axis along which the blocks of a block format run. */
  static int blockedAxis(Frame frame, Binding binding) {
    Slot slot = binding.slot;
    int rank = frame.rank(slot);
    for (int i = rank - 1; binding.isTensor && i >= 0; i--) {
      int axis = Frame.axis(slot, i);
      if (binding.strides[axis] == 1 && binding.sizes[axis] > 1) {
        return axis;
      }
    }
    return rank == 0 ? Axes.UNIT : Frame.axis(slot, rank - 1);
  }

  static String strides(Frame frame, Binding binding) {
    StringBuilder text = new StringBuilder("[");
    for (int i = 0; i < frame.rank(binding.slot); i++) {
      text.append(i == 0 ? "" : ", ").append(binding.strides[Frame.axis(binding.slot, i)]);
    }
    return text.append("]").toString();
  }
}
