package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.Transposes;

/** Lays w out in the panels of one kind of tile. */
final class PanelWriter {
  /** Rows of words are transposed or spread over panels this many at a time. */
  static final int SLAB_ROWS = Transposes.ROWS;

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
      float[] slab = worker.slab.floats(SLAB_ROWS * step.pitch);
      for (int s = 0; s < words; s += SLAB_ROWS) {
        int rows = Math.min(SLAB_ROWS, words - s);
        across.readAcross(
            worker, w, grid.nAxis, step.column, step.columns, s, rows, slab, step.pitch);
        for (int p = 0; p < count; p++) {
          int to = at + p * panelWords + s * width;
          RUNS.copy(slab, p * width, step.pitch, rows, width, out, to);
        }
      }
    } else {
      for (int j = 0, most = Math.min(SLAB_ROWS, width); j < step.columns; j += most) {
        int to = at + j / width * panelWords + j % width;
        transpose(worker, j, Math.min(most, step.columns - j), out, to);
      }
    }
    int used = step.columns - (count - 1) * width;
    if (used < width) {
      RUNS.clearColumns(out, at + (count - 1) * panelWords, words, width, used);
    }
    step.smallWeights = true;
    for (int p = 0; p < count; p++) {
      panels.noteW(worker, out, at + p * panelWords, notes, notesAt + p * width);
    }
  }

  /** Lays out some rows of w that lie along k, from the step's row {@code j} on. */
  private void transpose(Worker worker, int j, int rows, float[] out, int at) {
    Grid grid = worker.grid;
    Step step = worker.step;
    Operand w = worker.w();
    int words = panels.wWords(step.depth);
    Accelerator accelerator = Acceleration.active();
    Transposes transposes =
        accelerator != null
                && rows == Transposes.ROWS
                && words * Float.BYTES > Transposes.LEAST_BYTES
            ? accelerator.transposes()
            : null;
    Binding stored = w.data.binding;
    if (transposes != null
        && panels.takesStored(w)
        && stored.isLinear(grid.nAxis)
        && w.data.isDirect(true, 0, w.stride(grid.kAxis))) {
      int unit = stored.unitBytes();
      long start = unit * w.data.index(grid.nAxis, step.column + j, grid.kAxis, step.k);
      boolean flips = panels.flips(worker, w) != 0;
      transposes.transpose(
          stored.memory,
          start,
          unit * w.stride(grid.nAxis),
          unit * step.depth,
          flips,
          out,
          at,
          width);
      return;
    }
    float[] slab = worker.slab.floats(rows * words);
    panels.readAlong(worker, w, grid.nAxis, step.column + j, rows, slab, words);
    if (transposes != null) {
      int bytes = words * Float.BYTES;
      transposes.transpose(slab, 0, bytes, bytes, false, out, at, width);
    } else {
      RUNS.transpose(slab, 0, words, rows, words, out, at, width, worker.staging);
    }
  }
}
