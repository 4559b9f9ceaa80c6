package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Conversions, loads and stores for a dtype that is chosen at run time. None allocates.
 *
 * <p>A <i>code</i> is the bits of an element. Results are zero-extended; in arguments, the bits
 * above the dtype's width are ignored.
 */
public final class Codes {
  private Codes() {}

  /**
   * {@return the value of a code, which is exact but for an I32 beyond 2^24}
   *
   * @param dtype any dtype
   * @param code the element's bits
   */
  public static float toFloat(DType dtype, int code) {
    return switch (dtype) {
      case F4E2M1 -> Float4E2M1.toFloat((byte) code);
      case F8E4M3 -> Float8E4M3.toFloat((byte) code);
      case F8E5M2 -> Float8E5M2.toFloat((byte) code);
      case E8M0 -> Float8E8M0.toFloat((byte) code);
      case BF16 -> BFloat16.toFloat((short) code);
      case F16 -> Float16.toFloat((short) code);
      case F32 -> Float.intBitsToFloat(code);
      case I4, U4, I5, I8, U8, I9, I16, I32 -> (float) toInt(dtype, code);
    };
  }

  /**
   * {@return the value of an integer code}
   *
   * @param dtype an integer dtype
   * @param code the element's bits
   * @throws IllegalArgumentException if the dtype is a float
   */
  public static int toInt(DType dtype, int code) {
    requireInteger(dtype);
    int spare = Integer.SIZE - dtype.bits();
    return dtype.isSigned() ? (code << spare) >> spare : code & mask(dtype);
  }

  /**
   * {@return the code of a value, rounded to nearest even}
   *
   * @param dtype any dtype
   * @param value the value to round
   * @param overflow {@code SATURATE}, {@code NON_FINITE} for a type with a NaN, or null for the
   *     type's default, which for an integer is to saturate
   * @throws ArithmeticException if the value is NaN and the type has none
   * @throws IllegalArgumentException if the type has no such overflow
   */
  public static int fromFloat(DType dtype, float value, @Nullable Overflow overflow) {
    if (overflow != null && saturates(dtype, overflow)) {
      return fromFloat(dtype, clamp(dtype, value));
    }
    if (overflow == Overflow.NON_FINITE && dtype == DType.F8E4M3) {
      return Float8E4M3.fromFloat(value, overflow) & 0xFF;
    }
    if (overflow == Overflow.NON_FINITE && dtype == DType.F8E5M2) {
      return Float8E5M2.fromFloat(value, overflow) & 0xFF;
    }
    return fromFloat(dtype, value);
  }

  private static int fromFloat(DType dtype, float value) {
    int bits =
        switch (dtype) {
          case F4E2M1 -> Float4E2M1.fromFloat(value);
          case F8E4M3 -> Float8E4M3.fromFloat(value);
          case F8E5M2 -> Float8E5M2.fromFloat(value);
          case E8M0 -> Float8E8M0.fromFloat(value);
          case BF16 -> BFloat16.fromFloat(value);
          case F16 -> Float16.fromFloat(value);
          case F32 -> Float.floatToRawIntBits(value);
          case I4, U4, I5, I8, U8, I9, I16, I32 -> {
            if (Float.isNaN(value)) {
              throw noNaN(dtype);
            }
            yield fromLong(dtype, (long) Math.rint(value), Overflow.SATURATE);
          }
        };
    return bits & mask(dtype);
  }

  /**
   * {@return the code of an integer} A float dtype rounds it once, to nearest even.
   *
   * @param dtype any dtype
   * @param value the value to narrow
   * @param overflow {@code WRAP} or {@code SATURATE} for an integer dtype; for a float, as in
   *     {@link #fromFloat(DType, float, Overflow)}
   * @throws IllegalArgumentException if the type has no such overflow
   */
  public static int fromLong(DType dtype, long value, @Nullable Overflow overflow) {
    if (!dtype.isInteger()) {
      float nearest = (float) value;
      // The cast back saturates at 2^63, where the neighbours round alike in every narrow type.
      int excess = Long.compare(Math.abs(value) - Math.abs((long) nearest), 0);
      return fromFloat(dtype, dtype == DType.F32 ? nearest : toOdd(nearest, excess), overflow);
    }
    return switch (Objects.requireNonNull(overflow, "overflow")) {
      case WRAP -> (int) value & mask(dtype);
      case SATURATE -> Math.clamp(value, (int) dtype.min(), (int) dtype.max()) & mask(dtype);
      case NON_FINITE -> throw noSuchOverflow(dtype, overflow);
    };
  }

  /**
   * {@return the code of an integer that the dtype holds}
   *
   * @param dtype an integer dtype
   * @param value the value
   * @throws IllegalArgumentException if the value is out of range or the dtype is a float
   */
  public static int fromLongExact(DType dtype, long value) {
    requireInteger(dtype);
    if (!inRange(dtype, value)) {
      throw new IllegalArgumentException(outOfRange(dtype, Long.toString(value)));
    }
    return (int) value & mask(dtype);
  }

  /**
   * {@return the code of an element in memory}
   *
   * @param dtype a storable dtype
   * @param memory the dtype's carrier array, or a {@link MemorySegment} (little-endian, unaligned)
   * @param index the element's position; 4-bit elements lie low nibble first
   * @throws IndexOutOfBoundsException if the element is outside the memory
   * @throws IllegalArgumentException if the memory does not carry the dtype
   */
  public static int get(DType dtype, Object memory, long index) {
    return dtype.bits() == 4
        ? (getUnit(dtype, memory, index >> 1) >> nibbleShift(index)) & 0xF
        : getUnit(dtype, memory, index) & mask(dtype);
  }

  /**
   * Stores an element. A 4-bit store rewrites its whole byte, so two threads must not write the two
   * halves of one.
   *
   * @param dtype a storable dtype
   * @param memory the dtype's carrier array, or a {@link MemorySegment} (little-endian, unaligned)
   * @param index the element's position; 4-bit elements lie low nibble first
   * @param code the element's bits
   * @throws IndexOutOfBoundsException if the element is outside the memory
   * @throws IllegalArgumentException if the memory does not carry the dtype, or is read-only
   */
  public static void set(DType dtype, Object memory, long index, int code) {
    if (dtype.bits() == 4) {
      int shift = nibbleShift(index);
      int neighbour = getUnit(dtype, memory, index >> 1) & ~(0xF << shift);
      setUnit(dtype, memory, index >> 1, neighbour | ((code & 0xF) << shift));
    } else {
      setUnit(dtype, memory, index, code);
    }
  }

  private static int nibbleShift(long index) {
    return 4 * (int) (index & 1);
  }

  // A unit is one primitive of the carrier. A pattern switch would read better, but linking one
  // costs a new JVM tens of milliseconds.
  private static int getUnit(DType dtype, Object memory, long index) {
    Class<?> carrier = dtype.carrier();
    if (carrier == byte.class && memory instanceof byte[] array) {
      return array[within(index, array.length)];
    }
    if (carrier == short.class && memory instanceof short[] array) {
      return array[within(index, array.length)];
    }
    if (carrier == int.class && memory instanceof int[] array) {
      return array[within(index, array.length)];
    }
    if (carrier == float.class && memory instanceof float[] array) {
      return Float.floatToRawIntBits(array[within(index, array.length)]);
    }
    return Segments.get(segment(dtype, memory), dtype.bits(), index);
  }

  private static void setUnit(DType dtype, Object memory, long index, int bits) {
    Class<?> carrier = dtype.carrier();
    if (carrier == byte.class && memory instanceof byte[] array) {
      array[within(index, array.length)] = (byte) bits;
    } else if (carrier == short.class && memory instanceof short[] array) {
      array[within(index, array.length)] = (short) bits;
    } else if (carrier == int.class && memory instanceof int[] array) {
      array[within(index, array.length)] = bits;
    } else if (carrier == float.class && memory instanceof float[] array) {
      array[within(index, array.length)] = Float.intBitsToFloat(bits);
    } else {
      Segments.set(segment(dtype, memory), dtype.bits(), index, bits);
    }
  }

  private static int within(long index, int length) {
    return (int) Objects.checkIndex(index, (long) length);
  }

  private static MemorySegment segment(DType dtype, Object memory) {
    if (memory instanceof MemorySegment segment) {
      return segment;
    }
    throw new IllegalArgumentException(
        "%s is carried by %s[] or a MemorySegment, not by %s"
            .formatted(dtype, dtype.carrier(), memory.getClass().getSimpleName()));
  }

  /** Kept apart so that code which only converts does not load the foreign memory classes. */
  private static final class Segments {
    private static final ValueLayout.OfShort SHORT =
        ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfInt INT =
        ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    static int get(MemorySegment segment, int width, long index) {
      return switch (width) {
        case 32 -> segment.get(INT, byteOffset(segment, index, Integer.BYTES));
        case 16 -> segment.get(SHORT, byteOffset(segment, index, Short.BYTES));
        default -> segment.get(ValueLayout.JAVA_BYTE, index);
      };
    }

    static void set(MemorySegment segment, int width, long index, int bits) {
      switch (width) {
        case 32 -> segment.set(INT, byteOffset(segment, index, Integer.BYTES), bits);
        case 16 -> segment.set(SHORT, byteOffset(segment, index, Short.BYTES), (short) bits);
        default -> segment.set(ValueLayout.JAVA_BYTE, index, (byte) bits);
      }
    }

    // Checked before it is scaled, or a huge index could wrap back into the segment.
    private static long byteOffset(MemorySegment segment, long index, int size) {
      return Objects.checkIndex(index, segment.byteSize() / size) * size;
    }
  }

  static int mask(DType dtype) {
    return -1 >>> (Integer.SIZE - dtype.bits());
  }

  static boolean inRange(DType dtype, long value) {
    return (long) dtype.min() <= value && value <= (long) dtype.max();
  }

  /** Whether a mode for narrowing a float is {@code SATURATE} and not {@code NON_FINITE}. */
  static boolean saturates(DType dtype, Overflow overflow) {
    if (Objects.requireNonNull(overflow, "overflow") == Overflow.SATURATE) {
      return true;
    }
    if (overflow == Overflow.WRAP || !dtype.hasNaN()) {
      throw noSuchOverflow(dtype, overflow);
    }
    return false;
  }

  /** The nearest value in the finite range of a type. NaN stays NaN. */
  static float clamp(DType dtype, float value) {
    float min = (float) dtype.min();
    float max = (float) dtype.max();
    return value < min ? min : value > max ? max : value;
  }

  /**
   * Of the two floats around a number, the one whose last bit is set, or the number itself if it is
   * a float. Rounding that to a narrower type is the same as rounding the number.
   *
   * @param nearest the finite float that is nearest to the number
   * @param excess the sign of the number's magnitude minus that of {@code nearest}
   */
  static float toOdd(float nearest, int excess) {
    int bits = Float.floatToRawIntBits(nearest);
    return (bits & 1) == 1 ? nearest : Float.intBitsToFloat(bits + excess);
  }

  static String outOfRange(DType dtype, String what) {
    String range =
        dtype.isInteger()
            ? (int) dtype.min() + " to " + (int) dtype.max()
            : (float) dtype.min() + " to " + (float) dtype.max();
    return what + " is outside the range of " + dtype + ", " + range;
  }

  static ArithmeticException noNaN(DType dtype) {
    return new ArithmeticException(dtype + " has no NaN");
  }

  private static void requireInteger(DType dtype) {
    if (!dtype.isInteger()) {
      throw new IllegalArgumentException(dtype + " is not an integer type");
    }
  }

  private static IllegalArgumentException noSuchOverflow(DType dtype, Overflow overflow) {
    return new IllegalArgumentException(
        overflow == Overflow.WRAP
            ? "WRAP is only for narrowing one integer to another; use SATURATE for " + dtype
            : dtype + " has no infinity or NaN for NON_FINITE to give; use SATURATE");
  }
}
