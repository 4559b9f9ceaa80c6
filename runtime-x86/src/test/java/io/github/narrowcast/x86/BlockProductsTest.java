package io.github.narrowcast.x86;

import static io.github.narrowcast.tile.BlockProducts.MAX_COUNT;
import static io.github.narrowcast.tile.BlockProducts.MAX_ROWS;
import static io.github.narrowcast.tile.BlockProducts.NOTES;
import static io.github.narrowcast.tile.BlockProducts.PITCH;
import static io.github.narrowcast.tile.BlockProducts.PLANE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.Format;
import io.github.narrowcast.tile.BlockProducts;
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
      check(level, format, 1, MAX_COUNT / format.blockLength(), Bytes.RANDOM, Bytes.RANDOM);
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
    BlockProducts products = Machine.loops(level).blockProducts(format);
    int count = row.length / format.blockBytes() * format.blockLength();
    byte[] x = new byte[PITCH];
    Arrays.fill(x, (byte) 1);
    float[] ones = new float[PITCH];
    Arrays.fill(ones, 1);
    float[] notes = notes(products, format, x, ones, count);
    int[] sums = new int[MAX_ROWS];
    products.multiply(x, notes, 0, 1, row, new long[MAX_ROWS], 1, count, sums);
    return Float.intBitsToFloat(sums[0]);
  }

  /** The words that a call has no use for are NaN. */
  private static float[] notes(
      BlockProducts products, Format format, byte[] x, float[] scales, int count) {
    int group = format == Format.Q6_K ? 16 : 32;
    float[] notes = new float[x.length / PITCH * NOTES];
    Arrays.fill(notes, Float.NaN);
    for (int v = 0; v < x.length / PITCH; v++) {
      for (int g = 0; g < count / group; g++) {
        int start = v * PITCH + g * group;
        int sum = 0;
        for (int i = start; i < start + group; i++) {
          sum += x[i];
        }
        notes[v * NOTES + g] = scales[start / 32];
        notes[v * NOTES + PLANE + g] = Float.intBitsToFloat(-products.zero() * sum);
        notes[v * NOTES + 2 * PLANE + g] = scales[start / 32] * (float) sum;
      }
    }
    return notes;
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
    BlockProducts products = Machine.loops(level).blockProducts(format);
    int count = blocks * format.blockLength();
    for (long start : starts) {
      for (int b = 0; b < blocks; b++) {
        drawFactors(format, block(format, view, start, b));
      }
    }
    byte[] x = new byte[(1 + products.vectors()) * PITCH];
    for (int i = 0; i < x.length; i++) {
      x[i] = fill.nextSymmetric(random);
    }
    float[] scales = new float[x.length / 32];
    for (int i = 0; i < scales.length; i++) {
      scales[i] = random.nextFloat(0.5f, 1);
    }
    float[] notes = notes(products, format, x, scales, count);

    int[] previous = {};
    for (int vectors = 1; vectors <= products.vectors(); vectors++) {
      int[] sums = new int[vectors * MAX_ROWS];
      products.multiply(
          x,
          notes,
          1,
          vectors,
          memory,
          Arrays.copyOf(starts, MAX_ROWS),
          starts.length,
          count,
          sums);
      for (int r = 0; r < starts.length; r++) {
        double expected = 0;
        double magnitude = 0;
        for (int b = 0, at = vectors * PITCH; b < blocks; b++) {
          ByteBuffer block = block(format, view, starts[r], b);
          for (int i = 0; i < format.blockLength(); i++, at++) {
            Weight weight = PlainBlocks.weight(format, block, i);
            double value = (double) x[at] * scales[at / 32];
            expected += value * (weight.scaled() + weight.minimum());
            magnitude += Math.abs(value) * (Math.abs(weight.scaled()) + Math.abs(weight.minimum()));
          }
        }
        float actual = Float.intBitsToFloat(sums[previous.length + r]);
        String what = format + ", " + blocks + " blocks, vector " + vectors;
        assertEquals(expected, actual, (count / 32.0 + 6) * 0x1p-24 * magnitude, what);
        for (int at = r; at < previous.length; at += MAX_ROWS) {
          assertEquals(previous[at], sums[at], what + " changed the bits of another");
        }
      }
      previous = sums;
    }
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
