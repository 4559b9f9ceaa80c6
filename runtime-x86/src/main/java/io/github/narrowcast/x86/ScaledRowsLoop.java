package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Scaled;
import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes the row products of a {@link Scaled}. The codes in a word all belong to one group, so each
 * word's integer sum is scaled as it stands, and no sums are folded.
 */
final class ScaledRowsLoop extends RowsLoop {
  private final Scaled layout;
  private final DType dtype;
  private final int groupWords;
  private final RowSides sides;
  private final Multiplier multiplier;

  /** By half of a byte. */
  private final Reg[][] codes;

  private final Reg term;

  /** A row's scales, and perhaps its zero points. */
  private final Reg[] factors;

  /** The group of each word. */
  private final Reg groups;

  private final Operand lowNibbles;

  /** Turns F4E2M1 codes into unsigned values. */
  private final @Nullable Reg table;

  private final Stretch[] stretches;

  /** By vector and row. */
  private final Reg[][] sums;

  /** A step's worth of a vector. */
  private final class Stretch {
    /** By plane. */
    final Reg[][] bytes = simd.vectors(codes.length, multiplier.parts());

    final Reg scales = simd.vector();

    /** What the zero point that all groups share takes from each word. */
    final Reg base = simd.vector();

    /** Each word's scaled sum, which is kept only if groups have zero points of their own. */
    final Reg totals = layout.zeros() ? simd.vector() : term;
  }

  ScaledRowsLoop(Simd simd, Scaled layout, int vectors) {
    super(simd, vectors);
    this.layout = layout;
    dtype = layout.storage();
    groupWords = (int) dtype.byteSize(layout.group()) / Integer.BYTES;
    sides = new RowSides(simd, list, layout);
    multiplier = dtype.bits() == 4 ? Multiplier.ofSmallBytes(simd) : Multiplier.ofBytes(simd);
    codes = simd.vectors(Byte.SIZE / dtype.bits(), multiplier.parts());
    term = simd.vector();
    factors = simd.vectors(layout.zeros() ? 2 : 1);
    groups = sides.groupsOf(groupWords);
    lowNibbles = simd.constant(0x0F0F0F0F);
    table =
        dtype == DType.F4E2M1 ? simd.inRegister(simd.repeated(BlockDecoder.unsignedF4())) : null;
    stretches = new Stretch[vectors];
    Arrays.setAll(stretches, _ -> new Stretch());
    sums = simd.vectors(vectors, batch(vectors));
  }

  /** The most vectors whose sums fit in the registers. */
  static int maxVectors(Target target, Scaled layout) {
    return !target.isWide() ? 1 : layout.zeros() ? 2 : 3;
  }

  void write() {
    write(sums, /* streams= */ false);
  }

  @Override
  void start() {
    sides.start();
  }

  @Override
  void step(Reg[] rows, boolean inTail) {
    sides.measure(offset);
    simd.op(Op.LOAD, codes[0][0], simd.inMemory(0x01010101));
    multiplier.prepareUnsigned(codes[0]);
    for (int v = 0; v < vectors; v++) {
      readX(stretches[v], v);
    }
    sides.firstRow(offset);
    for (int r = 0; r < rows.length; r++) {
      decode(rows[r], inTail);
      for (int f = 0; f < factors.length; f++) {
        spread(factors[f], f == 0 ? sides.scale(0) : sides.zero(0));
        if (inTail) {
          tail.trim(factors[f]);
        }
      }
      for (int v = 0; v < vectors; v++) {
        multiply(stretches[v], sums[v][r]);
      }
      sides.nextRow();
    }
  }

  /** Loads a vector, and works out what zero points take from each word. The codes hold ones. */
  private void readX(Stretch stretch, int v) {
    simd.zero(stretch.totals);
    for (int half = 0; half < codes.length; half++) {
      simd.op(Op.LOAD, stretch.bytes[half][0], x(v, half, 1));
      multiplier.prepareSigned(stretch.bytes[half]);
      multiplier.accumulate(stretch.totals, codes[0], stretch.bytes[half]);
    }
    int first = v * RowProducts.PITCH;
    spread(stretch.scales, x.at(RAX, 1).plus((first + RowLayout.X_SCALES) * Float.BYTES));
    simd.op(Op.VCVTDQ2PS, stretch.totals, stretch.totals);
    simd.op(Op.VMULPS, stretch.totals, stretch.totals, stretch.scales);
    Operand zero = simd.word(x.at((first + Scaled.X_ZERO) * Float.BYTES), stretch.base);
    simd.op(Op.VMULPS, stretch.base, stretch.totals, zero);
  }

  /** Loads the codes of a row, raised to be unsigned. */
  private void decode(Reg row, boolean inTail) {
    Reg stored = codes[codes.length - 1][0];
    load(stored, row, inTail);
    if (dtype.isInteger() && dtype.isSigned()) {
      simd.op(Op.VPXOR, stored, stored, simd.inMemory(dtype.bits() == 4 ? 0x88888888 : 0x80808080));
    }
    for (int half = 0; half < codes.length; half++) {
      if (dtype.bits() == 4) {
        simd.nibbles(codes[half][0], stored, half, lowNibbles);
      }
      if (table != null) {
        simd.op(Op.VPSHUFB, codes[half][0], table, codes[half][0]);
      }
      multiplier.prepareUnsigned(codes[half]);
    }
  }

  private void multiply(Stretch stretch, Reg sum) {
    simd.zero(term);
    for (int half = 0; half < codes.length; half++) {
      multiplier.accumulate(term, codes[half], stretch.bytes[half]);
    }
    simd.op(Op.VCVTDQ2PS, term, term);
    simd.op(Op.VFMSUB213PS, term, stretch.scales, stretch.base);
    if (layout.zeros()) {
      simd.op(Op.VFNMADD231PS, term, stretch.totals, factors[1]);
    }
    simd.op(Op.VFMADD231PS, sum, term, factors[0]);
  }

  private void spread(Reg to, Mem floats) {
    sides.spread(to, groups, floats, simd.target.vectorWords() / groupWords);
  }

  @Override
  void finish() {
    storeEach(Op.VADDPS, sums);
    sides.nextBatch(sums[0].length);
  }
}
