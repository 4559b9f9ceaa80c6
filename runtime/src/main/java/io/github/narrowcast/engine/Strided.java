package io.github.narrowcast.engine;

import io.github.narrowcast.DType;
import io.github.narrowcast.scalar.Codes;
import io.github.narrowcast.spi.Layouts;
import io.github.narrowcast.spi.Spi;
import java.lang.foreign.MemorySegment;

/**
 * Copies elements that are not neighbours, one at a time. At least one side is the array that
 * carries their dtype.
 */
@SuppressWarnings("IfChainToSwitch") // A pattern switch is slow to link in a new JVM.
final class Strided {
  private Strided() {}

  static void copy(
      DType dtype, Object from, long i, long iStep, Object to, long j, long jStep, int count) {
    if (dtype.bits() == 4) {
      for (; count > 0; count--, i += iStep, j += jStep) {
        Codes.set(dtype, to, j, Codes.get(dtype, from, i));
      }
    } else if (from instanceof MemorySegment segment) {
      read(segment, i, iStep, to, (int) j, (int) jStep, count);
    } else if (to instanceof MemorySegment segment) {
      write(from, (int) i, (int) iStep, segment, j, jStep, count);
    } else {
      between(from, (int) i, (int) iStep, to, (int) j, (int) jStep, count);
    }
  }

  /** Gathers 4-bit codes into whole bytes, with zero beside an odd last one. */
  static void gatherNibbles(Object from, long i, long step, byte[] to, int at, int count) {
    for (int end = at + count / 2; at < end; at++, i += 2 * step) {
      to[at] = (byte) (nibble(from, i) | nibble(from, i + step) << 4);
    }
    if (count % 2 == 1) {
      to[at] = nibble(from, i);
    }
  }

  private static byte nibble(Object from, long i) {
    byte pair =
        from instanceof byte[] bytes
            ? bytes[(int) (i >> 1)]
            : ((MemorySegment) from).get(Layouts.BYTE, i >> 1);
    return Spi.nibble(pair, i);
  }

  private static void between(
      Object from, int i, int iStep, Object to, int j, int jStep, int count) {
    if (from instanceof float[] source && to instanceof float[] target) {
      for (; count > 0; count--, i += iStep, j += jStep) {
        target[j] = source[i];
      }
    } else if (from instanceof int[] source && to instanceof int[] target) {
      for (; count > 0; count--, i += iStep, j += jStep) {
        target[j] = source[i];
      }
    } else if (from instanceof short[] source && to instanceof short[] target) {
      for (; count > 0; count--, i += iStep, j += jStep) {
        target[j] = source[i];
      }
    } else {
      byte[] source = (byte[]) from;
      byte[] target = (byte[]) to;
      for (; count > 0; count--, i += iStep, j += jStep) {
        target[j] = source[i];
      }
    }
  }

  private static void read(
      MemorySegment from, long i, long iStep, Object to, int j, int jStep, int count) {
    for (; count > 0; count--, i += iStep, j += jStep) {
      if (to instanceof float[] floats) {
        floats[j] = from.getAtIndex(Layouts.FLOAT, i);
      } else if (to instanceof int[] ints) {
        ints[j] = from.getAtIndex(Layouts.INT, i);
      } else if (to instanceof short[] shorts) {
        shorts[j] = from.getAtIndex(Layouts.SHORT, i);
      } else {
        ((byte[]) to)[j] = from.get(Layouts.BYTE, i);
      }
    }
  }

  private static void write(
      Object from, int i, int iStep, MemorySegment to, long j, long jStep, int count) {
    for (; count > 0; count--, i += iStep, j += jStep) {
      if (from instanceof float[] floats) {
        to.setAtIndex(Layouts.FLOAT, j, floats[i]);
      } else if (from instanceof int[] ints) {
        to.setAtIndex(Layouts.INT, j, ints[i]);
      } else if (from instanceof short[] shorts) {
        to.setAtIndex(Layouts.SHORT, j, shorts[i]);
      } else {
        to.set(Layouts.BYTE, j, ((byte[]) from)[i]);
      }
    }
  }
}
