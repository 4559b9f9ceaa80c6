package io.github.narrowcast.x86;

import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.BlockRounding;
import io.github.narrowcast.tile.ColumnProducts;
import io.github.narrowcast.tile.PanelLoops;
import io.github.narrowcast.tile.RoundedLayout;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.tile.ScaledLayout;
import io.github.narrowcast.tile.Tile;
import io.github.narrowcast.tile.VectorRounding;
import io.github.narrowcast.tile.Word;
import org.jspecify.annotations.Nullable;

/**
 * Supplies loops for AVX2, AVX-VNNI and AVX-512 on Linux.
 *
 * <p>The level is chosen once for the JVM, at the first call of any method. Every method throws
 * {@link IllegalArgumentException} if the system property {@code narrowcast.x86} names no level.
 * Asking for a loop when none is available throws {@link IllegalStateException}.
 */
public final class X86Accelerator implements Accelerator {
  private static volatile @Nullable Choice choice;

  /** Creates the service, at no cost. */
  public X86Accelerator() {}

  @Override
  public boolean isAvailable() {
    return choice().loops() != null;
  }

  @Override
  public String describe() {
    return choice().description();
  }

  @Override
  public boolean multipliesBf16() {
    return loops().multipliesBf16();
  }

  @Override
  public boolean multipliesBytes() {
    return loops().multipliesBytes();
  }

  @Override
  public int lineStart(float[] scratch) {
    return loops().lineStart(scratch);
  }

  @Override
  public int largestByte(float[] words, int at, int count, float[] scratch) {
    return loops().largestByte.of(words, at, count, scratch);
  }

  @Override
  public PanelLoops panelLoops(PanelLoops.Source source) {
    return loops().panelLoops(source);
  }

  @Override
  public BlockRounding rounding() {
    return loops().rounding;
  }

  @Override
  public VectorRounding rounding(RoundedLayout layout) {
    return loops().rounding(layout);
  }

  @Override
  public Tile tile(Word word) {
    return loops().tile(word);
  }

  @Override
  public Tile scaledTile(ScaledLayout layout) {
    return loops().scaledTile(layout);
  }

  @Override
  public RowProducts rowProducts(RowLayout layout) {
    return loops().rowProducts(layout);
  }

  @Override
  public ColumnProducts columnProducts(RowLayout layout) {
    return loops().columnProducts(layout);
  }

  private static Loops loops() {
    Loops loops = choice().loops();
    if (loops == null) {
      throw new IllegalStateException("The x86 loops are off: " + choice().description());
    }
    return loops;
  }

  private static Choice choice() {
    Choice known = choice;
    return known != null ? known : choose();
  }

  // Not a static initializer, which would bury the message about a bad property.
  private static synchronized Choice choose() {
    Choice made = choice;
    if (made == null) {
      made =
          Choice.make(
              System.getProperty(Level.PROPERTY),
              System.getProperty("os.name"),
              System.getProperty("os.arch"),
              X86Accelerator.class.getModule());
      choice = made;
    }
    return made;
  }
}
