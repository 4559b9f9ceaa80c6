package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.PITCH;
import static io.github.narrowcast.x86.BlockDecoder.GROUPS;

import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Blocks;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes the row products of a {@link Blocks}. The integer sums of four groups are folded into a
 * row's four words, and scaled together.
 */
final class QuantizedBlocksLoop extends BlocksLoop {
  private final Multiplier multiplier;

  /** Whether x takes the signs of 8-bit codes, since {@code vpmaddubsw} would saturate on them. */
  private final boolean movesSigns;

  private final Operand shortOnes;

  /** Three stages of folding, by vector. */
  private final Reg[][] sums;

  QuantizedBlocksLoop(Simd simd, BlockLayout layout, int vectors) {
    super(simd, layout, vectors, Byte.BYTES);
    boolean bytes = layout.format().codeBits() == Byte.SIZE;
    movesSigns = bytes && !simd.target.hasVnni();
    // A short sums at most four products: 4 * 63 * 127 = 32004.
    multiplier = bytes ? Multiplier.ofSmallBytes(simd) : Multiplier.ofFewSmallBytes(simd);
    shortOnes = simd.constant(0x00010001);
    sums = simd.vectors(3, vectors);
  }

  @Override
  void multiply(RowWindows windows, int group, int count) {
    sum(windows, group, count == 1);
    scale(windows, group, count == 1 ? Op.BROADCAST_32 : Op.BROADCAST_128);
  }

  /** Leaves the integer sums of four groups, or four copies of one, in the first stage. */
  private void sum(RowWindows windows, int group, boolean alone) {
    int products = layout.group() / GROUPS;
    products(windows, group, sums[0]);
    if (alone) {
      fold(sums[0], sums[0], products);
      fold(sums[0], sums[0], 2 * products);
      return;
    }
    products(windows, group + 1, sums[1]);
    fold(sums[0], sums[1], products);
    products(windows, group + 2, sums[1]);
    products(windows, group + 3, sums[2]);
    fold(sums[1], sums[2], products);
    fold(sums[0], sums[1], 2 * products);
  }

  /** Spreads the sum of a group over the four words of each row. */
  private void products(RowWindows windows, int group, Reg[] into) {
    for (Reg sum : into) {
      simd.zero(sum);
    }
    for (int i = 0; i < layout.group(); i += RowWindows.BYTES) {
      int element = group * layout.group() + i;
      Reg stored = decoder.codes(windows, element, codes);
      if (movesSigns) {
        simd.op(Op.VPABSB, codes, stored);
      } else if (!stored.equals(codes)) {
        simd.op(Op.VPXOR, codes, stored, simd.each(0x80808080));
      }
      for (int v = 0; v < into.length; v++) {
        Operand factor = x(v, element);
        if (movesSigns) {
          simd.op(Op.VPSIGNB, x, simd.asRegister(factor, x), stored);
          factor = x;
        }
        multiplier.accumulate(into[v], new Reg[] {codes}, new Operand[] {factor});
      }
    }
    for (int v = 0; multiplier.sumsShorts() && v < into.length; v++) {
      simd.op(Op.VPMADDWD, into[v], into[v], shortOnes);
    }
  }

  /** As {@link Simd#addPairs}, but cheaper if a word, a sum of so many products, fits a short. */
  private void fold(Reg[] a, Reg[] b, int products) {
    for (int v = 0; v < a.length; v++) {
      if (products * decoder.largest() * Byte.MAX_VALUE <= Short.MAX_VALUE) {
        simd.op(Op.VPACKSSDW, a[v], a[v], b[v]);
        simd.op(Op.VPMADDWD, a[v], a[v], shortOnes);
      } else {
        simd.addPairs(Op.VPADDD, a[v], b[v]);
      }
    }
  }

  private void scale(RowWindows windows, int group, Op broadcast) {
    Reg scales = decoder.scales(windows, group, codes);
    for (int v = 0; v < totals.length; v++) {
      Reg sum = sums[0][v];
      if (layout.unsignedZero() != 0 && !movesSigns) {
        simd.op(broadcast, x, note(v, Blocks.X_CORRECTIONS, group));
        simd.op(Op.VPADDD, sum, sum, x);
      }
      simd.op(Op.VCVTDQ2PS, sum, sum);
      simd.op(broadcast, x, note(v, RowLayout.X_SCALES, group));
      simd.op(Op.VMULPS, sum, sum, x);
      simd.op(Op.VFMADD231PS, totals[v], sum, scales);
    }
    if (layout.hasMinimums()) {
      Reg minimums = decoder.minimums(windows, group, codes);
      Op add = decoder.subtractsMinimums() ? Op.VFNMADD231PS : Op.VFMADD231PS;
      for (int v = 0; v < totals.length; v++) {
        simd.op(broadcast, x, note(v, Blocks.X_SUMS, group));
        simd.op(add, totals[v], x, minimums);
      }
    }
  }

  private Mem note(int vector, int plane, int group) {
    return notesAt.at((vector * PITCH + plane + group) * Float.BYTES);
  }
}
