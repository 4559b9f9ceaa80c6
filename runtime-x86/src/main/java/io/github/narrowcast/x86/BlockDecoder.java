package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.RowWindows.BYTES;
import static io.github.narrowcast.x86.RowWindows.NONE;

import io.github.narrowcast.scalar.Float4E2M1;
import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.tile.BlockLayout.Field;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;

/**
 * Writes the instructions that take codes, scales and minimums out of blocks, as a {@link
 * BlockLayout} describes them. Each 128 bits of a result belong to one row.
 */
final class BlockDecoder {
  /** The groups whose floats fill a row's part of a register. */
  static final int GROUPS = 4;

  private static final int EACH_BYTE = 0x01010101;

  private final Simd simd;
  private final BlockLayout layout;
  private final int blockBytes;
  private final Reg part;

  /** The factors of the blocks: for scales, and perhaps for minimums. */
  private final Reg[] factors;

  /** The decoder may overwrite {@code part} at any call. */
  BlockDecoder(Simd simd, BlockLayout layout, Reg part) {
    this.simd = simd;
    this.layout = layout;
    this.part = part;
    blockBytes = layout.format().blockBytes();
    factors = simd.vectors(layout.hasMinimums() ? 2 : 1);
  }

  /**
   * Returns the codes of 16 elements: whole signed bytes as they lie, others unsigned in {@code
   * to}.
   */
  Reg codes(IntFunction<Reg> windows, int element, Reg to) {
    int low = 0;
    for (Field field : layout.fields(element)) {
      Reg bytes = windows.apply(field.offset());
      if (field.bits() == Byte.SIZE) {
        return bytes;
      }
      place(to, bytes, field, low);
      low += field.bits();
    }
    if (layout.f4()) {
      simd.op(Op.VPSHUFB, to, simd.asRegister(simd.bytes(unsignedF4()), part), to);
    }
    return to;
  }

  /** Asks for the mask of 4-bit fields, so that it gets a register before other tables do. */
  void keepNibbleMask() {
    if (layout.format().codeBits() < Byte.SIZE) {
      simd.each(0xF * EACH_BYTE);
    }
  }

  /** The doubled value of each F4E2M1 code, raised to be unsigned. */
  static int[] unsignedF4() {
    int[] values = new int[BYTES];
    Arrays.setAll(
        values, code -> (int) (2 * Float4E2M1.toFloat((byte) code)) + BlockLayout.F4_ZERO);
    return values;
  }

  /** Moves a field of each byte to bit {@code low} of {@code to}, keeping the bits below it. */
  private void place(Reg to, Reg bytes, Field field, int low) {
    Reg moved = low == 0 ? to : part;
    int distance = low - field.shift();
    if (distance != 0) {
      simd.shift(distance > 0 ? Op.VPSLLW : Op.VPSRLW, moved, bytes, Math.abs(distance));
    }
    int mask = ((1 << field.bits()) - 1) << low;
    simd.op(Op.VPAND, moved, distance == 0 ? bytes : moved, simd.each(mask * EACH_BYTE));
    if (low != 0) {
      simd.op(Op.VPOR, to, to, moved);
    }
  }

  /**
   * Reads the factors for the floats of a row: those of one block of several groups, or of {@code
   * blocks} of one group each and then zeros.
   */
  void readFactors(RowWindows windows, int blocks) {
    int[] starts = new int[GROUPS];
    Arrays.setAll(starts, i -> layout.scales().size() > 1 ? 0 : i < blocks ? i * blockBytes : NONE);
    if (layout.f4()) {
      readPowers(windows, starts);
    } else {
      readHalves(windows, starts);
    }
  }

  /** Picks each row's four f16 for scales, and after them its four for minimums. */
  private void readHalves(RowWindows windows, int[] starts) {
    int[] fields = {layout.factor(), layout.minimumFactor()};
    int[] offsets = new int[BYTES];
    Arrays.setAll(
        offsets,
        i -> {
          int start = starts[i / 2 % GROUPS];
          return start == NONE || i / 8 >= factors.length ? NONE : start + fields[i / 8] + i % 2;
        });
    windows.pick(part, offsets);
    for (int f = 0; f < factors.length; f++) {
      int first = 2 * f;
      simd.permute(factors[f], part, word -> word / 2 * GROUPS + first + word % 2);
      simd.op(Op.VCVTPH2PS, factors[f], simd.lowHalf(factors[f]));
    }
  }

  /** Makes 2^(code - 128), which is subnormal for the codes 0 and 1. */
  private void readPowers(RowWindows windows, int[] starts) {
    Reg power = factors[0];
    pickWords(windows, power, 0, word -> Math.max(starts[word], 0) + layout.factor());
    simd.shift(Op.VPSLLD, power, power, 23);
    simd.op(Op.VPADDD, part, power, simd.each(1 << 21));
    simd.op(Op.VPMINSD, part, part, simd.each(1 << 22));
    simd.op(Op.VPSUBD, power, power, simd.each(1 << 23));
    simd.op(Op.VPMAXSD, power, power, part);
    if (starts[GROUPS - 1] == NONE) {
      int[] present = new int[BYTES];
      Arrays.setAll(present, i -> starts[i / Integer.BYTES] == NONE ? 0 : -1);
      simd.op(Op.VPAND, power, power, simd.bytes(present));
    }
  }

  /** Returns the scales of four groups, using {@code to} if they are not the factors themselves. */
  Reg scales(RowWindows windows, int group, Reg to) {
    return times(windows, factors[0], layout.scales(), group, to);
  }

  /** Likewise for minimums; see {@link #subtractsMinimums}. */
  Reg minimums(RowWindows windows, int group, Reg to) {
    return times(windows, factors[1], layout.minimums(), group, to);
  }

  boolean subtractsMinimums() {
    return layout.minimums().size() > 1;
  }

  /** The fields of the four groups differ only in their offsets. */
  private Reg times(RowWindows windows, Reg factor, List<List<Field>> groups, int first, Reg to) {
    if (groups.size() == 1) {
      return factor;
    }
    int low = 0;
    for (int f = 0; f < groups.get(first).size(); f++) {
      int index = f;
      Field field = groups.get(first).get(f);
      boolean signed = field.bits() == Byte.SIZE;
      Reg bytes = low == 0 ? to : part;
      pickWords(
          windows, bytes, signed ? 3 : 0, word -> groups.get(first + word).get(index).offset());
      if (signed) {
        simd.shift(Op.VPSRAD, to, to, 24);
      } else {
        place(to, bytes, field, low);
      }
      low += field.bits();
    }
    simd.op(Op.VCVTDQ2PS, to, to);
    simd.op(Op.VMULPS, to, to, factor);
    return to;
  }

  /** Puts one stored byte in each word, at the given place among zeros. */
  private static void pickWords(RowWindows windows, Reg to, int place, IntUnaryOperator offset) {
    int[] offsets = new int[BYTES];
    Arrays.setAll(
        offsets, i -> i % Integer.BYTES == place ? offset.applyAsInt(i / Integer.BYTES) : NONE);
    windows.pick(to, offsets);
  }
}
