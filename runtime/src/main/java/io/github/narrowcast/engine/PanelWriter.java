package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;
import static io.github.narrowcast.tile.PanelLoops.GRANULE;
import static io.github.narrowcast.tile.PanelLoops.LEAST_BYTES;

import io.github.narrowcast.tile.PanelLoops;

/** Lays w out in the panels of one kind of tile. */
final class PanelWriter {
  private final Panels panels;
  private final int width;

  PanelWriter(Panels panels) {
    this.panels = panels;
    width = panels.tile.columns();
  }

  /** Lays the step's columns of w out as panels, back to back, with zeros past the last column. */
  void write(Worker worker, float[] out, int at, float[] notes, int notesAt) {
    Grid grid = worker.grid;
    Step step = worker.step;
    Operand w = worker.w();
    int words = panels.wWords(step.depth);
    int panelWords = words * width;
    int count = Math.ceilDiv(step.columns, width);
    PackedPanels packed = worker.frame.packedPanels();
    if (packed != null) {
      NibblePanels.decode(packed, step, out, at, width);
    } else if (panels instanceof WordPanels across && w.liesAcross(grid.nAxis, grid.kAxis)) {
      spread(worker, across, out, at);
    } else {
      transpose(worker, out, at);
    }
    int used = step.columns - (count - 1) * width;
    if (used < width) {
      RUNS.clearColumns(out, at + (count - 1) * panelWords, words, width, used);
    }
    panels.noteW(worker, out, at, count, notes, notesAt);
  }

  /** The byte at which the step's part of w starts. */
  private static long start(Worker worker) {
    Cursor w = worker.w().data;
    Step step = worker.step;
    return w.binding.unitBytes()
        * w.index(worker.grid.nAxis, step.column, worker.grid.kAxis, step.k);
  }

  /** Lays out rows of w that lie along n. */
  private void spread(Worker worker, WordPanels across, float[] out, int at) {
    Grid grid = worker.grid;
    Step step = worker.step;
    Operand w = worker.w();
    PanelLoops loops = panels.loops(worker, w, grid.kAxis, grid.nAxis);
    int columns = loops == null ? 0 : columnsInPlace(worker, loops.columnGranule());
    int rows = columns == 0 ? 0 : w.depthThatReaches(columns) & -GRANULE;
    int done = 0;
    if (loops != null && rows > 0) {
      Binding stored = w.data.binding;
      long stride = stored.unitBytes() * w.stride(grid.kAxis);
      int panelWords = panels.wWords(step.depth) * width;
      loops.spread(stored.memory, start(worker), stride, rows, columns, out, at, panelWords);
      done = Math.min(columns, step.columns);
      spread(worker, across, 0, done, panels.wWords(rows), out, at);
    }
    if (done < step.columns) {
      spread(worker, across, done, step.columns - done, 0, out, at);
    }
  }

  /** Narrow rows are rounded up if they can be, since their ends alone are slow to read. */
  private int columnsInPlace(Worker worker, int granule) {
    int columns = worker.step.columns;
    int padded = Axes.roundUp(columns, width);
    boolean runsOn =
        columns < 128 && padded % granule == 0 && worker.w().depthThatReaches(padded) > 0;
    return runsOn ? padded : columns & -granule;
  }

  /** Takes some columns, from the start of a panel and from a word on, through slabs. */
  private void spread(
      Worker worker, WordPanels across, int column, int count, int word, float[] out, int at) {
    long first = worker.step.column + column;
    int words = panels.wWords(worker.step.depth);
    int pitch = Slabs.pitch(count);
    float[] slab = Slabs.of(worker, pitch);
    for (int s = word, most = Slabs.rows(pitch); s < words; s += most) {
      int rows = Math.min(most, words - s);
      across.readAcross(worker, worker.w(), worker.grid.nAxis, first, count, s, rows, slab, pitch);
      for (int j = 0; j < count; j += width) {
        RUNS.copy(slab, j, pitch, rows, width, out, at + (column + j) * words + s * width);
      }
    }
  }

  /** Lays out rows of w that lie along k. */
  private void transpose(Worker worker, float[] out, int at) {
    Grid grid = worker.grid;
    Step step = worker.step;
    Operand w = worker.w();
    Binding stored = w.data.binding;
    PanelLoops loops = panels.loops(worker, w, grid.nAxis, grid.kAxis);
    int j = 0;
    if (loops != null
        && step.columns >= GRANULE
        && stored.unitBytes() * step.depth >= LEAST_BYTES) {
      j = step.columns & -GRANULE;
      long stride = stored.unitBytes() * w.stride(grid.nAxis);
      loops.transpose(stored.memory, start(worker), stride, j, step.depth, out, at, width);
    }
    int words = panels.wWords(step.depth);
    float[] slab = Slabs.of(worker, words);
    for (int most = Slabs.rows(words), rows; j < step.columns; j += rows) {
      int within = j % width;
      rows = Math.min(Math.min(most, step.columns - j), within == 0 ? most : width - within);
      panels.readAlong(worker, w, grid.nAxis, step.column + j, rows, slab, words);
      int to = at + (j - within) * words + within;
      Slabs.transpose(worker, slab, words, rows, words, out, to, width);
    }
  }
}
