package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.MAX_ROWS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.RowLayout.Sequential;
import io.github.narrowcast.tile.RowProducts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Every level runs the same routines. */
class SequentialRowsTest {
  static final List<Sequential> LAYOUTS =
      List.of(new Sequential(DType.F32), new Sequential(DType.BF16), new Sequential(DType.F16));

  private final Random random = new Random(12);

  @Test
  void sumsHaveTheBitsOfThePlainLoopBetweenGuardPages() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment page = Machine.guardedPage(arena);
      for (long at = 0; at < Machine.PAGE; at += 2) {
        // Near one as an f16, as a bf16 and as the upper half of a float.
        page.set(ValueLayout.JAVA_SHORT, at, (short) ((random.nextInt() & 0x83FF) | 0x3C00));
      }
      for (Sequential layout : LAYOUTS) {
        RowProducts products = Machine.loops(Level.AVX2).rowProducts(layout);
        for (int count = products.granule(); count <= 40; count += products.granule()) {
          long bytes = layout.storage().byteSize(count);
          long last = Machine.PAGE - bytes;
          check(products, layout, page, new long[] {0, last, 4, 8, last}, count);
          long[] even = LongStream.rangeClosed(-18, 0).map(r -> last + r * bytes).toArray();
          check(products, layout, page, even, count);
        }
      }
    }
  }

  private void check(
      RowProducts products, Sequential layout, MemorySegment memory, long[] starts, int count) {
    DType dtype = layout.storage();
    Vectors vectors = new Vectors(products);
    float[][] x = new float[vectors.count()][count];
    for (int v = 0; v < x.length; v++) {
      for (int i = 0; i < count; i++) {
        x[v][i] = (float) random.nextGaussian() * 1000;
        vectors.setFloat(1 + v, i, false, x[v][i]);
      }
    }
    float[] sums = vectors.multiply(memory, starts, count, Vectors.NO_SIDES);
    for (int v = 0; v < x.length; v++) {
      for (int r = 0; r < starts.length; r++) {
        float expected = Vectors.BEFORE;
        for (int i = 0; i < count; i++) {
          int code = Vectors.code(memory, starts[r], dtype.bits(), i);
          expected += x[v][i] * (float) FloatRowsTest.value(dtype, code);
        }
        assertEquals(expected, sums[v * MAX_ROWS + r], layout + ", " + count + " terms");
      }
    }
  }
}
