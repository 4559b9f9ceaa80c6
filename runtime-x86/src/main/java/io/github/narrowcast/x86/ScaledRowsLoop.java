package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Scaled;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import org.jspecify.annotations.Nullable;

/**
 * Writes the row products of a {@link Scaled}, for one vector. The codes in a word all belong to
 * one group, so each word's integer sum is scaled as it stands, and no sums are folded.
 */
final class ScaledRowsLoop extends RowsLoop {
  private final Scaled layout;
  private final DType dtype;

  private final int groupWords;
  private final RowSides sides;
  private final Multiplier multiplier;
  private final Reg[][] factors;
  private final Reg[] codes;
  private final Reg stored;
  private final Reg term;
  private final Reg xScales;
  private final Reg xSums;

  /** What the zero point that all groups share takes from each word. */
  private final Reg base;

  /** The group of each word. */
  private final Reg groups;

  private final Operand signBits;
  private final Operand lowNibbles;

  /** Turns F4E2M1 codes into unsigned values. */
  private final @Nullable Reg table;

  private final Reg[] sums;

  ScaledRowsLoop(Simd simd, Scaled layout) {
    super(simd, 1);
    this.layout = layout;
    dtype = layout.storage();
    groupWords = (int) dtype.byteSize(layout.group()) / Integer.BYTES;
    sides = new RowSides(simd, list, layout);
    multiplier = dtype.bits() == 4 ? Multiplier.ofSmallBytes(simd) : Multiplier.ofBytes(simd);
    factors = simd.vectors(Byte.SIZE / dtype.bits(), multiplier.parts());
    codes = simd.vectors(multiplier.parts());
    stored = dtype.bits() == 4 ? simd.vector() : codes[0];
    term = simd.vector();
    xScales = simd.vector();
    xSums = simd.vector();
    base = simd.vector();
    groups = sides.groupsOf(groupWords);
    signBits = simd.constant(dtype.bits() == 4 ? 0x88888888 : 0x80808080);
    lowNibbles = simd.constant(0x0F0F0F0F);
    table =
        dtype == DType.F4E2M1 ? simd.inRegister(simd.repeated(BlockDecoder.unsignedF4())) : null;
    sums = simd.vectors(batch(1));
  }

  void write() {
    write(new Reg[][] {sums}, /* streams= */ false);
  }

  @Override
  void start() {
    sides.start();
  }

  @Override
  void step(Reg[] rows, boolean inTail) {
    sides.measure(offset);
    readX();
    sides.firstRow(offset);
    for (int r = 0; r < rows.length; r++) {
      multiply(rows[r], inTail);
      simd.op(Op.VCVTDQ2PS, term, term);
      simd.op(Op.VFMSUB213PS, term, xScales, base);
      if (layout.zeros()) {
        side(sides.zero(0), inTail);
        simd.op(Op.VFNMADD231PS, term, xSums, simd.scratch);
      }
      side(sides.scale(0), inTail);
      simd.op(Op.VFMADD231PS, sums[r], term, simd.scratch);
      sides.nextRow();
    }
  }

  /** Loads the codes and scales of x, and works out what zero points take from each word. */
  private void readX() {
    simd.op(Op.LOAD, codes[0], simd.inMemory(0x01010101));
    multiplier.prepareUnsigned(codes);
    simd.zero(xSums);
    for (int half = 0; half < factors.length; half++) {
      simd.op(Op.LOAD, factors[half][0], x(0, half, 1));
      multiplier.prepareSigned(factors[half]);
      multiplier.accumulate(xSums, codes, factors[half]);
    }
    spread(xScales, x.at(RAX, 1).plus(RowLayout.X_SCALES * Float.BYTES));
    simd.op(Op.VCVTDQ2PS, xSums, xSums);
    simd.op(Op.VMULPS, xSums, xSums, xScales);
    simd.op(Op.BROADCAST_32, base, x.at(Scaled.X_ZERO * Float.BYTES));
    simd.op(Op.VMULPS, base, base, xSums);
  }

  /** Leaves in the term each word's sum of x times the codes, which are raised to be unsigned. */
  private void multiply(Reg row, boolean inTail) {
    simd.zero(term);
    load(stored, row, inTail);
    if (dtype.isInteger() && dtype.isSigned()) {
      simd.op(Op.VPXOR, stored, stored, signBits);
    }
    for (int half = 0; half < factors.length; half++) {
      if (dtype.bits() == 4) {
        simd.nibbles(codes[0], stored, half, lowNibbles);
      }
      if (table != null) {
        simd.op(Op.VPSHUFB, codes[0], table, codes[0]);
      }
      multiplier.prepareUnsigned(codes);
      multiplier.accumulate(term, codes, factors[half]);
    }
  }

  /** Spreads a row's scales or zero points over their words, in the scratch register. */
  private void side(Mem floats, boolean inTail) {
    spread(simd.scratch, floats);
    if (inTail) {
      tail.trim(simd.scratch);
    }
  }

  private void spread(Reg to, Mem floats) {
    sides.spread(to, groups, floats, simd.target.vectorWords() / groupWords);
  }

  @Override
  void finish() {
    simd.addUp(Op.VADDPS, sums);
    store(0, sums);
    sides.nextBatch(sums.length);
  }
}
