package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.RowProducts.MAX_ROWS;
import static io.github.narrowcast.tile.RowProducts.PITCH;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.Format;
import io.github.narrowcast.Metric;
import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Blocks;
import io.github.narrowcast.tile.RowLayout.FloatBlocks;
import io.github.narrowcast.tile.RowLayout.Kept;
import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.x86.Machine.AtEachLevel;
import io.github.narrowcast.x86.PlainBlocks.Weight;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;

class BlockProductsTest {
  private final Random random = new Random(3);

  @AtEachLevel
  void everyFormatAtEveryShape(Level level) {
    for (Format format : Format.values()) {
      for (int blocks = 1; blocks <= 9; blocks++) {
        check(level, format, blocks, blocks, Bytes.RANDOM, Bytes.RANDOM);
      }
      check(level, format, MAX_ROWS, 1, Bytes.RANDOM, Bytes.RANDOM);
      check(
          level,
          format,
          2,
          RowLayout.FLOAT_COUNT / format.blockLength(),
          Bytes.RANDOM,
          Bytes.RANDOM);
      check(
          level,
          format,
          1,
          RowLayout.QUANTIZED_COUNT / format.blockLength(),
          Bytes.RANDOM,
          Bytes.RANDOM);
    }
  }

  @AtEachLevel
  void extremeCodesDoNotSaturate(Level level) {
    for (Format format : Format.values()) {
      for (Bytes x : Bytes.values()) {
        for (Bytes codes : Bytes.values()) {
          check(level, format, 1, 5, x, codes);
        }
      }
    }
  }

  @AtEachLevel
  void everyPowerOfTwoScalesABlock(Level level) {
    byte[] block = new byte[Format.MXFP4.blockBytes()];
    block[1] = 1;
    for (int code = 0; code < 256; code++) {
      block[0] = (byte) code;
      assertEquals(Math.scalb(1f, code - 128), sumOfWeights(level, Format.MXFP4, block));
    }
  }

  @AtEachLevel
  void aNaNFactorInAnyBlockMakesTheSumNaN(Level level) {
    for (Format format : Format.values()) {
      for (int factor : PlainBlocks.factors(format)) {
        for (int block = 0; block < 5; block++) {
          byte[] row = new byte[5 * format.blockBytes()];
          assertEquals(0, sumOfWeights(level, format, row), 0);
          row[block * format.blockBytes() + factor + 1] = 0x7E;
          assertEquals(Float.NaN, sumOfWeights(level, format, row));
        }
      }
    }
  }

  @AtEachLevel
  void nothingBeforeOrAfterARowIsRead(Level level) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment page = Machine.guardedPage(arena);
      for (Format format : Format.values()) {
        for (int blocks = 1; blocks <= 9; blocks++) {
          page.copyFrom(MemorySegment.ofArray(Bytes.RANDOM.array(random, Machine.PAGE)));
          long[] starts = {0, Machine.PAGE - (long) blocks * format.blockBytes(), 0};
          check(level, format, page, page.asByteBuffer(), starts, blocks, Bytes.RANDOM);
        }
      }
    }
  }

  private static float sumOfWeights(Level level, Format format, byte[] row) {
    int count = row.length / format.blockBytes() * format.blockLength();
    Vectors vectors = new Vectors(Machine.loops(level).rowProducts(new Blocks(format)));
    float[] ones = new float[count];
    Arrays.fill(ones, 1);
    byte[] x = new byte[count];
    Arrays.fill(x, (byte) 1);
    lay(vectors, 1, format, x, ones);
    float sum = vectors.multiply(row, new long[1], count, room(count))[0];
    Vectors floats = new Vectors(Machine.loops(level).rowProducts(new FloatBlocks(format, null)));
    Arrays.fill(floats.words, 1);
    assertEquals(
        sum, floats.multiply(row, new long[1], count, room(count))[0], 0, "against floats");
    return sum;
  }

  private static float[] room(int count) {
    return new float[6 * count + 16];
  }

  /** The words that a call has no use for are NaN. */
  private static void lay(Vectors vectors, int v, Format format, byte[] x, float[] scales) {
    int group = format == Format.Q6_K ? 16 : 32;
    float[] words = vectors.words;
    Arrays.fill(words, v * PITCH, (v + 1) * PITCH, Float.NaN);
    for (int start = 0, at = v * PITCH; start < x.length; start += group, at++) {
      int sum = 0;
      for (int i = start; i < start + group; i++) {
        vectors.setByte(v, i, false, x[i]);
        sum += x[i];
      }
      words[at + RowLayout.X_SCALES] = scales[start / 32];
      words[at + Blocks.X_CORRECTIONS] =
          Float.intBitsToFloat(-BlockLayout.of(format).unsignedZero() * sum);
      words[at + Blocks.X_SUMS] = scales[start / 32] * (float) sum;
    }
  }

  private void check(Level level, Format format, int rows, int blocks, Bytes x, Bytes codes) {
    int pitch = blocks * format.blockBytes() + 3;
    byte[] memory = codes.array(random, rows * pitch);
    long[] starts = new long[rows];
    Arrays.setAll(starts, r -> (rows - 1L - r) * pitch + 3);
    check(level, format, memory, ByteBuffer.wrap(memory), starts, blocks, x);
  }

  private void check(
      Level level,
      Format format,
      Object memory,
      ByteBuffer view,
      long[] starts,
      int blocks,
      Bytes fill) {
    RowProducts products = Machine.loops(level).rowProducts(new Blocks(format));
    int count = blocks * format.blockLength();
    for (long start : starts) {
      for (int b = 0; b < blocks; b++) {
        drawFactors(format, block(format, view, start, b));
      }
    }
    Vectors vectors = new Vectors(products);
    byte[][] x = new byte[products.vectors()][count];
    float[][] scales = new float[x.length][count / 32];
    for (int v = 0; v < x.length; v++) {
      for (int i = 0; i < count; i++) {
        x[v][i] = fill.nextSymmetric(random);
        scales[v][i / 32] = random.nextFloat(0.5f, 1);
      }
      lay(vectors, 1 + v, format, x[v], scales[v]);
    }

    float[] sums = vectors.multiply(memory, starts, count, room(count));
    if (count <= RowLayout.FLOAT_COUNT) {
      for (Metric metric : FloatRowsTest.METRICS) {
        checkFloats(level, new FloatBlocks(format, metric), memory, view, starts, count);
      }
    }
    for (int v = 0; v < x.length; v++) {
      for (int r = 0; r < starts.length; r++) {
        double expected = 0;
        double magnitude = 0;
        for (int b = 0, at = 0; b < blocks; b++) {
          ByteBuffer block = block(format, view, starts[r], b);
          for (int i = 0; i < format.blockLength(); i++, at++) {
            Weight weight = PlainBlocks.weight(format, block, i);
            double value = (double) x[v][at] * scales[v][at / 32];
            expected += value * (weight.scaled() + weight.minimum());
            magnitude += Math.abs(value) * (Math.abs(weight.scaled()) + Math.abs(weight.minimum()));
          }
        }
        String what = format + ", " + blocks + " blocks, vector " + v;
        assertEquals(
            expected, sums[v * MAX_ROWS + r], (count / 32.0 + 6) * 0x1p-24 * magnitude, what);
      }
    }
  }

  /** A weight counts with its own magnitude, however its two parts cancel. */
  private void checkFloats(
      Level level, FloatBlocks layout, Object memory, ByteBuffer view, long[] starts, int count) {
    RowProducts products = Machine.loops(level).rowProducts(layout);
    Vectors vectors = new Vectors(products);
    for (int v = 1; v <= products.vectors(); v++) {
      for (int i = 0; i < count; i++) {
        vectors.setFloat(v, i, false, random.nextFloat(-1, 1));
      }
    }
    float[] sums = vectors.multiply(memory, starts, count, room(count));
    RowProducts kept = Machine.loops(level).rowProducts(new Kept(false));
    vectors.checkKept(kept, memory, starts, count, room(count), sums);
    double error = (count / 8.0 + 6) * 0x1p-24;
    for (int r = 0; r < starts.length; r++) {
      double[] weights = weights(layout.storage(), view, starts[r], count);
      for (int v = 0; v < products.vectors(); v++) {
        double expected = 0;
        double magnitude = 0;
        for (int i = 0; i < count; i++) {
          double x = vectors.words[(1 + v) * PITCH + i];
          double term =
              layout.metric() == Metric.SQUARED_L2 ? Math.pow(x - weights[i], 2) : x * weights[i];
          expected += term;
          magnitude += Math.abs(term);
        }
        assertEquals(expected, sums[v * MAX_ROWS + r], error * magnitude, layout::toString);
      }
      if (layout.metric() == Metric.COSINE) {
        double squares = Arrays.stream(weights).map(weight -> weight * weight).sum();
        assertEquals(squares, sums[RowProducts.SQUARES + r], error * squares, layout::toString);
      }
    }
  }

  private static double[] weights(Format format, ByteBuffer view, long start, int count) {
    double[] weights = new double[count];
    for (int i = 0; i < count; i++) {
      ByteBuffer block = block(format, view, start, i / format.blockLength());
      Weight weight = PlainBlocks.weight(format, block, i % format.blockLength());
      weights[i] = (float) (weight.scaled() + weight.minimum());
    }
    return weights;
  }

  private void drawFactors(Format format, ByteBuffer block) {
    for (int factor : PlainBlocks.factors(format)) {
      block.putShort(factor, Float.floatToFloat16(random.nextFloat(-1, 1)));
    }
    if (format == Format.MXFP4) {
      block.put(0, (byte) random.nextInt(124, 130));
    }
  }

  private static ByteBuffer block(Format format, ByteBuffer view, long start, int block) {
    return view.slice((int) start + block * format.blockBytes(), format.blockBytes())
        .order(LITTLE_ENDIAN);
  }
}
