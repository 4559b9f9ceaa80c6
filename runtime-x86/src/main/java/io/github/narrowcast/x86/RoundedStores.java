package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.BlockRounding.LEAST_BLOCKS;
import static io.github.narrowcast.x86.RoundingLoop.BLOCK;

import io.github.narrowcast.tile.RoundedLayout;
import io.github.narrowcast.tile.RoundedLayout.Form;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Blocks;
import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.x86.Operand.Imm8;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;

/**
 * Writes the stores with which a {@link RoundingLoop} fills a {@link RoundedLayout}, at 256 bits.
 */
final class RoundedStores implements RoundingLoop.Stores {
  private static final int HALF = 16;

  private final Simd simd;
  private final RoundedLayout layout;

  /** By block: sums of its codes, whose halves stay in their own 128 bits. */
  private final Reg[] sums;

  RoundedStores(Simd simd, RoundedLayout layout) {
    this.simd = simd;
    this.layout = layout;
    sums = simd.vectors(layout.form() == Form.SPLIT_VECTOR ? 0 : LEAST_BLOCKS);
  }

  /** The words from the codes of a block to those of the next. */
  static int codeWords(RoundedLayout layout) {
    return switch (layout.form()) {
      case STEPS -> sideWords(layout);
      case VECTOR -> BLOCK / Integer.BYTES;
      case SPLIT_VECTOR -> HALF / Integer.BYTES;
    };
  }

  /** Likewise for its sides. */
  static int sideWords(RoundedLayout layout) {
    int groups = BLOCK / layout.group();
    return layout.form() == Form.STEPS ? BLOCK / Integer.BYTES + 3 * groups : groups;
  }

  @Override
  public int codeBytes() {
    return codeWords(layout) * Integer.BYTES;
  }

  @Override
  public int sideBytes() {
    return sideWords(layout) * Integer.BYTES;
  }

  @Override
  public void codes(Mem to, int block, Reg codes) {
    if (layout.form() == Form.SPLIT_VECTOR) {
      int[] evensFirst = new int[HALF];
      Arrays.setAll(evensFirst, i -> 2 * i % HALF + 2 * i / HALF);
      simd.op(Op.VPSHUFB, codes, codes, simd.bytes(evensFirst));
      simd.op(Op.VPERMQ, codes, codes, new Imm8(0b11_01_10_00));
      storeHalves(to, RowProducts.PLANE * Integer.BYTES, codes);
      return;
    }
    simd.op(Op.VPMADDUBSW, sums[block], simd.asRegister(simd.each(0x01010101), sums[block]), codes);
    simd.op(Op.VPMADDWD, sums[block], sums[block], simd.each(0x00010001));
    if (layout.form() == Form.STEPS && layout.group() == HALF) {
      storeHalves(to, codeBytes() / 2, codes);
    } else {
      simd.op(Op.STORE, to, codes);
    }
  }

  private void storeHalves(Mem to, int distance, Reg codes) {
    simd.op(Op.STORE_128, to, simd.low(codes));
    simd.swapHalves(codes, codes);
    simd.op(Op.STORE_128, to.plus(distance), simd.low(codes));
  }

  @Override
  public void sides(Mem to, Reg scales) {
    int first = layout.group() / Integer.BYTES;
    boolean steps = layout.form() == Form.STEPS;
    spread(to, steps ? first : RowLayout.X_SCALES, scales);
    if (layout.form() == Form.SPLIT_VECTOR) {
      return;
    }
    if (layout.group() == BLOCK) {
      simd.addUp(Op.VPADDD, sums);
    } else {
      simd.addUpWithin128(Op.VPADDD, sums);
    }
    simd.op(Op.VPMULLD, sums[1], sums[0], simd.each(-layout.zero()));
    spread(to, steps ? first + 1 : Blocks.X_CORRECTIONS, sums[1]);
    simd.op(Op.VCVTDQ2PS, sums[0], sums[0]);
    simd.op(Op.VMULPS, sums[0], sums[0], scales);
    spread(to, steps ? first + 2 : Blocks.X_SUMS, sums[0]);
  }

  /** Stores one side. Each 128 bits have it for one half of each of the four blocks. */
  private void spread(Mem to, int word, Reg values) {
    Mem first = to.plus(word * Integer.BYTES);
    if (sideBytes() == Integer.BYTES) {
      simd.op(Op.STORE_128, first, simd.low(values));
      return;
    }
    for (int half = 0; half < BLOCK / layout.group(); half++) {
      if (half == 1) {
        simd.swapHalves(simd.scratch, values);
      }
      Reg four = simd.low(half == 0 ? values : simd.scratch);
      for (int block = 0; block < LEAST_BLOCKS; block++) {
        Mem place = first.plus((2 * block + half) * sideBytes() / 2);
        simd.op(Op.VEXTRACTPS, place, four, new Imm8(block));
      }
    }
  }
}
