package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.PITCH;
import static io.github.narrowcast.x86.BlockDecoder.GROUPS;

import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Blocks;
import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * Writes the row products of a {@link Blocks}. Each 128 bits of a register belong to another row,
 * so all of them want the same field at the same time. A row's four words get the integer sums of
 * four groups, which are scaled together. For few vectors the sums of each are folded into that
 * shape. For more it is cheaper to transpose the codes, once for all of them.
 */
final class QuantizedBlocksLoop {
  private static final int LEAST_WINDOWS = 2;

  private final Simd simd;
  private final Assembler asm;
  private final BlockLayout layout;
  private final BlockDecoder decoder;
  private final RowList list;
  private final int batch;

  /** The current element in the copy of x, where each 16 bytes are repeated for every row. */
  private final Reg xAt;

  /** The first vector, plus a word for each group that is done. */
  private final Reg notesAt;

  /** For a part of x; the decoder overwrites it. */
  private final Reg x;

  private final Reg codes;

  /** By vector: the sums, four words to a row. */
  private final Operand[] totals;

  private final Multiplier multiplier;

  /** Whether x takes the signs of 8-bit codes, since {@code vpmaddubsw} would saturate on them. */
  private final boolean movesSigns;

  private final Operand shortOnes;

  /**
   * Whether the two halves of a group are nibbles of the same bytes, which are transposed whole.
   */
  private final boolean sharesBytes;

  private final boolean transposes;

  /**
   * By vector: the sums of two groups, and those that wait while two more are made. To transpose,
   * the second are by group and hold its codes.
   */
  private final Reg[] first;

  private final Reg[] second;
  private final Operand[] waiting;

  QuantizedBlocksLoop(Simd simd, BlockLayout layout, int vectors) {
    this.simd = simd;
    this.asm = simd.asm;
    this.layout = layout;
    batch = simd.target.vectorBytes() / RowWindows.BYTES;
    list = new RowList(simd);
    xAt = asm.number(0);
    notesAt = asm.number(1);
    x = simd.vector();
    codes = simd.vector();
    decoder = new BlockDecoder(simd, layout, x);

    boolean bytes = layout.format().codeBits() == Byte.SIZE;
    movesSigns = bytes && !simd.target.hasVnni();
    // A short sums at most four products: 4 * 63 * 127 = 32004.
    multiplier = bytes ? Multiplier.ofSmallBytes(simd) : Multiplier.ofFewSmallBytes(simd);
    shortOnes = simd.inRegister(simd.filled(0x00010001));
    sharesBytes =
        layout.fields(0).getFirst().offset() == layout.fields(RowWindows.BYTES).getFirst().offset();
    boolean sumsFit =
        simd.target.hasVnni() || Multiplier.fitsShort(layout.largest(), layout.group() / 2);
    transposes = sumsFit && vectors >= (sharesBytes || layout.group() == RowWindows.BYTES ? 2 : 4);
    first = simd.vectors(vectors);
    second = simd.vectors(transposes ? Math.max(GROUPS, vectors) : vectors);
    totals = kept(0);
    waiting = transposes ? first : kept(1);
  }

  /** The most vectors whose sums fit in the registers. */
  static int maxVectors(Target target) {
    return target.isWide() ? RowProducts.MAX_VECTORS : 4;
  }

  /** A place for each vector: in registers if those leave room for windows, or on the stack. */
  private Operand[] kept(int number) {
    int count = first.length;
    if (simd.spare() >= count + LEAST_WINDOWS + 1) {
      return simd.vectors(count);
    }
    Operand[] places = new Operand[count];
    Arrays.setAll(places, v -> list.end().plus(Long.BYTES + (number * count + v) * Simd.LINE));
    return places;
  }

  void write() {
    // Any registers beyond these hold tables, of which the mask for nibbles is needed most.
    int wanted = simd.target.isWide() ? 8 : 4;
    Reg[] windows = simd.vectors(Math.clamp(simd.spare() - 1, LEAST_WINDOWS, wanted));
    simd.withTables(() -> {
      decoder.keepNibbleMask();
      batches(windows);
    });
  }

  private void batches(Reg[] windows) {
    Mem firstVector = list.end();
    Reg row = asm.number(2);
    Reg offset = asm.number(4);
    Reg results = asm.number(5);
    asm.add(xAt, asm.pointer(0));
    asm.store(firstVector, xAt);
    list.list(batch);
    copyX(offset);
    asm.move(results, asm.pointer(2));
    asm.move(row, 0);
    int batches = asm.loop();
    Reg[] current = list.current(row, batch);
    Reg[] ahead = list.ahead(row, batch);
    list.alignedSides(xAt);
    asm.move(notesAt, firstVector);
    simd.zero(x);
    for (Operand total : totals) {
      simd.move(total, x);
    }
    list.rounds(
        offset,
        layout,
        blocks -> {
          int bytes = blocks * layout.format().blockBytes();
          list.fetch(ahead, offset, bytes);
          round(new RowWindows(simd, windows, current, offset, bytes), blocks);
        });
    store(results.at(row, Float.BYTES));
    list.repeat(batches, row, batch);
  }

  /** Copies x to the sides, since a broadcast of 16 bytes would take a shuffle each time. */
  private void copyX(Reg offset) {
    Reg to = asm.number(1);
    list.alignedSides(to);
    list.rounds(
        offset,
        layout,
        blocks -> {
          int length = blocks * layout.format().blockLength();
          for (int v = 0; v < totals.length; v++) {
            Mem vector = xAt.at(v * PITCH * Float.BYTES);
            for (int element = 0; element < length; element += RowWindows.BYTES) {
              if (!transposes || length == layout.group()) {
                simd.op(Op.BROADCAST_128, x, vector.plus(element));
                simd.op(Op.STORE, copy(to, v, element), x);
              } else if (element / layout.group() % GROUPS == 0) {
                copyTransposed(vector, to, v, element);
              }
            }
          }
          asm.add(xAt, length);
          asm.add(to, length * totals.length * batch);
        });
  }

  private void copyTransposed(Mem vector, Reg to, int v, int element) {
    for (int g = 0; g < GROUPS; g++) {
      simd.op(Op.BROADCAST_128, second[g], vector.plus(element + g * layout.group()));
    }
    simd.transposeFours(second, x);
    for (int g = 0; g < GROUPS; g++) {
      simd.op(Op.STORE, copy(to, v, element + g * layout.group()), second[g]);
    }
  }

  private Mem copy(Reg start, int vector, int element) {
    return start.at((element * totals.length + vector * RowWindows.BYTES) * batch);
  }

  private void round(RowWindows windows, int blocks) {
    int groups = blocks * layout.scales().size();
    decoder.readFactors(windows, blocks);
    for (int group = 0; group < groups; group += GROUPS) {
      Op broadcast = groups == 1 ? Op.BROADCAST_32 : Op.BROADCAST_128;
      boolean corrects = layout.unsignedZero() != 0 && !movesSigns;
      boolean startsCorrected = corrects && transposes && groups > 1 && !multiplier.sumsShorts();
      for (int v = 0; startsCorrected && v < first.length; v++) {
        simd.op(broadcast, first[v], note(v, Blocks.X_CORRECTIONS, group));
      }
      if (transposes && groups > 1) {
        sumTransposed(windows, group, startsCorrected);
      } else {
        sum(windows, group, groups == 1);
      }
      for (int v = 0; corrects && !startsCorrected && v < first.length; v++) {
        simd.op(broadcast, x, note(v, Blocks.X_CORRECTIONS, group));
        simd.op(Op.VPADDD, first[v], first[v], x);
      }
      scale(windows, group, broadcast);
    }
    asm.add(xAt, groups * layout.group() * totals.length * batch);
    asm.add(notesAt, groups * Float.BYTES);
  }

  private void store(Mem results) {
    for (int v = 0; v < totals.length; v++) {
      Reg total = simd.asRegister(totals[v], codes);
      simd.addPairs(Op.VADDPS, total, total);
      simd.addPairs(Op.VADDPS, total, total);
      simd.permute(x, total, row -> row * GROUPS);
      Mem to = results.plus(BatchLoop.place(v) * Float.BYTES);
      simd.op(batch == 4 ? Op.STORE_128 : Op.STORE_64, to, simd.low(x));
    }
  }

  /** Leaves the integer sums of four groups, or four copies of one, in the first registers. */
  private void sum(RowWindows windows, int group, boolean alone) {
    int products = layout.group() / GROUPS;
    products(windows, group, first);
    if (alone) {
      fold(first, first, first, products);
      fold(first, first, first, 2 * products);
      return;
    }
    products(windows, group + 1, second);
    fold(waiting, first, second, products);
    products(windows, group + 2, first);
    products(windows, group + 3, second);
    fold(second, first, second, products);
    fold(first, waiting, second, 2 * products);
  }

  /** Likewise for four groups, whose codes are transposed. The sums may have started. */
  private void sumTransposed(RowWindows windows, int group, boolean started) {
    for (int i = 0; i < layout.group(); i += RowWindows.BYTES) {
      int element = group * layout.group() + i;
      if (i == 0 || !sharesBytes) {
        for (int g = 0; g < GROUPS; g++) {
          int at = element + g * layout.group();
          if (sharesBytes) {
            simd.move(second[g], windows.at(layout.fields(at).getFirst().offset()));
          } else {
            unsignedCodes(windows::at, at, second[g]);
          }
        }
        simd.transposeFours(second, x);
      }
      for (int g = 0; g < GROUPS; g++) {
        Reg words = second[g];
        if (sharesBytes) {
          unsignedCodes(_ -> words, element, codes);
        }
        for (int v = 0; v < first.length; v++) {
          multiply(
              first[v],
              sharesBytes ? codes : words,
              copy(xAt, v, element + g * layout.group()),
              started || i + g > 0);
        }
      }
    }
    widen(first);
  }

  /** Spreads the sum of a group over the four words of each row. */
  private void products(RowWindows windows, int group, Reg[] into) {
    for (int i = 0; i < layout.group(); i += RowWindows.BYTES) {
      int element = group * layout.group() + i;
      Reg stored = unsignedCodes(windows::at, element, codes);
      for (int v = 0; v < into.length; v++) {
        Operand factor = copy(xAt, v, element);
        if (movesSigns) {
          simd.op(Op.VPSIGNB, x, simd.asRegister(factor, x), stored);
          factor = x;
        }
        multiply(into[v], codes, factor, i > 0);
      }
    }
    widen(into);
  }

  /**
   * Leaves unsigned codes in a register, and returns the one that has them as they were decoded.
   */
  private Reg unsignedCodes(IntFunction<Reg> windows, int element, Reg to) {
    Reg stored = decoder.codes(windows, element, to);
    if (movesSigns) {
      simd.op(Op.VPABSB, to, stored);
    } else if (!stored.equals(to)) {
      simd.op(Op.VPXOR, to, stored, simd.each(0x80808080));
    }
    return stored;
  }

  private void multiply(Reg sum, Reg unsigned, Operand signed, boolean started) {
    if (started) {
      multiplier.accumulate(sum, unsigned, signed);
    } else {
      multiplier.start(sum, unsigned, signed);
    }
  }

  private void widen(Reg[] sums) {
    for (int v = 0; multiplier.sumsShorts() && v < sums.length; v++) {
      simd.op(Op.VPMADDWD, sums[v], sums[v], shortOnes);
    }
  }

  /** As {@link Simd#addPairs}, but cheaper if a word, a sum of so many products, fits a short. */
  private void fold(Operand[] to, Operand[] a, Reg[] b, int products) {
    for (int v = 0; v < to.length; v++) {
      Reg sum = to[v] instanceof Reg register ? register : x;
      if (Multiplier.fitsShort(layout.largest(), products)) {
        simd.op(Op.VPACKSSDW, sum, simd.asRegister(a[v], x), b[v]);
        simd.op(Op.VPMADDWD, sum, sum, shortOnes);
      } else {
        simd.addPairs(Op.VPADDD, sum, simd.asRegister(a[v], x), b[v]);
      }
      simd.move(to[v], sum);
    }
  }

  private void scale(RowWindows windows, int group, Op broadcast) {
    Reg scales = decoder.scales(windows, group, codes);
    for (int v = 0; v < totals.length; v++) {
      Reg sum = first[v];

      simd.op(Op.VCVTDQ2PS, sum, sum);
      simd.op(broadcast, x, note(v, RowLayout.X_SCALES, group));
      simd.op(Op.VMULPS, sum, sum, x);
      simd.op(Op.VFMADD231PS, simd.asRegister(totals[v], second[v]), sum, scales);
    }
    Reg minimums = layout.hasMinimums() ? decoder.minimums(windows, group, codes) : null;
    for (int v = 0; v < totals.length; v++) {
      Reg total = totals[v] instanceof Reg register ? register : second[v];
      if (minimums != null) {
        simd.op(broadcast, x, note(v, Blocks.X_SUMS, group));
        simd.op(decoder.subtractsMinimums() ? Op.VFNMADD231PS : Op.VFMADD231PS, total, x, minimums);
      }
      simd.move(totals[v], total);
    }
  }

  private Mem note(int vector, int plane, int group) {
    return notesAt.at((vector * PITCH + plane + group) * Float.BYTES);
  }
}
