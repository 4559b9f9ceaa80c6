package io.github.narrowcast.spi;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads the scales at the head of a block, from an array or a segment. */
public final class Headers {
  private static final VarHandle SHORTS =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  // A scale that comes from a table is broadcast by the load itself, which leaves the vector units
  // to the weights.
  private static final float[] F16 = new float[1 << 16];
  private static final float[] HALF_E8M0 = new float[1 << 8];

  static {
    for (int code = 0; code < F16.length; code++) {
      F16[code] = Float.float16ToFloat((short) code);
    }
    for (int code = 0; code < HALF_E8M0.length; code++) {
      HALF_E8M0[code] = Math.scalb(1f, code - 128);
    }
  }

  private Headers() {}

  /**
   * {@return the f16 in two bytes}
   *
   * @param bytes the memory
   * @param at the first byte
   */
  public static float f16(byte[] bytes, int at) {
    return F16[(short) SHORTS.get(bytes, at) & 0xFFFF];
  }

  /**
   * {@return the f16 in two bytes}
   *
   * @param bytes the memory
   * @param at the first byte
   */
  public static float f16(MemorySegment bytes, long at) {
    return F16[bytes.get(Layouts.SHORT, at) & 0xFFFF];
  }

  /**
   * {@return four bytes, the first in the low bits}
   *
   * @param bytes the memory
   * @param at the first byte
   */
  public static int four(byte[] bytes, int at) {
    return (int) INTS.get(bytes, at);
  }

  /**
   * {@return four bytes, the first in the low bits}
   *
   * @param bytes the memory
   * @param at the first byte
   */
  public static int four(MemorySegment bytes, long at) {
    return bytes.get(Layouts.INT, at);
  }

  /**
   * {@return half the scale of a GGUF MXFP4 block} As in ggml, code 255 is a number like any other.
   *
   * @param code the block's first byte
   */
  public static float halfScale(byte code) {
    return HALF_E8M0[code & 0xFF];
  }
}
