package io.github.narrowcast.engine;

/** Streams block-scaled rows against x rounded to Q8_0, as integer products. */
final class GroupStream extends Streaming {
  /** Short enough that x, a row's codes and their scales share the first-level cache. */
  private static final int DEPTH = 4096;

  private final ShortScaledDot dot;

  GroupStream(ShortScaledDot dot) {
    this.dot = dot;
  }

  @Override
  int depth() {
    return DEPTH;
  }

  @Override
  void accumulate(Worker worker, Step step) {
    Grid grid = worker.grid;
    Operand w = worker.w();
    Groups groups = worker.groups;
    int group = Groups.group(worker.frame.plan, w.slot());
    int padded = Axes.roundUp(step.depth, ShortScaledDot.GRANULE);
    int count = padded / group;
    byte[] x = worker.xBlock.bytes(step.rows * padded);
    float[] xScales = worker.xBlock.floats(step.rows * count);
    float[] xSums = worker.rowNotes.floats(step.rows * count);
    for (int r = 0; r < step.rows; r++) {
      groups.quantize(worker, worker.x(), grid.mAxis, step.row + r, padded);
      System.arraycopy(groups.codes(), 0, x, r * padded, padded);
      for (int g = 0; g < count; g++) {
        float scale = groups.scales()[g * group / Ggml.BLOCK];
        xScales[r * count + g] = scale;
        xSums[r * count + g] = scale * (float) ByteRuns.sum(groups.codes(), g * group, group);
      }
    }
    boolean minimums = Groups.layout(worker.frame, w.slot()).minimums();
    float[] sums = worker.sums.floats(0);
    for (int j = 0; j < step.columns; j++) {
      groups.read(worker, w, step.column + j, group, padded, minimums);
      for (int r = 0; r < step.rows; r++) {
        float sum =
            dot.dot(x, r * padded, xScales, r * count, groups.codes(), groups.scales(), padded);
        if (minimums) {
          sum += ByteRuns.dot(xSums, r * count, groups.minimums(), count);
        }
        sums[r * step.pitch + j] += sum;
      }
    }
  }
}
