package io.github.narrowcast.engine;

import static io.github.narrowcast.spi.Exact.FLOAT_VECTOR;
import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.INTS;
import static io.github.narrowcast.spi.Lanes.LANES;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHR;

import io.github.narrowcast.tile.ScaledLayout;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/** Decodes the packed panels of a {@link NibbleTile} into those of a tile of floats. */
final class NibblePanels {
  private static final int COLUMNS = NibbleTile.COLUMNS;

  private NibblePanels() {}

  /** Writes the step's columns as panels of some width, back to back. */
  static void decode(PackedPanels packed, Step step, float[] out, int at, int width) {
    ScaledLayout layout = ((ScaledPanels) packed.schedule().panels).layout;
    int group = layout.group();
    int pitch = layout.bWords() * COLUMNS;
    for (int j = 0; j < step.columns; j += LANES) {
      int column = (int) step.column + j;
      float[] panel = packed.array(column / COLUMNS);
      int from = packed.at(column / COLUMNS) + (int) (step.k / group) * pitch + column % COLUMNS;
      int to = at + j / width * step.depth * width + j % width;
      for (int k = 0; k < step.depth; k += group, from += pitch) {
        int count = Math.min(group, step.depth - k);
        group(layout, panel, from, count, out, to + k * width, width);
      }
    }
  }

  /** Decodes the first elements of one group, for a vector of columns. */
  private static void group(
      ScaledLayout layout, float[] panel, int from, int count, float[] out, int at, int width) {
    int scales = from + layout.codeWords() * COLUMNS;
    FloatVector scale = FloatVector.fromArray(FLOATS, panel, scales);
    boolean minimums = layout.minimums();
    FloatVector minimum =
        FloatVector.fromArray(FLOATS, panel, minimums ? scales + COLUMNS : scales);
    IntVector zero = IntVector.broadcast(INTS, layout.zero());
    IntVector mask = IntVector.broadcast(INTS, 0xF);
    for (int i = 0; i < count; i++) {
      IntVector word =
          FloatVector.fromArray(FLOATS, panel, from + (i >> 2 & 3) * COLUMNS).reinterpretAsInts();
      IntVector code = word.lanewise(LSHR, 8 * (i & 3) + 4 * (i >> 4)).and(mask).sub(zero);
      FloatVector value = FLOAT_VECTOR.cast(code.convert(I2F, 0));
      if (minimums) {
        value.fma(scale, minimum).intoArray(out, at + i * width);
      } else {
        value.mul(scale).intoArray(out, at + i * width);
      }
    }
  }
}
