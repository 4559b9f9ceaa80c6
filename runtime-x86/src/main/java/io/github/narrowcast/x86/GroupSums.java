package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.PITCH;
import static io.github.narrowcast.x86.BlockDecoder.GROUPS;

import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * Writes the integer sums of a {@link QuantizedBlocksLoop}: those of four groups, in the four words
 * of each row. For few vectors the sums of each are folded into that shape. For more it is cheaper
 * to transpose the codes, once for all of them.
 */
final class GroupSums {
  /** By vector: where the sums are left. */
  final Reg[] sums;

  /** For a part of x, and for some codes. Both are free between calls. */
  final Reg x;

  final Reg codes;
  final BlockDecoder decoder;

  private final Simd simd;
  private final BlockLayout layout;
  private final Multiplier multiplier;
  private final Operand shortOnes;

  /** The current element in the copy of x, where each 16 bytes are repeated for every row. */
  private final Reg xAt;

  /** Whether x takes the signs of 8-bit codes, since {@code vpmaddubsw} would saturate on them. */
  private final boolean movesSigns;

  /** If shorts cannot hold a transposed group's sum: how many registers of products they can. */
  private final int inShorts;

  /**
   * Whether the two halves of a group are nibbles of the same bytes, which are transposed whole.
   */
  private final boolean sharesBytes;

  private final boolean transposes;

  /** By vector, the sums of another group; or to transpose, the codes of each group. */
  private final Reg[] second;

  /** By vector: the sums of two groups, while two more are made. */
  private Operand[] waiting = {};

  GroupSums(Simd simd, BlockLayout layout, int vectors, Reg xAt) {
    this.simd = simd;
    this.layout = layout;
    this.xAt = xAt;
    x = simd.vector();
    codes = simd.vector();
    decoder = new BlockDecoder(simd, layout, x);

    boolean bytes = layout.format().codeBits() == Byte.SIZE;
    movesSigns = bytes && !simd.target.hasVnni();
    // Without transposing, a short sums at most four products: 4 * 63 * 127 = 32004.
    multiplier = bytes ? Multiplier.ofSmallBytes(simd) : Multiplier.ofFewSmallBytes(simd);
    boolean crowded = vectors > GROUPS && !simd.target.isWide();
    int[] ones = simd.filled(0x00010001);
    shortOnes = crowded ? simd.asm.table(ones) : simd.inRegister(ones);
    boolean fits = !multiplier.sumsShorts() || fitsShort(layout.group() / 2);
    inShorts = fits ? 0 : fitsShort(2 * GROUPS) ? GROUPS : 2;
    sharesBytes = fits && offset(0) == offset(RowWindows.BYTES);
    // Measured: folding is dearer for small groups, and for sums that outgrow shorts.
    boolean paysSoon = sharesBytes || layout.group() == RowWindows.BYTES || (!fits && !layout.f4());
    transposes = vectors >= (paysSoon ? 2 : 4);
    sums = simd.vectors(vectors);
    second = simd.vectors(transposes ? GROUPS : vectors);
  }

  /** Takes a place for each vector, if it needs more than it has. */
  void takePlaces(Supplier<Operand[]> places) {
    if (!transposes) {
      waiting = places.get();
    }
  }

  private boolean fitsShort(int products) {
    return Multiplier.fitsShort(layout.largest(), products);
  }

  private int offset(int element) {
    return layout.fields(element).getFirst().offset();
  }

  /** The bytes that some elements of all vectors take in the copy of x. */
  int copyBytes(int elements) {
    return elements * sums.length * simd.target.vectorBytes() / RowWindows.BYTES;
  }

  private Mem copy(Reg start, int vector, int element) {
    return start.at(copyBytes(element) + vector * simd.target.vectorBytes());
  }

  /**
   * Copies the next elements of x, since a broadcast of 16 bytes would take a shuffle each time.
   */
  void copyX(Reg to, int length) {
    for (int v = 0; v < sums.length; v++) {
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

  /**
   * Leaves the sums of four groups, or four copies of one that is alone.
   *
   * @param corrections by vector: what the zero point takes from each of those sums
   */
  void sum(RowWindows windows, int group, boolean alone, IntFunction<Mem> corrections) {
    Op broadcast = alone ? Op.BROADCAST_32 : Op.BROADCAST_128;
    boolean corrects = layout.unsignedZero() != 0 && !movesSigns;
    boolean transposed = transposes && !alone;
    boolean startsCorrected = corrects && transposed && (inShorts > 0 || !multiplier.sumsShorts());
    for (int v = 0; startsCorrected && v < sums.length; v++) {
      simd.op(broadcast, sums[v], corrections.apply(v));
    }
    if (transposed) {
      sumTransposed(windows, group, startsCorrected);
    } else {
      sumFolded(windows, group, alone);
    }
    for (int v = 0; corrects && !startsCorrected && v < sums.length; v++) {
      simd.op(broadcast, x, corrections.apply(v));
      simd.op(Op.VPADDD, sums[v], sums[v], x);
    }
  }

  private void sumFolded(RowWindows windows, int group, boolean alone) {
    int products = layout.group() / GROUPS;
    products(windows, group, sums);
    if (alone) {
      fold(sums, sums, sums, products);
      fold(sums, sums, sums, 2 * products);
      return;
    }
    products(windows, group + 1, second);
    fold(waiting, sums, second, products);
    products(windows, group + 2, sums);
    products(windows, group + 3, second);
    fold(second, sums, second, products);
    fold(sums, waiting, second, 2 * products);
  }

  /** Spreads the sum of a group over the four words of each row. */
  private void products(RowWindows windows, int group, Reg[] into) {
    for (int i = 0; i < layout.group(); i += RowWindows.BYTES) {
      int element = group * layout.group() + i;
      Reg stored = unsignedCodes(windows::at, element, codes);
      multiplyEach(into, codes, stored, element, i > 0);
    }
    widen(into);
  }

  /** As {@link Simd#addPairs}, but cheaper if a word, a sum of so many products, fits a short. */
  private void fold(Operand[] to, Operand[] a, Reg[] b, int products) {
    for (int v = 0; v < to.length; v++) {
      Reg sum = to[v] instanceof Reg register ? register : x;
      if (fitsShort(products)) {
        simd.op(Op.VPACKSSDW, sum, simd.asRegister(a[v], x), b[v]);
        simd.op(Op.VPMADDWD, sum, sum, shortOnes);
      } else {
        simd.addPairs(Op.VPADDD, sum, simd.asRegister(a[v], x), b[v]);
      }
      simd.move(to[v], sum);
    }
  }

  private void sumTransposed(RowWindows windows, int group, boolean started) {
    for (int i = 0; i < layout.group(); i += RowWindows.BYTES) {
      int element = group * layout.group() + i;
      if (i == 0 || !sharesBytes) {
        transpose(windows, element);
      }
      if (inShorts > 0) {
        addInShorts(element, started || i > 0);
        continue;
      }
      for (int g = 0; g < GROUPS; g++) {
        Reg words = second[g];
        if (transposesStored()) {
          unsignedCodes(_ -> words, element, codes);
        }
        Reg unsigned = transposesStored() ? codes : words;
        multiplyEach(sums, unsigned, words, element + g * layout.group(), started || i + g > 0);
      }
    }
    if (inShorts == 0) {
      widen(sums);
    }
  }

  /** Whether bytes are transposed as they are stored, and become codes afterwards. */
  private boolean transposesStored() {
    return sharesBytes || movesSigns;
  }

  private void transpose(RowWindows windows, int element) {
    for (int g = 0; g < GROUPS; g++) {
      int at = element + g * layout.group();
      if (transposesStored()) {
        simd.move(second[g], windows.at(offset(at)));
      } else {
        unsignedCodes(windows::at, at, second[g]);
      }
    }
    simd.transposeFours(second, x);
  }

  /** Adds the products of the transposed codes, widening as many together as shorts can hold. */
  private void addInShorts(int element, boolean started) {
    for (int from = 0; from < GROUPS; from += inShorts) {
      boolean adds = started || from > 0;
      for (int v = 0; v < sums.length; v++) {
        Reg sum = adds ? x : sums[v];
        for (int g = from; g < from + inShorts; g++) {
          multiplier.addTerm(sum, second[g], copy(xAt, v, element + g * layout.group()), g > from);
        }
        simd.op(Op.VPMADDWD, sum, sum, shortOnes);
        if (adds) {
          simd.op(Op.VPADDD, sums[v], sums[v], sum);
        }
      }
    }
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

  private void multiplyEach(Reg[] into, Reg unsigned, Reg stored, int element, boolean started) {
    for (int v = 0; v < into.length; v++) {
      Operand factor = copy(xAt, v, element);
      if (movesSigns) {
        simd.op(Op.VPSIGNB, x, simd.asRegister(factor, x), stored);
        factor = x;
      }
      multiplier.addTerm(into[v], unsigned, factor, started);
    }
  }

  private void widen(Reg[] shorts) {
    for (int v = 0; multiplier.sumsShorts() && v < shorts.length; v++) {
      simd.op(Op.VPMADDWD, shorts[v], shorts[v], shortOnes);
    }
  }
}
