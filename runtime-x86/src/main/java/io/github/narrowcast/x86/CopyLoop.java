package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.tile.PanelLoops;
import io.github.narrowcast.tile.PanelLoops.Source;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * Writes {@link PanelLoops#copy}. The last register of a row overlaps the one before.
 *
 * <p>The first pointer is the words and the third the rows. The numbers are the offset and the
 * stride of the rows in bytes, the rows, and the words in each.
 */
final class CopyLoop {
  private CopyLoop() {}

  static void write(Simd simd, Source source) {
    Assembler asm = simd.asm;
    Reg from = asm.number(0);
    Reg rows = asm.number(2);
    Reg words = asm.number(3);
    Reg to = asm.number(4);
    Reg last = asm.number(5);
    WordReader reader = new WordReader(simd, source);
    asm.add(from, asm.pointer(2));
    asm.move(to, asm.pointer(0));
    asm.address(last, words.at(-simd.target.vectorWords()));
    Runnable step =
        () -> {
          reader.read(simd.scratch, from.at(RAX, source.unit() * source.terms()));
          simd.op(Op.STORE, to.at(RAX, Float.BYTES), simd.scratch);
        };
    int row = asm.loop();
    asm.move(RAX, 0);
    int along = asm.loop();
    step.run();
    asm.add(RAX, simd.target.vectorWords());
    asm.repeatIf(along, RAX, Condition.BELOW, last);
    asm.move(RAX, last);
    step.run();
    asm.add(from, asm.number(1));
    asm.address(to, to.at(words, Float.BYTES));
    asm.add(rows, -1);
    asm.repeatIf(row, rows, Condition.NOT_BELOW, 1);
  }
}
