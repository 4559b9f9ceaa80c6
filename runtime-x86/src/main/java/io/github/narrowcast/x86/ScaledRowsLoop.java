package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Scaled;
import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import org.jspecify.annotations.Nullable;

/**
 * Writes the row products of a {@link Scaled}. The codes in a word all belong to one group, so each
 * word's integer sum is scaled as it stands, and no sums are folded.
 */
final class ScaledRowsLoop extends RowsLoop {
  // After its bytes, the notes of a vector have three floats for each word: its scale, what the
  // zero point that all groups share takes from it, and its scaled sum.
  private static final int SCALES = 0;
  private static final int BASES = 1;
  private static final int TOTALS = 2;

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

  private final Operand shortOnes;

  /** The planes of a vector's notes that hold its bytes; {@link #SCALES} and the rest follow. */
  private final int bytePlanes;

  /** By vector and plane, if registers are plentiful: a step's worth of the notes. */
  private final Reg[][] held;

  /** By vector and row. */
  private final Reg[][] sums;

  ScaledRowsLoop(Simd simd, Scaled layout, int vectors) {
    super(simd, vectors);
    this.layout = layout;
    dtype = layout.storage();
    groupWords = (int) dtype.byteSize(layout.xGroup()) / Integer.BYTES;
    sides = new RowSides(simd, list, layout);
    multiplier = dtype.bits() == 4 ? Multiplier.ofFewSmallBytes(simd) : Multiplier.ofBytes(simd);
    codes = simd.vectors(Byte.SIZE / dtype.bits(), multiplier.parts());
    term = simd.vector();
    factors = simd.vectors(layout.zeros() ? 2 : 1);
    groups = sides.groupsOf(groupWords);
    lowNibbles = simd.constant(0x0F0F0F0F);
    table =
        dtype == DType.F4E2M1 ? simd.inRegister(simd.repeated(BlockDecoder.unsignedF4())) : null;
    bytePlanes = codes.length * multiplier.parts();
    boolean plentiful = simd.target.isWide() || (vectors == 1 && !layout.zeros());
    held = simd.vectors(vectors, plentiful ? bytePlanes + (layout.zeros() ? 3 : 2) : 0);
    sums = simd.vectors(vectors, batch(vectors));
    int[] ones = simd.filled(0x00010001);
    shortOnes =
        multiplier.sumsShorts() && simd.spare() > 0 ? simd.inRegister(ones) : asm.table(ones);
  }

  /** The most vectors whose sums fit in the registers. */
  static int maxVectors(Target target, Scaled layout) {
    return !target.isWide() ? Scaled.MAX_VECTORS : layout.zeros() ? 2 : 3;
  }

  void write() {
    write(sums, /* streams= */ false);
  }

  /** Writes the notes, which then take the place of x. */
  @Override
  void start() {
    Reg notes = asm.number(1);
    list.alignedSides(notes);
    asm.add(notes, 2 * RowLayout.ZEROS * Float.BYTES);
    asm.move(offset, 0);
    int loop = asm.loop();
    asm.move(RAX, offset);
    asm.shiftRight(RAX, Integer.numberOfTrailingZeros(groupWords));
    for (int v = 0; v < vectors; v++) {
      writeNotes(notes, v);
    }
    asm.add(offset, simd.target.vectorBytes());
    asm.repeatIf(loop, offset, Condition.BELOW, list.bytes);
    asm.move(x, notes);
    sides.start();
  }

  private void writeNotes(Reg notes, int v) {
    Reg[] ones = multiplier.parts() == 1 ? new Reg[] {factors[0]} : sums[0];
    simd.op(Op.LOAD, ones[0], simd.inMemory(0x01010101));
    multiplier.prepareUnsigned(ones);
    simd.zero(term);
    for (int half = 0; half < codes.length; half++) {
      Reg[] bytes = codes[half];
      simd.op(Op.LOAD, bytes[0], x(v, half, 1));
      multiplier.prepareSigned(bytes);
      multiplier.accumulate(term, ones, bytes);
      for (int part = 0; part < bytes.length; part++) {
        simd.op(Op.STORE, note(notes, v, half * bytes.length + part), bytes[part]);
      }
    }
    int first = v * RowProducts.PITCH;
    Reg scales = factors[0];
    spread(scales, x.at(RAX, 1).plus((first + RowLayout.X_SCALES) * Float.BYTES));
    simd.op(Op.STORE, note(notes, v, bytePlanes + SCALES), scales);
    toFloats(term);
    simd.op(Op.VMULPS, term, term, scales);
    if (layout.zeros()) {
      simd.op(Op.STORE, note(notes, v, bytePlanes + TOTALS), term);
    }
    simd.op(Op.VMULPS, term, term, simd.word(x.at((first + Scaled.X_ZERO) * Float.BYTES), scales));
    simd.op(Op.STORE, note(notes, v, bytePlanes + BASES), term);
  }

  private Mem note(Reg notes, int vector, int plane) {
    int words = (vector * Scaled.NOTE_PLANES + plane) * Scaled.NOTE_WORDS;
    return notes.at(offset, 1).plus(words * Float.BYTES);
  }

  private Operand note(int vector, int plane) {
    return held[vector].length > 0 ? held[vector][plane] : note(x, vector, plane);
  }

  @Override
  void step(Reg[] rows, boolean inTail) {
    for (int v = 0; v < vectors; v++) {
      for (int plane = 0; plane < held[v].length; plane++) {
        simd.op(Op.LOAD, held[v][plane], note(x, v, plane));
      }
    }
    sides.firstRow(offset);
    for (int r = 0; r < rows.length; r++) {
      decode(rows[r], inTail);
      for (int f = 0; f < factors.length; f++) {
        Mem side = f == 0 ? sides.scale(0) : sides.zero(0);
        if (layout.group() == Scaled.LONG) {
          simd.op(Op.BROADCAST_32, factors[f], side);
        } else {
          spread(factors[f], side);
        }
        if (inTail) {
          tail.trim(factors[f]);
        }
      }
      for (int v = 0; v < vectors; v++) {
        multiply(v, sums[v][r]);
      }
      sides.nextRow();
    }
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

  private void multiply(int v, Reg sum) {
    if (multiplier.parts() == 2) {
      simd.zero(term);
      multiplier.accumulate(term, codes[0], new Operand[] {note(v, 0), note(v, 1)});
    } else {
      multiplier.start(term, codes[0][0], note(v, 0));
    }
    if (codes.length == 2) {
      multiplier.accumulate(term, codes[1][0], note(v, 1));
    }
    toFloats(term);
    Reg scales = simd.asRegister(note(v, bytePlanes + SCALES), simd.scratch);
    simd.op(Op.VFMSUB213PS, term, scales, note(v, bytePlanes + BASES));
    if (layout.zeros()) {
      simd.op(Op.VFNMADD231PS, term, factors[1], note(v, bytePlanes + TOTALS));
    }
    simd.op(Op.VFMADD231PS, sum, term, factors[0]);
  }

  private void toFloats(Reg sum) {
    if (multiplier.sumsShorts()) {
      simd.op(Op.VPMADDWD, sum, sum, shortOnes);
    }
    simd.op(Op.VCVTDQ2PS, sum, sum);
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
