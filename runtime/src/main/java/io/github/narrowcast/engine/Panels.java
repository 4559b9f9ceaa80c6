package io.github.narrowcast.engine;

import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.PanelLoops;
import io.github.narrowcast.tile.PanelLoops.Source;
import io.github.narrowcast.tile.Tile;
import org.jspecify.annotations.Nullable;

/** What the blocked schedule must know about one kind of tile: how operands become its words. */
abstract class Panels {
  final Tile tile;

  /** The terms in a full stretch of k: about 256 words, so that a tile's rows of x stay cached. */
  final int depth;

  Panels(Tile tile, int depth) {
    this.tile = tile;
    this.depth = depth;
  }

  /** Likewise where w comes from memory, which is faster in long runs. */
  int streamedDepth(long rows) {
    return depth;
  }

  /** The tile for a block from row {@code r} on. All have the same panels and results. */
  Tile tile(Block block, int r) {
    return tile;
  }

  /** The terms that one step of the tile takes. */
  abstract int termsPerStep();

  /** A block touches its rows of x and of sums up to a multiple of this many. */
  int rowGranule() {
    return tile.rowGranule();
  }

  /** Whether a word is one float, so that rows of floats need no laying out. */
  boolean takesFloats() {
    return false;
  }

  /** How an accelerator's loops make words of an input as it is stored, if they can. */
  @Nullable Source source(Worker worker, Operand input) {
    return null;
  }

  /** Those loops, if they can read the input where it lies: in even rows along an axis. */
  final @Nullable PanelLoops loops(Worker worker, Operand input, int rowAxis, int axis) {
    Accelerator accelerator = Acceleration.active();
    if (accelerator == null
        || !input.data.binding.isLinear(rowAxis)
        || !input.data.isDirect(true, 0, input.stride(axis))) {
      return null;
    }
    Source source = source(worker, input);
    return source == null ? null : accelerator.panelLoops(source);
  }

  /** The words in a row of x. */
  int xWords(int terms) {
    return Math.ceilDiv(terms, termsPerStep());
  }

  /** The words in a column of w. */
  int wWords(int terms) {
    return Math.ceilDiv(terms, termsPerStep());
  }

  /** Reads the worker's stretch of k for some rows, {@code pitch} words each, back to back. */
  abstract void readAlong(
      Worker worker, Operand operand, int axis, long from, int rows, float[] out, int pitch);

  /** Looks at a block of x once it is laid out. */
  void noteX(Worker worker, Block block) {}

  /** Looks at some panels of w once they are laid out, and may keep a word for each column. */
  void noteW(Worker worker, float[] panels, int at, int count, float[] notes, int notesAt) {}

  /** Adds the product of the block of x and every panel to the sums. */
  void multiply(Worker worker, Block block) {
    Step step = worker.step;
    for (int r = 0; r < step.rows; r += tile.rows()) {
      int rows = Math.min(tile.rows(), step.rows - r);
      for (int p = 0, end; p < block.panelCount; p = end) {
        end = block.endOfRun(p);
        multiply(worker, block, r, rows, p, end);
      }
    }
  }

  /** Runs the tile from row {@code r} of the block, on all or some of a {@link Block#endOfRun}. */
  void multiply(Worker worker, Block block, int r, int rows, int p, int end) {
    int column = p * tile.columns();
    Sums sums = block.sums(column);
    run(
        worker,
        block,
        r,
        rows,
        p,
        end,
        sums.array,
        sums.index(r, column),
        sums.pitch,
        !worker.step.first);
  }

  final void run(
      Worker worker,
      Block block,
      int r,
      int rows,
      int p,
      int end,
      Object c,
      int at,
      int pitch,
      boolean add) {
    int columns = worker.step.columns - p * tile.columns();
    Tile whole = tile(block, r);
    Tile fitted = columns < tile.columns() ? whole.edge(columns) : whole;
    fitted.multiplyPanels(
        block.x,
        block.xAt + r * block.xPitch,
        block.xPitch,
        block.panel(p),
        block.panelAt(p),
        block.panelWords,
        end - p,
        c,
        at,
        pitch,
        rows,
        block.steps,
        add);
  }

  /** Corrects the block's sums once they are complete. */
  void settle(Worker worker, Block block) {}
}
