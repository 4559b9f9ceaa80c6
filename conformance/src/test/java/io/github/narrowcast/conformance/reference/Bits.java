package io.github.narrowcast.conformance.reference;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.github.narrowcast.DType;
import io.github.narrowcast.Storage;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Reads and writes codes in memory: unaligned, with 4-bit codes low nibble first. */
public final class Bits {
  private Bits() {}

  public static int get(DType type, MemorySegment memory, long index) {
    return switch (type.bits()) {
      case 4 -> (memory.get(JAVA_BYTE, index / 2) >> (4 * (index % 2))) & 0xF;
      case 8 -> memory.get(JAVA_BYTE, index) & 0xFF;
      case 16 -> memory.getAtIndex(JAVA_SHORT_UNALIGNED, index) & 0xFFFF;
      default -> memory.getAtIndex(JAVA_INT_UNALIGNED, index);
    };
  }

  public static void set(DType type, MemorySegment memory, long index, int code) {
    switch (type.bits()) {
      case 4 -> {
        int shift = index % 2 == 0 ? 0 : 4;
        int other = memory.get(JAVA_BYTE, index / 2) & (0xF0 >> shift);
        memory.set(JAVA_BYTE, index / 2, (byte) (other | (code << shift)));
      }
      case 8 -> memory.set(JAVA_BYTE, index, (byte) code);
      case 16 -> memory.setAtIndex(JAVA_SHORT_UNALIGNED, index, (short) code);
      default -> memory.setAtIndex(JAVA_INT_UNALIGNED, index, code);
    }
  }

  public static double value(DType type, MemorySegment memory, long index) {
    return Numbers.decode(type, get(type, memory, index));
  }

  /** The bytes of a primitive array, or a segment itself. */
  public static MemorySegment of(Object carrier) {
    return switch (carrier) {
      case byte[] array -> MemorySegment.ofArray(array);
      case short[] array -> MemorySegment.ofArray(array);
      case int[] array -> MemorySegment.ofArray(array);
      case float[] array -> MemorySegment.ofArray(array);
      default -> (MemorySegment) carrier;
    };
  }

  /** Copies bytes to the kind of array that carries a storage. */
  public static Object toArray(Storage storage, MemorySegment memory) {
    Class<?> element = storage.carrier();
    if (element == byte.class) {
      return memory.toArray(JAVA_BYTE);
    }
    if (element == short.class) {
      return memory.toArray(JAVA_SHORT_UNALIGNED);
    }
    return element == int.class
        ? memory.toArray(JAVA_INT_UNALIGNED)
        : memory.toArray(JAVA_FLOAT_UNALIGNED);
  }

  /** Copies an array or segment off the heap. */
  public static MemorySegment toNative(Object carrier) {
    return Arena.ofAuto().allocate(of(carrier).byteSize()).copyFrom(of(carrier));
  }

  /** Zeroed heap memory for {@code length} elements. */
  public static MemorySegment allocate(Storage storage, long length) {
    return MemorySegment.ofArray(new byte[Math.toIntExact(storage.byteSize(length))]);
  }
}
