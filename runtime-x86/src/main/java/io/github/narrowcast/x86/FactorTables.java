package io.github.narrowcast.x86;

import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.x86.Operand.Reg;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/** The floats of a block's own factors, by code. A load that looks one up needs no vector unit. */
final class FactorTables {
  private FactorTables() {}

  /** Points a register at the table for a format, whose index is a byte or a short. */
  static void locate(Assembler asm, BlockLayout layout, Reg table) {
    if (layout.f4()) {
      int[] powers = new int[1 << Byte.SIZE];
      Arrays.setAll(powers, code -> Float.floatToRawIntBits(Math.scalb(1f, code - 128)));
      asm.address(table, asm.table(powers));
    } else {
      asm.moveLong(table, Halves.VALUES.address());
    }
  }

  /** Made on first use. */
  private static final class Halves {
    static final MemorySegment VALUES = Arena.global().allocateFrom(ValueLayout.JAVA_FLOAT, all());

    private static float[] all() {
      float[] values = new float[1 << Short.SIZE];
      for (int code = 0; code < values.length; code++) {
        values[code] = Float.float16ToFloat((short) code);
      }
      return values;
    }
  }
}
