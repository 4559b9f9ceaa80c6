package io.github.narrowcast.x86;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Scaled;
import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.x86.Machine.AtEachLevel;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

class ScaledRowsTest {
  private static final int[] DOUBLED_F4 = {0, 1, 2, 3, 4, 6, 8, 12};

  private final Random random = new Random(6);

  static List<Scaled> layouts() {
    List<Scaled> layouts = new ArrayList<>();
    for (DType dtype : List.of(DType.I4, DType.U4, DType.F4E2M1, DType.I8)) {
      for (int group : new int[] {16, 32, Scaled.LONG}) {
        layouts.add(new Scaled(dtype, group, false));
        layouts.add(new Scaled(dtype, group, true));
      }
    }
    return layouts;
  }

  @AtEachLevel
  void everyLengthBetweenGuardPages(Level level) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment page = Machine.guardedPage(arena);
      page.copyFrom(MemorySegment.ofArray(Bytes.RANDOM.array(random, Machine.PAGE)));
      for (Scaled layout : layouts()) {
        for (int count = layout.xGroup(); count <= 320; count += layout.xGroup()) {
          long last = Machine.PAGE - layout.storage().byteSize(count);
          check(level, layout, page, new long[] {0, last, 1, 7, last, 0}, count, Bytes.RANDOM);
        }
      }
    }
  }

  @AtEachLevel
  void extremeCodesInTheLongestRowsDoNotSaturate(Level level) {
    for (Scaled layout : layouts()) {
      for (Bytes codes : Bytes.values()) {
        byte[] memory = codes.array(random, layout.maxCount());
        check(level, layout, memory, new long[] {0, 0}, layout.maxCount(), Bytes.MOST_NEGATIVE);
        check(level, layout, memory, new long[] {0}, layout.maxCount(), Bytes.MOST_POSITIVE);
      }
    }
  }

  private static int value(DType dtype, int code) {
    return switch (dtype) {
      case I4 -> code << 28 >> 28;
      case I8 -> (byte) code;
      case F4E2M1 -> code < 8 ? DOUBLED_F4[code] : -DOUBLED_F4[code - 8];
      default -> code;
    };
  }

  /** The sides of the second row, and those past the last, are NaN: no other row may see them. */
  private void check(
      Level level, Scaled layout, Object memory, long[] starts, int count, Bytes fill) {
    DType dtype = layout.storage();
    int groups = Math.ceilDiv(count, layout.group());
    Vectors vectors = new Vectors(Machine.loops(level).rowProducts(layout));
    byte[][] x = new byte[vectors.count()][count];
    int shared = random.nextInt(4);
    for (int v = 0; v < x.length; v++) {
      for (int i = 0; i < count; i++) {
        x[v][i] = fill.nextSymmetric(random);
        vectors.setByte(1 + v, i, dtype.bits() == 4, x[v][i]);
      }
      for (int g = 0; g < count / layout.xGroup(); g++) {
        vectors.words[(1 + v) * RowProducts.PITCH + RowLayout.X_SCALES + g] =
            random.nextInt(1, 1024) / 1024f;
      }
      vectors.words[(1 + v) * RowProducts.PITCH + Scaled.X_ZERO] = (float) (layout.lift() + shared);
    }
    float[] sides = new float[layout.sideWords(count)];
    Arrays.fill(sides, Float.NaN);
    for (int g = 0; g < starts.length * groups; g++) {
      if (g / groups != 1) {
        sides[g] = random.nextFloat(-1, 1);
        sides[RowLayout.ZEROS + g] = (float) random.nextInt(8);
      }
    }

    float[] sums = vectors.multiply(memory, starts, count, sides);
    for (int sum = 0; sum < x.length * starts.length; sum++) {
      int v = sum / starts.length;
      int r = sum % starts.length;
      int xScales = (1 + v) * RowProducts.PITCH + RowLayout.X_SCALES;
      double expected = 0;
      double magnitude = 0;
      for (int i = 0; i < count; i++) {
        int g = i / layout.group();
        double factor =
            (double) x[v][i] * vectors.words[xScales + i / layout.xGroup()] * sides[r * groups + g];
        int code = value(dtype, Vectors.code(Vectors.bytes(memory), starts[r], dtype.bits(), i));
        double zero = shared + (layout.zeros() ? sides[RowLayout.ZEROS + r * groups + g] : 0);
        expected += factor * (code - zero);
        magnitude += Math.abs(factor) * (Math.abs(code) + zero);
      }
      double bound = r == 1 ? 0 : (count / 32.0 + 8) * 0x1p-24 * magnitude;
      assertEquals(
          expected,
          sums[v * RowProducts.MAX_ROWS + r],
          bound,
          layout + ", row " + r + " of " + count);
    }
  }
}
