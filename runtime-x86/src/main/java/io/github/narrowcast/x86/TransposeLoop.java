package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.tile.PanelLoops.Source;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;

/**
 * Writes the routine that transposes rows, a square of words at a time. A square that would pass
 * the end of the rows is moved back, over words that are done; of rows shorter than a square, only
 * their own words are stored.
 *
 * <p>The first pointer is the panel and the third the rows. The numbers are the offset and the
 * stride of the rows and those of the panel, all in bytes, the whole words in a row, and the rows.
 */
final class TransposeLoop {
  private final Simd simd;
  private final Assembler asm;
  private final WordReader reader;

  /** The stored bytes of a word, and those of a row after its whole words. */
  private final int wordBytes;

  private final int rest;

  private final Reg from;
  private final Reg stride;
  private final Reg to;
  private final Reg pitch;
  private final Reg[] square;
  private Reg spare;

  /** The loop is for rows with so many elements after their whole words. */
  TransposeLoop(Simd simd, Source source, int elements) {
    this.simd = simd;
    this.asm = simd.asm;
    wordBytes = source.unit() * source.terms();
    rest = source.unit() * elements;
    from = asm.number(0);
    stride = asm.number(1);
    to = asm.number(2);
    pitch = asm.number(3);
    square = simd.vectors(simd.target.vectorWords());
    reader = new WordReader(simd, source);
    spare = simd.scratch;
  }

  void write() {
    Reg words = asm.number(4);
    Reg rows = asm.number(5);
    Reg left = asm.register();
    Reg firstRow = asm.register();
    Reg top = asm.register();
    Reg across = asm.register();
    asm.move(firstRow, asm.pointer(2));
    asm.add(firstRow, from);
    asm.add(to, asm.pointer(0));
    int panel = asm.loop();
    asm.move(top, to);
    asm.move(across, 0);
    int group = asm.loop();
    asm.move(from, firstRow);
    asm.address(to, top.at(across, 1));
    asm.move(left, words);
    int isShort = asm.skipIf(left, Condition.BELOW, square.length);
    longRows(left);
    int done = asm.skip();
    asm.land(isShort);
    shortRows(left);
    asm.land(done);
    for (int r = 0; r < square.length; r += Long.BYTES) {
      asm.address(firstRow, firstRow.at(stride, Long.BYTES));
    }
    asm.add(rows, -square.length);
    int finished = asm.skipIf(rows, Condition.EQUAL, 0);
    asm.subtract(to, across);
    asm.add(across, simd.target.vectorBytes());
    asm.repeatIf(group, across, Condition.BELOW, pitch);
    asm.repeat(panel);
    asm.land(finished);
  }

  private void shortRows(Reg left) {
    readSquare(0);
    int[] exits = new int[square.length - 1];
    for (int i = 0; i < exits.length; i++) {
      store(square[i]);
      exits[i] = asm.skipIf(left, Condition.EQUAL, i + 1);
    }
    Arrays.stream(exits).forEach(asm::land);
  }

  private void longRows(Reg left) {
    int loop = asm.loop();
    readSquare(0);
    for (Reg column : square) {
      store(column);
    }
    asm.add(from, square.length * wordBytes);
    asm.add(left, -square.length);
    asm.repeatIf(loop, left, Condition.NOT_BELOW, square.length);
    int done = asm.skipIf(left, Condition.EQUAL, 0);
    int back = asm.loop();
    asm.add(from, -wordBytes);
    asm.subtract(to, pitch);
    asm.add(left, 1);
    asm.repeatIf(back, left, Condition.BELOW, square.length);
    asm.repeat(loop);
    asm.land(done);
    if (rest > 0) {
      readSquare(rest - simd.target.vectorBytes());
      Reg last = square[square.length - 1];
      simd.shift(Op.VPSRLD, last, last, Integer.SIZE - rest * Byte.SIZE);
      store(last);
    }
  }

  private void store(Reg column) {
    simd.op(Op.STORE, to.at(0), column);
    asm.add(to, pitch);
  }

  /** Leaves a column in each register. */
  private void readSquare(int offset) {
    asm.address(RAX, from.at(offset));
    for (Reg row : square) {
      reader.read(row, RAX.at(0));
      asm.add(RAX, stride);
    }
    spare = simd.transpose(square, spare);
  }
}
