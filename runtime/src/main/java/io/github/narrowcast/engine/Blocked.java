package io.github.narrowcast.engine;

import io.github.narrowcast.tile.PanelLoops;
import io.github.narrowcast.tile.Tile;
import org.jspecify.annotations.Nullable;

/**
 * The schedule for many rows. For each stretch of k it lays w out in panels that fill half the
 * second-level cache, then takes x a block of rows at a time and runs a register tile over both.
 */
final class Blocked implements Schedule {
  /** The most rows of x that are read, multiplied and finished together. */
  static final int BLOCK_ROWS = Grid.ROW_GRANULE;

  final Panels panels;
  final PanelWriter writer;
  private final Tile tile;

  Blocked(Panels panels) {
    this.panels = panels;
    this.writer = new PanelWriter(panels);
    this.tile = panels.tile;
  }

  @Override
  public int maxRows(Grid grid) {
    return (isWide() ? 11 : 22) * BLOCK_ROWS;
  }

  @Override
  public long maxColumns(Frame frame) {
    return streams(frame) ? 4096 : isWide() ? 1024 : 512;
  }

  /** Whether panels are laid out already and are read once, and so need not fit the cache. */
  private boolean streams(Frame frame) {
    return laidOut(frame) != null && frame.grid.m <= tile.rows();
  }

  /** The packed panels of w, if they are this schedule's own. */
  private @Nullable PackedPanels laidOut(Frame frame) {
    PackedPanels packed = frame.packedPanels();
    return packed != null && packed.schedule() == this ? packed : null;
  }

  /** Whether panels are so small that twice as many fit the cache, which halves the work on x. */
  private boolean isWide() {
    return panels.wWords(panels.depth) <= 192;
  }

  @Override
  public int rowGranule() {
    return BLOCK_ROWS;
  }

  @Override
  public long cost(long rows) {
    return 1 + rows / (2L * panels.termsPerStep());
  }

  @Override
  public void run(Worker worker, long row, int rows, long column, long columns) {
    Grid grid = worker.grid;
    Step step = worker.step;
    PackedPanels packed = laidOut(worker.frame);
    int pitch = Axes.roundUp((int) columns, Math.max(tile.columns(), 16));
    long loops = Axes.volume(grid.sizes, grid.loopAxes);
    int depth = streams(worker.frame) ? panels.streamedDepth(grid.m) : panels.depth;
    boolean onePass = loops == 1 && grid.k <= depth;
    // Wide sums are finished sooner, while they are still cached, unless they are then transposed.
    boolean soon = grid.n >= 256 && worker.y.stride(grid.mAxis) != 1;
    int blockRows = soon && 12 % tile.rows() == 0 ? 12 : BLOCK_ROWS;
    // Rows of x that are transposed are read in strips of several cache lines.
    int stripRows =
        transposesX(worker)
            ? BLOCK_ROWS * (rows <= 2 * BLOCK_ROWS ? 2 : panels.termsPerStep())
            : blockRows;
    int keptRows = onePass ? Math.min(rows, blockRows) : rows;
    worker.sums.floats((Axes.roundUp(keptRows, tile.rows()) + 4) * pitch);
    Block block = worker.block;
    block.start(panels, packed, column, pitch, rows);
    worker.finisher.start();
    try {
      for (long loop = 0; loop < loops; loop++) {
        worker.seekLoop(loop);
        for (step.k = 0; step.k < grid.k; step.k += step.depth) {
          step.locate(row, rows, column, (int) columns, pitch);
          step.depth = (int) Math.min(depth, grid.k - step.k);
          step.first = loop == 0 && step.k == 0;
          boolean last = loop == loops - 1 && step.k + step.depth == grid.k;
          if (packed == null) {
            int words = panels.wWords(step.depth) * pitch;
            float[] out = worker.wBlock.floats(words);
            block.wAt = worker.lineStart(out);
            writer.write(worker, out, block.wAt, worker.columnNotes.floats(0), 0);
          }
          for (int i = 0; i < rows; i += blockRows) {
            step.row = row + i;
            if (i % stripRows == 0) {
              step.rows = Math.min(stripRows, rows - i);
              packX(worker, block);
            } else {
              block.xAt += blockRows * block.xPitch;
            }
            step.rows = Math.min(blockRows, rows - i);
            block.next(step, i, onePass ? 0 : i * pitch);
            panels.noteX(worker, block);
            panels.multiply(worker, block);
            if (last) {
              panels.settle(worker, block);
              finish(worker, block);
            }
          }
        }
      }
    } finally {
      block.release();
    }
  }

  private static void finish(Worker worker, Block block) {
    Step step = worker.step;
    int done = block.directColumns;
    if (done < step.columns) {
      worker.finisher.finish(
          worker.sums.floats(0),
          worker.kept.index(0, done),
          step.pitch,
          step.row,
          step.rows,
          step.column + done,
          step.columns - done);
    }
  }

  private boolean transposesX(Worker worker) {
    return panels instanceof WordPanels
        && worker.x().liesAcross(worker.grid.mAxis, worker.grid.kAxis);
  }

  /**
   * Lays the step's rows of x out back to back, unless the tile reads them as fast in place: a
   * native one does, and any does for few panels.
   */
  private void packX(Worker worker, Block block) {
    Grid grid = worker.grid;
    Step step = worker.step;
    Operand x = worker.x();
    if ((step.columns <= 128 || Acceleration.active() != null)
        && panels.takesFloats()
        && step.rows % panels.rowGranule() == 0
        && x.data.binding.isLinear(grid.mAxis)
        && x.isRun(grid.kAxis)) {
      block.x = x.data.run();
      block.xAt = (int) x.data.index(grid.mAxis, step.row, grid.kAxis, step.k);
      block.xPitch = step.rows == 1 ? 0 : (int) x.stride(grid.mAxis);
      return;
    }
    int words = panels.xWords(step.depth);
    float[] out = worker.xBlock.floats(Axes.roundUp(step.rows, BLOCK_ROWS) * words);
    block.x = out;
    block.xAt = 0;
    block.xPitch = words;
    if (step.rows >= 4 && transposesX(worker)) {
      int pitch = Slabs.pitch(step.rows);
      float[] slab = Slabs.of(worker, pitch);
      for (int s = 0, most = Slabs.rows(pitch); s < words; s += most) {
        int count = Math.min(most, words - s);
        ((WordPanels) panels)
            .readAcross(worker, x, grid.mAxis, step.row, step.rows, s, count, slab, pitch);
        Slabs.transpose(worker, slab, pitch, count, step.rows, out, s, words);
      }
      return;
    }
    Binding stored = x.data.binding;
    int unit = stored.unitBytes();
    PanelLoops loops = panels.loops(worker, x, grid.mAxis, grid.kAxis);
    if (loops != null
        && words * panels.termsPerStep() == step.depth
        && unit * step.depth >= PanelLoops.LEAST_BYTES) {
      long start = x.data.index(grid.mAxis, step.row, grid.kAxis, step.k);
      long stride = step.rows == 1 ? 0 : x.stride(grid.mAxis);
      loops.copy(stored.memory, unit * start, unit * stride, step.rows, step.depth, out);
    } else {
      panels.readAlong(worker, x, grid.mAxis, step.row, step.rows, out, words);
    }
  }
}
