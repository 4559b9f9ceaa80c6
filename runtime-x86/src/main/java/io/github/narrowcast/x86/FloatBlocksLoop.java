package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.BlockDecoder.GROUPS;

import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.x86.Operand.Imm8;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;

/**
 * Writes the row products of a {@link RowLayout.FloatBlocks}. Each weight becomes its f32 value,
 * four of a row at a time.
 */
final class FloatBlocksLoop extends BlocksLoop {
  private final Reg value;

  /** The scales of four groups, and perhaps their minimums. */
  private final Reg[] factors;

  /** Likewise, but those of one group in all of a row's words. */
  private final Reg[] current;

  /** By vector: a second chain of additions, which hides their latency. */
  private final Reg[] others;

  FloatBlocksLoop(Simd simd, BlockLayout layout, int vectors) {
    super(simd, layout, vectors, Float.BYTES);
    value = simd.vector();
    factors = simd.vectors(layout.hasMinimums() ? 2 : 1);
    current = simd.vectors(factors.length);
    others = simd.vectors(vectors);
  }

  @Override
  void start() {
    for (Reg other : others) {
      simd.zero(other);
    }
  }

  @Override
  void multiply(RowWindows windows, int group, int count) {
    Reg[] four = factors.clone();
    four[0] = decoder.scales(windows, group, factors[0]);
    if (inTopByte()) {
      simd.op(Op.VMULPS, factors[0], four[0], simd.each(Float.floatToRawIntBits(0x1p-24f)));
      four[0] = factors[0];
    }
    if (layout.hasMinimums()) {
      four[1] = decoder.minimums(windows, group, factors[1]);
    }
    for (int g = 0; g < count; g++) {
      for (int f = 0; f < four.length; f++) {
        simd.op(Op.VSHUFPS, current[f], four[f], four[f], new Imm8(g * 0b01_01_01_01));
      }
      for (int i = 0; i < layout.group(); i += RowWindows.BYTES) {
        piece(windows, (group + g) * layout.group() + i);
      }
    }
  }

  /**
   * Whether a signed code is read from the top of its word, as 2^24 times itself. A scale made from
   * an f16 can take that out without becoming subnormal.
   */
  private boolean inTopByte() {
    return !layout.f4() && layout.unsignedZero() != 0;
  }

  private void piece(RowWindows windows, int element) {
    Reg bytes = decoder.codes(windows, element, codes);
    if (layout.zero() != 0) {
      simd.op(Op.VPSUBB, bytes, bytes, simd.each(layout.zero() * 0x01010101));
    }
    for (int word = 0; word < GROUPS; word++) {
      dequantize(bytes, word);
      for (int v = 0; v < totals.length; v++) {

        simd.op(
            Op.VFMADD231PS,
            word % 2 == 0 ? totals[v] : others[v],
            value,
            x(v, element + word * GROUPS));
      }
    }
  }

  /** Leaves in the value the weights whose codes are one word of each row. */
  private void dequantize(Reg bytes, int word) {
    int place = inTopByte() ? 3 : 0;
    int[] order = new int[RowWindows.BYTES];
    Arrays.setAll(
        order,
        i -> i % Integer.BYTES == place ? word * GROUPS + i / Integer.BYTES : RowWindows.NONE);
    simd.op(Op.VPSHUFB, value, bytes, simd.bytes(order));
    if (layout.f4()) {
      simd.op(Op.VPSUBD, value, value, simd.each(layout.unsignedZero()));
    }
    simd.op(Op.VCVTDQ2PS, value, value);
    if (layout.hasMinimums()) {
      // A code times its scale is exact, so fusing the two steps changes no weight.
      simd.op(
          decoder.subtractsMinimums() ? Op.VFMSUB213PS : Op.VFMADD213PS,
          value,
          current[0],
          current[1]);
    } else {
      simd.op(Op.VMULPS, value, value, current[0]);
    }
  }

  @Override
  void settle() {
    for (int v = 0; v < totals.length; v++) {
      simd.op(Op.VADDPS, totals[v], totals[v], others[v]);
    }
  }
}
