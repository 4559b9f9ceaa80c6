package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.BatchLoop.ROOMY;
import static java.util.Objects.requireNonNull;

import io.github.narrowcast.DType;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import org.jspecify.annotations.Nullable;

/** Writes the instructions that turn a register's worth of stored values into floats, in parts. */
final class Widener {
  /** The stack memory that it needs, at most. */
  static final int LOCALS = 4 * StagedHalves.ROW_BYTES;

  /** The values of 4-bit codes, if a register holds them all. */
  final @Nullable Reg table;

  private final Simd simd;
  private final DType dtype;
  private final RowsLoop loop;
  private final int parts;
  private final Reg spare;

  private final @Nullable ByteTables bytes;
  private final @Nullable StagedHalves halves;
  private final @Nullable ShiftedHalves shifted;
  private final @Nullable Operand upperHalves;

  /** Any call may overwrite {@code spare}. The widener takes {@link #LOCALS} of the stack. */
  Widener(RowsLoop loop, DType dtype, int sums, Reg spare, Mem locals) {
    this.spare = spare;
    this.loop = loop;
    this.simd = loop.simd;
    this.dtype = dtype;
    table =
        dtype.bits() == 4 && simd.target.isWide()
            ? simd.inRegister(SpreadNibbles.values(simd, dtype))
            : null;
    bytes = ByteTables.serves(simd.target, dtype, sums) ? new ByteTables(simd, dtype) : null;
    halves = StagedHalves.serves(simd.target, dtype) ? new StagedHalves(loop, dtype, locals) : null;
    parts = bytes == null && sums <= ROOMY && comesInPairs(dtype) ? 2 : 1;
    boolean shifts = bytes == null && halves == null && ShiftedHalves.serves(dtype);
    shifted = shifts ? new ShiftedHalves(simd, dtype) : null;
    upperHalves = dtype == DType.BF16 ? simd.constant(0xFFFF0000) : null;
  }

  /** The registers that a row takes. */
  int registers() {
    return bytes != null ? ByteTables.REGISTERS : parts;
  }

  /** The most sums for each row. At 256 bits, a pair of parts can be widened one at a time. */
  static int mostSums(Target target, DType dtype) {
    return target.isWide() && comesInPairs(dtype) ? ROOMY : ROOMY + 1;
  }

  private static boolean comesInPairs(DType dtype) {
    return dtype == DType.BF16 || dtype.bits() <= 8;
  }

  /** The parts that are widened together, into a row's first registers. */
  int parts() {
    return parts;
  }

  /** Runs before any part of the rows is widened, and may overwrite two rows' registers. */
  void stage(Reg[] rows, boolean inTail, Reg[][] free) {
    if (halves != null) {
      halves.stage(rows, inTail, new Reg[] {free[0][0], free[1][0], spare});
    }
  }

  /** Runs before a part of the rows is widened; the spare register must then last until it is. */
  void choose(int part) {
    if (bytes != null) {
      bytes.choose(spare, part);
    }
  }

  /** Only whole registers of 4-bit codes and of integers are read. */
  static boolean readsTails(DType dtype) {
    return !dtype.isInteger() && dtype.bits() > 4;
  }

  /** Leaves some {@link #parts} of a row in registers, from one of them on. */
  void widen(Reg[] to, Reg row, int part, boolean inTail) {
    if (bytes != null) {
      if (part == 0) {
        loop.load(to[0], row, inTail);
        bytes.lookUp(to);
      }
      bytes.pick(to, spare);
      return;
    }
    if (halves != null) {
      for (int i = 0; i < parts; i++) {
        halves.widen(to[i], row, part + i);
      }
      return;
    }
    switch (dtype) {
      case F32 -> loop.load(to[0], row, inTail);
      case BF16 -> {
        Reg pairs = to[parts - 1];
        loop.load(pairs, row, inTail);
        if (part == 0) {
          simd.shift(Op.VPSLLD, to[0], pairs, 16);
        }
        if (part + parts == 2) {
          simd.op(Op.VPAND, pairs, pairs, requireNonNull(upperHalves));
        }
      }
      case F16 -> simd.op(Op.VCVTPH2PS, to[0], loop.half(to[0], row, part, inTail));
      case F8E4M3, F8E5M2 ->
          requireNonNull(shifted).widen(to, loop.half(to[0], row, part / 2, inTail));
      case I8, U8 -> {
        for (int i = 0; i < parts; i++) {
          simd.loadFloats(to[i], loop.quarter(row, part + i), dtype);
        }
      }
      default -> lookUp(to, loop.quarter(row, part / 2), part);
    }
  }

  /** An even part has the low nibbles of some bytes, and an odd one the high nibbles. */
  private void lookUp(Reg[] to, Mem bytes, int part) {
    if (table != null) {
      simd.lookUpNibbles(to, bytes, table);
      return;
    }
    Reg both = to[parts - 1];
    simd.op(dtype == DType.I4 ? Op.VPMOVSXBD : Op.VPMOVZXBD, both, bytes);
    for (int i = 0; i < parts; i++) {
      if ((part + i) % 2 == 1) {
        simd.shift(Op.VPSRAD, to[i], both, 4);
      } else if (dtype == DType.I4) {
        simd.shift(Op.VPSLLD, to[i], both, 28);
        simd.shift(Op.VPSRAD, to[i], to[i], 28);
      } else {
        simd.op(Op.VPAND, to[i], both, simd.inMemory(0xF));
      }
    }
    for (Reg codes : to) {
      simd.op(Op.VCVTDQ2PS, codes, codes);
    }
  }
}
