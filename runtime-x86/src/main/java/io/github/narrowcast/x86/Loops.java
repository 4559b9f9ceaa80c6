package io.github.narrowcast.x86;

import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.ScaledLayout;
import io.github.narrowcast.tile.Word;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** The loops of one target. Each is made once, and asking for it again allocates nothing. */
final class Loops {
  private final Target target;
  private final AtomicReferenceArray<NativeTile> dotTiles =
      new AtomicReferenceArray<>(Word.values().length);
  private final AtomicReferenceArray<NativeTile> scaledTiles = new AtomicReferenceArray<>(8);
  private final Map<RowLayout, NativeRowProducts> rowProducts = new ConcurrentHashMap<>();

  private final Map<RowLayout, NativeColumnProducts> columnProducts = new ConcurrentHashMap<>();

  Loops(Target target) {
    this.target = target;
  }

  boolean multipliesBf16() {
    return target.level() == Level.AVX512_BF16;
  }

  @SuppressWarnings("EnumOrdinal") // Indexes a table that lives no longer than the JVM.
  NativeTile tile(Word word) {
    if (word == Word.BF16_PAIRS && !multipliesBf16()) {
      throw new IllegalArgumentException("word is " + word + ", which " + target + " lacks");
    }
    NativeTile known = dotTiles.get(word.ordinal());
    return known != null ? known : keep(dotTiles, word.ordinal(), NativeTile.dot(target, word));
  }

  NativeTile scaledTile(ScaledLayout layout) {
    int kind = 2 * either("bits", layout.bits(), 4, 8) + either("group", layout.group(), 16, 32);
    if (kind == 0) {
      throw new IllegalArgumentException("group is 16; with 4 bits it must be 32");
    }
    int slot = 2 * kind + bit(layout.minimums());
    NativeTile known = scaledTiles.get(slot);
    return known != null ? known : keep(scaledTiles, slot, NativeTile.scaled(target, layout));
  }

  NativeRowProducts rowProducts(RowLayout layout) {
    NativeRowProducts known = rowProducts.get(layout);
    return known != null
        ? known
        : rowProducts.computeIfAbsent(layout, key -> NativeRowProducts.of(target, key));
  }

  NativeColumnProducts columnProducts(RowLayout layout) {
    NativeColumnProducts known = columnProducts.get(layout);
    return known != null
        ? known
        : columnProducts.computeIfAbsent(layout, key -> new NativeColumnProducts(target, key));
  }

  private static <T> T keep(AtomicReferenceArray<T> table, int slot, T made) {
    return table.compareAndSet(slot, null, made) ? made : table.get(slot);
  }

  private static int bit(boolean value) {
    return value ? 1 : 0;
  }

  /** Returns 0 for the first of two legal values and 1 for the second. */
  private static int either(String name, int value, int first, int second) {
    if (value != first && value != second) {
      throw new IllegalArgumentException(
          name + " is " + value + "; it must be " + first + " or " + second);
    }
    return bit(value == second);
  }
}
