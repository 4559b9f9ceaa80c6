package io.github.narrowcast.engine;

import io.github.narrowcast.Format;
import io.github.narrowcast.spi.Direct;
import java.lang.foreign.MemorySegment;

/** Refuses an output that shares memory with another operand or with itself. */
final class Overlaps {
  private Overlaps() {}

  static void check(Frame frame, Binding output, boolean laid) {
    if (output.givenStrides != 0 && !laid) {
      distinctElements(frame, output);
    }
    for (Binding other : frame.bound) {
      boolean apart = output.isArray && other.isArray && !Direct.same(output.memory, other.memory);
      if (!apart && other != output && other.span > 0 && !other.slot.packed) {
        disjoint(frame, output, other);
      }
    }
  }

  /** Each axis must step over everything that the axes with smaller strides reach. */
  private static void distinctElements(Frame frame, Binding output) {
    int rank = frame.rank(output.slot);
    for (int i = 0; i < rank; i++) {
      int axis = Frame.axis(output.slot, i);
      long stride = output.strides[axis];
      long reach = 0;
      for (int j = 0; j < rank; j++) {
        int inner = Frame.axis(output.slot, j);
        if (j != i && output.strides[inner] <= stride) {
          reach += output.position(inner, frame.extents[inner] - 1);
        }
      }
      long last = frame.extents[axis] - 1;
      if (stride <= reach && last >= (axis == output.slot.blockAxis ? output.slot.block : 1)) {
        throw frame.refuse(
            "%s overlaps itself: its strides are %s, and axis %s is %d long"
                .formatted(
                    output.slot.name,
                    Checks.strides(frame, output),
                    frame.plan.axisName(axis),
                    last + 1));
      }
    }
  }

  /** Compares positions in nibbles, since two 4-bit windows may share a byte. */
  private static void disjoint(Frame frame, Binding output, Binding other) {
    if (output.isNative != other.isNative) {
      return;
    }
    long from = address(output) + nibbles(output, output.offset);
    long otherFrom = address(other) + nibbles(other, other.offset);
    long length = nibbles(output, output.span);
    long otherLength = nibbles(other, other.span);
    if (from >= otherFrom + otherLength || otherFrom >= from + length) {
      return;
    }
    if (!output.isNative && segment(output).asOverlappingSlice(segment(other)).isEmpty()) {
      return;
    }
    // Windows side by side in one matrix interleave without touching.
    for (int i = 0; i < frame.rank(output.slot); i++) {
      long period = nibbles(output, output.strides[Frame.axis(output.slot, i)]);
      if (period > 0) {
        long gap = Math.floorMod(otherFrom - from, period);
        if (width(frame, output, period) <= gap && gap + width(frame, other, period) <= period) {
          return;
        }
      }
    }
    long shared = Math.min(from + length, otherFrom + otherLength) - Math.max(from, otherFrom);
    throw frame.refuse(
        "%s overlaps %s over %d bytes"
            .formatted(output.slot.name, other.slot.name, Math.ceilDiv(shared, 2)));
  }

  /** The nibbles that an operand covers once steps of whole periods are left out. */
  private static long width(Frame frame, Binding binding, long period) {
    long span = 1;
    for (int i = 0; i < frame.rank(binding.slot); i++) {
      int axis = Frame.axis(binding.slot, i);
      long stride = binding.strides[axis];
      boolean withinBlock = binding.slot.format != null && stride == 1;
      if (withinBlock || nibbles(binding, stride) % period != 0) {
        boolean listed = axis == binding.slot.listedAxis;
        span += listed ? binding.span : binding.position(axis, frame.extents[axis] - 1);
      }
    }
    return nibbles(binding, span);
  }

  private static long address(Binding binding) {
    return 2 * (binding.isArray ? binding.origin : ((MemorySegment) binding.memory).address());
  }

  private static long nibbles(Binding binding, long elements) {
    Format format = binding.slot.format;
    return format == null
        ? elements * (binding.slot.dtype.bits() / 4)
        : 2 * format.byteSize(elements);
  }

  private static MemorySegment segment(Binding binding) {
    return switch (binding.memory) {
      case byte[] array -> MemorySegment.ofArray(array);
      case short[] array -> MemorySegment.ofArray(array);
      case int[] array -> MemorySegment.ofArray(array);
      case float[] array -> MemorySegment.ofArray(array);
      default -> (MemorySegment) binding.memory;
    };
  }
}
