package io.github.narrowcast.x86;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.PanelLoops;
import io.github.narrowcast.tile.PanelLoops.Source;
import io.github.narrowcast.x86.Operand.Imm8;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes {@link PanelLoops#spread}. The panels take the place of x, and the bytes between them that
 * of the pitch.
 */
final class SpreadLoop extends SweepLoop {
  private static final int ROWS = 8;

  private final Source source;

  /** The vectors across a panel. */
  private final int parts;

  /** Where the sweep's words go in the current panel. */
  private final Reg panel;

  SpreadLoop(Simd simd, Source source) {
    super(simd);
    this.source = source;
    parts = TileLoop.vectors(simd.target);
    panel = left;
  }

  /** The columns that are taken at a time: a panel's, or a register of bytes. */
  static int step(Target target, Source source) {
    return source.unit() == 1 ? target.vectorBytes() : TileLoop.columns(target);
  }

  void write() {
    int rowBytes = parts * simd.target.vectorBytes();
    write(
        ROWS,
        step(simd.target, source),
        Byte.SIZE * source.unit(),
        rowBytes / source.terms(),
        body());
  }

  @Override
  void startSweep() {
    asm.move(panel, x);
  }

  private Runnable body() {
    if (source.unit() > 1) {
      Reg[][] rows = simd.vectors(source.terms(), parts);
      return () -> widen(rows);
    }
    Interleaver interleaver = new Interleaver(this, source == Source.FLIPPED_BYTES);
    Reg[] words = simd.vectors(Interleaver.FOUR);
    Reg spare = simd.vector();
    return () -> interleave(interleaver, words, spare);
  }

  private Mem place(int word, int part) {
    return panel.at((word * parts + part) * simd.target.vectorBytes());
  }

  /** Takes a panel's worth of each row as floats. A pair is the upper halves of two. */
  private void widen(Reg[][] rows) {
    DType dtype = WordReader.floats(source);
    for (int word = 0; word < ROWS / rows.length; word++) {
      for (Reg[] row : rows) {
        nextFloats(row, dtype);
      }
      for (int part = 0; part < parts; part++) {
        Reg value = rows[0][part];
        if (source == Source.PAIRS) {
          simd.shift(Op.VPSRLD, value, value, Short.SIZE);
          simd.op(Op.VPOR, value, value, rows[1][part]);
        }
        simd.op(Op.STORE, place(word, part), value);
      }
    }
    asm.add(panel, pitch);
  }

  /** Takes a register of each row, which at 256 bits has a panel in each half. */
  private void interleave(Interleaver interleaver, Reg[] words, Reg spare) {
    boolean wide = simd.target.isWide();
    for (int word = 0; word < ROWS / words.length; word++) {
      interleaver.next(words, spare);
      for (int part = 0; part < parts; part++) {
        if (wide) {
          simd.op(Op.STORE, place(word, part), words[part]);
        } else {
          storeHalves(place(word, part), words[2 * part], words[2 * part + 1], spare);
        }
      }
    }
    asm.address(panel, panel.at(pitch, wide ? 1 : 2));
  }

  private void storeHalves(Mem place, Reg first, Reg second, Reg spare) {
    simd.op(Op.SHUFFLE_128, spare, first, second, new Imm8(0x20));
    simd.op(Op.STORE, place, spare);
    simd.op(Op.SHUFFLE_128, spare, first, second, new Imm8(0x31));
    simd.op(Op.STORE, place.plus(pitch, 1), spare);
  }
}
