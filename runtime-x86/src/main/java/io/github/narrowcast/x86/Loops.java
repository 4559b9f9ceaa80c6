package io.github.narrowcast.x86;

import io.github.narrowcast.Format;
import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.tile.RowProducts.Moments;
import io.github.narrowcast.tile.ScaledLayout;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** The loops of one target. Each is made once, and asking for it again allocates nothing. */
@SuppressWarnings("EnumOrdinal") // Indexes into tables that live no longer than the JVM.
final class Loops {
  private static final int MOMENTS = Moments.values().length;

  private final Target target;
  private final AtomicReferenceArray<NativeTile> dotTiles = new AtomicReferenceArray<>(2);
  private final AtomicReferenceArray<NativeTile> scaledTiles = new AtomicReferenceArray<>(8);
  private final AtomicReferenceArray<NativeBlockProducts> blockProducts =
      new AtomicReferenceArray<>(Format.values().length);
  private final AtomicReferenceArray<NativeRowProducts> rowProducts =
      new AtomicReferenceArray<>(4 * MOMENTS);

  Loops(Target target) {
    this.target = target;
  }

  NativeTile byteTile() {
    return dotTile(false);
  }

  @Nullable NativeTile bf16Tile() {
    return target.level() == Level.AVX512_BF16 ? dotTile(true) : null;
  }

  private NativeTile dotTile(boolean bf16) {
    NativeTile known = dotTiles.get(bit(bf16));
    return known != null ? known : keep(dotTiles, bit(bf16), NativeTile.dot(target, bf16));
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

  NativeBlockProducts blockProducts(Format format) {
    int slot = format.ordinal();
    NativeBlockProducts known = blockProducts.get(slot);
    return known != null
        ? known
        : keep(blockProducts, slot, new NativeBlockProducts(target, BlockLayout.of(format)));
  }

  NativeRowProducts rowProducts(int bits, boolean signed, Moments moments) {
    int slot = (2 * either("bits", bits, 4, 8) + bit(signed)) * MOMENTS + moments.ordinal();
    NativeRowProducts known = rowProducts.get(slot);
    return known != null
        ? known
        : keep(rowProducts, slot, new NativeRowProducts(target, bits, signed, moments));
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
