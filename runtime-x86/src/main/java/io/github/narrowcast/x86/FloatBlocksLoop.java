package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.PITCH;
import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.tile.BlockLayout.Field;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes the row products of a {@link RowLayout.FloatBlocks}. Weights become their f32 values a
 * register or two at a time. Where a register holds all sixteen values of a 4-bit code, those are
 * scaled once for a group and then looked up.
 */
final class FloatBlocksLoop extends BatchLoop {
  private final BlockLayout layout;
  private final BlockNotes notes;
  private final Reg factorTable;
  private final Mem firstVector;
  private final Reg factor;
  private final FloatTerms adder;
  private final @Nullable RowKeeper keeper;

  /** The value of each code, if they are looked up. */
  private final @Nullable Reg codeValues;

  /** By row, for those that are decoded together. */
  private final Reg[][] values;

  /** By vector and row. */
  private final Reg[][] sums;

  FloatBlocksLoop(Simd simd, RowLayout.FloatBlocks blocks, int vectors, boolean keeps) {
    super(simd, vectors);
    layout = BlockLayout.of(blocks.storage());
    int results = vectors + FloatTerms.squares(blocks.metric());
    keeper = keeps ? new RowKeeper(simd, list.end().plus(Long.BYTES)) : null;
    // Two vectors need four rows to hide the wait for a sum, even if those take turns at decoding.
    int batch = simd.target.isWide() || (results <= 2 && !keeps) ? 4 : 2;
    notes = new BlockNotes(simd, layout, asm.number(1), batch);
    factorTable = asm.number(3);
    firstVector = list.end();
    factor = simd.vector();
    adder = new FloatTerms(simd, blocks.metric(), factor);
    codeValues = layout.format().codeBits() == 4 && !notes.hasCodes ? simd.vector() : null;
    values = simd.vectors(notes.rows, results <= ROOMY ? 2 : 1);
    sums = simd.vectors(results, batch);
  }

  /** Looking weights up always takes two registers. */
  static int maxVectors(Target target, RowLayout.FloatBlocks blocks) {
    return (target.isWide() ? ROOMY : ROOMY + 1) - FloatTerms.squares(blocks.metric());
  }

  void write() {
    write(sums, /* streams= */ false);
  }

  @Override
  void start() {
    asm.store(firstVector, x);
    if (!notes.hasFactors) {
      FactorTables.locate(asm, layout, factorTable);
    }
  }

  @Override
  void prepare(Reg[] rows) {
    notes.write(list, rows, offset);

    asm.move(x, firstVector);
    if (codeValues != null) {
      int[] codes = BlockDecoder.unsignedF4();
      Arrays.setAll(
          codes,
          i ->
              Float.floatToRawIntBits(
                  (float) ((layout.f4() ? codes[i] : i) - layout.unsignedZero())));
      simd.op(Op.LOAD, codeValues, asm.table(codes));
    }
  }

  @Override
  void sweep(Reg[] rows, Reg[] ahead) {
    list.rounds(
        offset,
        layout,
        blocks -> {
          int count = blocks * layout.format().blockLength();
          list.fetch(ahead, offset, blocks * layout.format().blockBytes());
          int step = values[0].length * simd.target.vectorWords();
          for (int element = 0; element < count; element += step) {
            for (int row = 0; row < rows.length; row += values.length) {
              multiply(rows, row, element);
            }
          }
          asm.add(x, count * Float.BYTES);
          notes.advance(blocks);
        });
  }

  /** Adds some registers of weights, for the rows from {@code row} on that are decoded together. */
  private void multiply(Reg[] rows, int row, int element) {
    for (int r = row; r < row + values.length; r++) {
      if (codeValues != null) {
        scale(new Reg[] {factor}, new Reg[] {codeValues}, rows, r, element);
        lookUp(values[r - row], rows[r], element);
      } else {
        convert(values[r - row], rows, r, element);
      }
    }
    for (int half = 0; half < values[0].length; half++) {
      int first = element + half * simd.target.vectorWords();
      if (keeper != null) {
        keeper.store(keeper.placeOf(x).plus(first * Float.BYTES), values, half);
      }
      adder.add(sums, row, values, half, v -> x.at((v * PITCH + first) * Float.BYTES));
    }
  }

  /** Picks two registers of weights from the table in the factor. */
  private void lookUp(Reg[] pair, Reg row, int element) {
    if (field(element).offset() == field(element + RowWindows.BYTES).offset()) {
      simd.lookUpNibbles(pair, stored(row, element), factor);
      return;
    }
    for (int half = 0; half < 2; half++) {
      int first = element + half * RowWindows.BYTES;
      simd.op(Op.VPMOVZXBD, pair[half], stored(row, first));
      if (field(first).shift() > 0) {
        simd.shift(Op.VPSRLD, pair[half], pair[half], field(first).shift());
      }
      simd.op(Op.VPERMPS, pair[half], pair[half], factor);
    }
  }

  private void convert(Reg[] pair, Reg[] rows, int r, int element) {
    for (int half = 0; half < pair.length; half++) {
      int first = element + half * simd.target.vectorWords();
      Mem codes = notes.hasCodes ? notes.codes(r, first) : stored(rows[r], first);
      simd.loadFloats(pair[half], codes, DType.I8);
    }
    int together = Math.min(pair.length, layout.group() / simd.target.vectorWords());
    for (int half = 0; half < pair.length; half += together) {
      Reg[] group = Arrays.copyOfRange(pair, half, half + together);
      scale(group, group, rows, r, element + half * simd.target.vectorWords());
    }
  }

  private Field field(int element) {
    return layout.fields(element).getFirst();
  }

  private Mem stored(Reg row, int element) {
    return row.at(offset, 1).plus(field(element).offset());
  }

  /** Turns codes into the weights of the group that has an element. It may overwrite the factor. */
  private void scale(Reg[] to, Reg[] codes, Reg[] rows, int r, int element) {
    if (!layout.hasMinimums()) {
      Operand scale = simd.word(side(rows, r, element, false), factor);
      for (int i = 0; i < to.length; i++) {
        simd.op(Op.VMULPS, to[i], codes[i], scale);
      }
      return;
    }
    // A code times its scale is exact, so fusing the two steps changes no weight.
    simd.op(Op.BROADCAST_32, factor, side(rows, r, element, false));
    Operand minimum = simd.word(side(rows, r, element, true), simd.scratch);
    for (int i = 0; i < to.length; i++) {
      Reg other = to[i].equals(codes[i]) ? factor : codes[i];
      simd.op(notes.hasFactors ? Op.VFMSUB213PS : Op.VFMADD213PS, to[i], other, minimum);
    }
  }

  /** Returns the scale or the minimum of an element, which lasts until the next call. */
  private Mem side(Reg[] rows, int r, int element, boolean minimum) {
    if (notes.hasFactors) {
      return notes.factor(r, element / layout.group(), minimum);
    }
    int block = element / layout.group() * layout.format().blockBytes();
    Mem code =
        rows[r].at(offset, 1).plus(block + (minimum ? layout.minimumFactor() : layout.factor()));
    if (layout.f4()) {
      asm.loadByte(RAX, code);
    } else {
      asm.loadShort(RAX, code);
    }
    return factorTable.at(RAX, Float.BYTES);
  }

  @Override
  void finish() {
    storeEach(Op.VADDPS, sums);
    if (keeper != null) {
      keeper.nextBatch(values.length);
    }
  }
}
