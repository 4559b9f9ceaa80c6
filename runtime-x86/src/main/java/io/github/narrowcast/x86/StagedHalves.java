package io.github.narrowcast.x86;

import io.github.narrowcast.DType;
import io.github.narrowcast.scalar.Codes;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * Writes the widening of 8-bit and 4-bit floats at 256 bits. A whole register of codes becomes f16
 * on the stack, since {@code vcvtph2ps} takes no shuffle when it reads memory.
 */
final class StagedHalves {
  private static final int WIDTH = 32;
  static final int ROW_BYTES = 4 * WIDTH;

  private final Simd simd;
  private final RowsLoop loop;
  private final DType dtype;
  private final Mem stack;

  /** The rows whose values are on the stack. */
  private List<Reg> staged = List.of();

  /** Takes the stack from some place on. */
  StagedHalves(RowsLoop loop, DType dtype, Mem stack) {
    this.simd = loop.simd;
    this.loop = loop;
    this.dtype = dtype;
    this.stack = stack;
  }

  static boolean serves(Target target, DType dtype) {
    return !target.isWide() && !dtype.isInteger() && dtype.bits() <= Byte.SIZE;
  }

  /** Stores the f16 of what lies at each row's offset. It overwrites three free registers. */
  void stage(Reg[] rows, boolean inTail, Reg[] free) {
    staged = List.of(rows);
    Reg constant = free[2];
    if (dtype == DType.F8E4M3) {
      simd.op(Op.LOAD, constant, table(this::correction));
    } else {
      simd.zero(constant);
    }
    for (Reg row : rows) {
      if (inTail && dtype.bits() == 4) {
        simd.op(Op.LOAD_128, simd.low(free[0]), loop.quarter(row, 0));
      } else {
        loop.load(free[0], row, inTail);
      }
      switch (dtype) {
        case F8E5M2 -> store(place(row), constant, free[0], 0);
        case F8E4M3 -> rebias(place(row), free[0], free[1], constant);
        default -> {
          for (int half = 0; half < 2; half++) {
            simd.nibbles(free[1], free[0], half, each(0xF));
            simd.op(Op.LOAD, simd.scratch, table(this::upperByte));
            simd.op(Op.VPSHUFB, free[1], simd.scratch, free[1]);
            store(place(row).plus(half * 2 * WIDTH), constant, free[1], 0);
          }
        }
      }
    }
  }

  /** Loads a part of a staged row. Those of 4-bit codes take turns between the nibbles. */
  void widen(Reg to, Reg row, int part) {
    int planes = Byte.SIZE / dtype.bits();
    int eighth = part / planes;
    int register = 2 * (part % planes) + eighth % 2;
    simd.op(Op.VCVTPH2PS, to, place(row).plus(register * WIDTH + eighth / 2 * WIDTH / 2));
  }

  /**
   * The byte below an f16's sign is an F8E4M3's magnitude plus 64, but for subnormals and NaN. One
   * more than the magnitude, which wraps, puts those among the sixteen that a table corrects.
   */
  private void rebias(Mem to, Reg codes, Reg magnitudes, Reg table) {
    simd.op(Op.VPSUBB, magnitudes, codes, each(-1));
    simd.op(Op.VPAND, magnitudes, magnitudes, each(0x7F));
    simd.op(Op.VPSUBB, simd.scratch, magnitudes, each(-0x70));
    simd.op(Op.VPSHUFB, simd.scratch, table, simd.scratch);
    simd.op(Op.VPSUBB, magnitudes, magnitudes, each(-63));
    simd.op(Op.VPSUBB, magnitudes, magnitudes, simd.scratch);
    simd.shift(Op.VPSRLW, codes, codes, 7);
    store(to, magnitudes, codes, 7);
  }

  /** A NaN keeps its mantissa, as it does at 512 bits. */
  private int correction(int next) {
    return next + 63 - (next == 0 ? 0xFF : f16(next - 1) >> 7);
  }

  private int upperByte(int code) {
    return f16(code) >> Byte.SIZE;
  }

  private int f16(int code) {
    return Float.floatToFloat16(Codes.toFloat(dtype, code));
  }

  /** Joins bytes into two registers of shorts, which it shifts left and stores. */
  private void store(Mem to, Reg low, Reg high, int shift) {
    for (int i = 0; i < 2; i++) {
      simd.op(i == 0 ? Op.VPUNPCKLBW : Op.VPUNPCKHBW, simd.scratch, low, high);
      if (shift > 0) {
        simd.shift(Op.VPSLLW, simd.scratch, simd.scratch, shift);
      }
      simd.op(Op.STORE, to.plus(i * WIDTH), simd.scratch);
    }
  }

  private Mem place(Reg row) {
    return stack.plus(staged.indexOf(row) * ROW_BYTES);
  }

  private Mem each(int value) {
    return table(_ -> value);
  }

  private Mem table(IntUnaryOperator entry) {
    int[] bytes = new int[16];
    Arrays.setAll(bytes, entry);
    return simd.asm.table(simd.repeated(bytes));
  }
}
