package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Interleaver.FOUR;

import io.github.narrowcast.tile.ColumnProducts;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import org.jspecify.annotations.Nullable;

/**
 * Writes the column products of bytes. Each four rows are interleaved into words, as a panel would
 * have them.
 *
 * <p>Without VNNI, x is split into nibbles, whose products {@code vpmaddubsw} cannot saturate. That
 * leaves the weights as bytes, where widening them would take longer than one vector's products.
 */
final class ByteColumnsLoop extends SweepLoop {
  private final RowLayout.Bytes layout;
  private final Multiplier multiplier;
  private final Interleaver interleaver;
  private final Reg sum;

  /** Whether there is one vector, whose nibbles then stay in registers for a whole sweep. */
  private final boolean holdsX;

  /** The sum of one nibble's products, if x is split. */
  private final @Nullable Reg shorts;

  /** By group of four rows, and quarter of the columns. */
  private final Reg[][] words;

  /** By nibble, if x is split, and by group. */
  private final Reg[][] factors;

  ByteColumnsLoop(Simd simd, RowLayout.Bytes layout, boolean single) {
    super(simd);
    this.layout = layout;
    multiplier = Multiplier.ofFewSmallBytes(simd);
    interleaver = new Interleaver(this, layout.lift() != 0);
    sum = simd.vector();
    shorts = multiplier.sumsShorts() ? simd.vector() : null;
    holdsX = single && shorts != null;
    int mostRows = single ? 8 : ColumnProducts.ROW_GRANULE;
    int parts = shorts == null ? 1 : 2;
    int groups = Math.min(Integer.highestOneBit(simd.spare() / (FOUR + parts)), mostRows / FOUR);
    words = simd.vectors(groups, FOUR);
    factors = simd.vectors(parts, groups);
  }

  void write() {
    swapSums(FOUR, sum);
    write(FOUR * words.length, simd.target.vectorBytes(), Byte.SIZE, Byte.BYTES, this::step);
    swapSums(FOUR, sum);
  }

  @Override
  void startSweep() {
    if (holdsX) {
      loadFactors(x.at(0));
    }
  }

  private void step() {
    for (Reg[] group : words) {
      interleaver.next(group, sum);
    }
    eachVector(x.at(0), this::multiply);
  }

  private void loadFactors(Mem terms) {
    for (int g = 0; g < words.length; g++) {
      simd.op(Op.BROADCAST_32, factors[0][g], terms.plus(g * FOUR));
      if (shorts != null) {
        split(factors[0][g], factors[1][g], layout);
      }
    }
  }

  private void multiply(Mem terms, Mem sums) {
    if (!holdsX) {
      loadFactors(terms);
    }
    for (int quarter = 0; quarter < FOUR; quarter++) {
      int register = simd.target.isWide() ? quarter : quarter % 2 * 2 + quarter / 2;
      Mem place = sums.plus(register * simd.target.vectorBytes());
      simd.op(Op.LOAD, sum, place);
      for (int part = 0; part < factors.length; part++) {
        add(part, quarter);
      }
      simd.op(Op.STORE, place, sum);
    }
  }

  private void add(int part, int quarter) {
    for (int g = 0; g < words.length; g++) {
      Reg unsigned = layout.unsignedX() ? factors[part][g] : words[g][quarter];
      Reg signed = layout.unsignedX() ? words[g][quarter] : factors[part][g];
      multiplier.addTerm(shorts == null ? sum : shorts, unsigned, signed, shorts == null || g > 0);
    }
    if (shorts != null) {
      widen(shorts, part);
      simd.op(Op.VPADDD, sum, sum, shorts);
    }
  }
}
