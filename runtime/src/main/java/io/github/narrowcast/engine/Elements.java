package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.DType;
import io.github.narrowcast.spi.Layouts;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/** Copies stored elements, unchanged, between an operand and the array that carries its dtype. */
final class Elements {
  private Elements() {}

  /** Copies elements {@code stride} apart to adjacent ones. With 4 bits, {@code at} is even. */
  static void gather(Binding from, long index, long stride, int count, Object to, int at) {
    DType dtype = from.slot.dtype;
    boolean strided = stride != 1 && count > 1;
    if (strided && dtype.bits() == 4) {
      Strided.gatherNibbles(from.memory, index, stride, (byte[]) to, at >> 1, count);
    } else if (strided) {
      Strided.copy(dtype, from.memory, index, stride, to, at, 1, count);
    } else if (dtype.bits() > 4) {
      readUnits(from, index, count, to, at);
    } else {
      int odd = (int) (index & 1);
      readUnits(from, index >> 1, (count + odd + 1) >> 1, to, at >> 1);
      if (odd == 1) {
        RUNS.dropNibble((byte[]) to, at >> 1, (count + 1) >> 1);
      }
    }
  }

  /** Copies adjacent elements, from the start of an array, to ones {@code stride} apart. */
  static void scatter(Object from, int at, Binding to, long index, long stride, int count) {
    DType dtype = to.slot.dtype;
    if (dtype.bits() > 4) {
      if (stride == 1) {
        writeUnits(from, at, to, index, count);
      } else {
        Strided.copy(dtype, from, at, 1, to.memory, index, stride, count);
      }
      return;
    }
    // Another task may own the other half of a byte, so lone nibbles are written under a lock.
    int head = stride != 1 ? count : (int) Math.min(count, index & 1);
    int pairs = (count - head) >> 1;
    int done = head + 2 * pairs;
    if (head > 0 || done < count) {
      synchronized (to) {
        Strided.copy(dtype, from, at, 1, to.memory, index, stride, head);
        Strided.copy(dtype, from, at + done, 1, to.memory, index + done, 1, count - done);
      }
    }
    if (pairs > 0) {
      if (head == 1) {
        RUNS.dropNibble((byte[]) from, at >> 1, pairs);
      }
      writeUnits(from, at >> 1, to, (index + head) >> 1, pairs);
    }
  }

  /** Copies elements of the carrier array's own type: bytes, for 4-bit types and block formats. */
  static void readUnits(Binding from, long unit, int count, Object to, int at) {
    if (from.isArray) {
      System.arraycopy(from.memory, (int) unit, to, at, count);
    } else {
      MemorySegment segment = (MemorySegment) from.memory;
      MemorySegment.copy(segment, layout(from), unit * from.unitBytes(), to, at, count);
    }
  }

  static void writeUnits(Object from, int at, Binding to, long unit, int count) {
    if (to.isArray) {
      System.arraycopy(from, at, to.memory, (int) unit, count);
    } else {
      MemorySegment segment = (MemorySegment) to.memory;
      MemorySegment.copy(from, at, segment, layout(to), unit * to.unitBytes(), count);
    }
  }

  /** Zeroes part of a carrier array. */
  @SuppressWarnings("IfChainToSwitch") // A pattern switch is slow to link in a new JVM.
  static void clear(Object array, int from, int to) {
    if (array instanceof byte[] bytes) {
      Arrays.fill(bytes, from, to, (byte) 0);
    } else if (array instanceof short[] shorts) {
      Arrays.fill(shorts, from, to, (short) 0);
    } else if (array instanceof int[] ints) {
      Arrays.fill(ints, from, to, 0);
    } else {
      Arrays.fill((float[]) array, from, to, 0);
    }
  }

  private static ValueLayout layout(Binding binding) {
    DType dtype = binding.slot.dtype;
    ValueLayout word = dtype == DType.F32 ? Layouts.FLOAT : Layouts.INT;
    return dtype.bits() <= 8 ? Layouts.BYTE : dtype.bits() == 16 ? Layouts.SHORT : word;
  }
}
