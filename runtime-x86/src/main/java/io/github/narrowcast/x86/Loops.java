package io.github.narrowcast.x86;

import io.github.narrowcast.tile.PanelLoops.Source;
import io.github.narrowcast.tile.RoundedLayout;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.ScaledLayout;
import io.github.narrowcast.tile.Word;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The loops of one target. Each is made once, and asking for it again allocates nothing. */
final class Loops {
  private final Target target;
  private final Map<Word, NativeTile> dotTiles = new ConcurrentHashMap<>();
  private final Map<ScaledLayout, NativeTile> scaledTiles = new ConcurrentHashMap<>();
  private final Map<RowLayout, NativeRowProducts> rowProducts = new ConcurrentHashMap<>();

  private final Map<RowLayout, NativeColumnProducts> columnProducts = new ConcurrentHashMap<>();

  private final Map<Source, NativePanelLoops> panelLoops = new ConcurrentHashMap<>();
  private final Map<RoundedLayout, NativeVectorRounding> roundings = new ConcurrentHashMap<>();
  private final Routine distanceToLine;

  final NativeRounding rounding;
  final LargestByte largestByte;

  Loops(Target target) {
    this.target = target;
    rounding = new NativeRounding(target);
    largestByte = new LargestByte(target);
    distanceToLine = new Routine(target, simd -> storeDistanceToLine(simd.asm));
  }

  int lineStart(float[] scratch) {
    Checks.span("scratch", 0, 1, scratch.length);
    NativeCall.three(distanceToLine.address(), 0, 0, 0, 0, 0, 0, scratch, scratch, scratch);
    return (Float.floatToRawIntBits(scratch[0]) & (Simd.LINE - 1)) / Float.BYTES;
  }

  /** Writes the routine that puts the low byte of an array's negated address at its start. */
  private static void storeDistanceToLine(Assembler asm) {
    Reg array = asm.number(0);
    asm.move(array, asm.pointer(0));
    asm.move(Assembler.RAX, 0);
    asm.subtract(Assembler.RAX, array);
    asm.storeByte(array.at(0));
  }

  boolean multipliesBytes() {
    return target.hasVnni();
  }

  boolean multipliesBf16() {
    return target.level() == Level.AVX512_BF16;
  }

  NativeTile tile(Word word) {
    if (word == Word.BF16_PAIRS && !multipliesBf16()) {
      throw new IllegalArgumentException("word is " + word + ", which " + target + " lacks");
    }
    NativeTile known = dotTiles.get(word);
    return known != null
        ? known
        : dotTiles.computeIfAbsent(word, key -> NativeTile.dot(target, key));
  }

  NativeTile scaledTile(ScaledLayout layout) {
    NativeTile known = scaledTiles.get(layout);
    return known != null
        ? known
        : scaledTiles.computeIfAbsent(layout, key -> NativeTile.scaled(target, key));
  }

  NativePanelLoops panelLoops(Source source) {
    NativePanelLoops known = panelLoops.get(source);
    return known != null
        ? known
        : panelLoops.computeIfAbsent(source, key -> new NativePanelLoops(target, key));
  }

  NativeVectorRounding rounding(RoundedLayout layout) {
    NativeVectorRounding known = roundings.get(layout);
    return known != null
        ? known
        : roundings.computeIfAbsent(layout, key -> new NativeVectorRounding(target, key));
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
}
