package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.RefusalTest.refused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.narrowcast.tile.BlockRounding;
import io.github.narrowcast.tile.RoundedLayout;
import io.github.narrowcast.tile.RoundedLayout.Form;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowLayout.Blocks;
import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.tile.VectorRounding;
import io.github.narrowcast.x86.Machine.AtEachLevel;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RoundingTest {
  static final List<RoundedLayout> LAYOUTS =
      Stream.of(Form.values())
          .flatMap(
              form -> Stream.of(new RoundedLayout(form, 16, 32), new RoundedLayout(form, 32, 8)))
          .toList();

  private static final int BLOCK = 32;
  private static final int AT = 3;

  private static final float[] ODD = {
    Float.NaN,
    Float.intBitsToFloat(0xFF800123),
    Float.NEGATIVE_INFINITY,
    Float.MAX_VALUE,
    65520f * 127,
    Math.nextDown(65520f) * 127,
    -0f,
    Float.MIN_VALUE
  };

  private final Random random = new Random(8);

  @AtEachLevel
  void blocksOfEveryMagnitude(Level level) {
    for (int blocks : new int[] {4, 5, 6, 7, 8, 8195}) {
      float[] run = new float[AT + blocks * BLOCK];
      for (int at = AT; at < run.length; at += BLOCK) {
        fill(run, at);
      }
      byte[] codes = new byte[blocks * BLOCK + 1];
      float[] scales = new float[blocks + 1];
      byte[] expectedCodes = codes.clone();
      float[] expectedScales = scales.clone();
      for (int b = 0; b < blocks; b++) {
        float[] block = Arrays.copyOfRange(run, AT + b * BLOCK, AT + (b + 1) * BLOCK);
        expectedScales[b] = round(block, expectedCodes, b * BLOCK);
      }
      Machine.loops(level).rounding.round(run, AT, blocks, codes, scales);
      assertArrayEquals(expectedCodes, codes);
      assertArrayEquals(Bytes.bits(expectedScales), Bytes.bits(scales));
    }
  }

  @AtEachLevel
  void layoutsGetTheirWordsAndNoOthers(Level level) {
    for (RoundedLayout layout : LAYOUTS) {
      for (int blocks : new int[] {4, 5, 7, 8, 13, RowLayout.QUANTIZED_COUNT / BLOCK}) {
        float[] run = new float[AT + blocks * BLOCK];
        float[] words = Bytes.RANDOM.words(random, 1 + RowProducts.PITCH);
        int[] expected = Bytes.bits(words);
        for (int b = 0; b < blocks; b++) {
          fill(run, AT + b * BLOCK);
          byte[] codes = new byte[BLOCK];
          float scale =
              round(Arrays.copyOfRange(run, AT + b * BLOCK, AT + (b + 1) * BLOCK), codes, 0);
          for (int i = 0; i < BLOCK; i += layout.group()) {
            byte[] group = Arrays.copyOfRange(codes, i, i + layout.group());
            lay(
                layout,
                (b * BLOCK + i) / layout.group(),
                group,
                scale,
                MemorySegment.ofArray(expected).asSlice(Integer.BYTES));
          }
        }
        Machine.loops(level).rounding(layout).round(run, AT, blocks, words, 1);
        assertArrayEquals(expected, Bytes.bits(words), layout + ", " + blocks);
      }
    }
  }

  private static void lay(
      RoundedLayout layout, int group, byte[] codes, float scale, MemorySegment to) {
    int step = group * (codes.length / 4 + 3);
    int sum = 0;
    for (int i = 0; i < codes.length; i++) {
      int element = group * codes.length + i;
      int place =
          switch (layout.form()) {
            case STEPS -> 4 * step + i;
            case VECTOR -> element;
            case SPLIT_VECTOR -> i % 2 * 4 * RowProducts.PLANE + element / 2;
          };
      to.set(ValueLayout.JAVA_BYTE, place, codes[i]);
      sum += codes[i];
    }
    boolean steps = layout.form() == Form.STEPS;
    int sides = step + codes.length / 4;
    to.setAtIndex(ValueLayout.JAVA_FLOAT, steps ? sides : RowLayout.X_SCALES + group, scale);
    if (layout.form() != Form.SPLIT_VECTOR) {
      to.setAtIndex(
          ValueLayout.JAVA_INT,
          steps ? sides + 1 : Blocks.X_CORRECTIONS + group,
          -layout.zero() * sum);
      to.setAtIndex(
          ValueLayout.JAVA_FLOAT, steps ? sides + 2 : Blocks.X_SUMS + group, scale * (float) sum);
    }
  }

  /** Half of the blocks have a scale that is a power of two, and so are full of ties. */
  private void fill(float[] run, int at) {
    int exponent = random.nextInt(-152, 20);
    boolean ties = random.nextBoolean();
    for (int i = 0; i < BLOCK; i++) {
      float value = ties ? random.nextInt(-254, 255) / 2f : random.nextFloat(-127, 127);
      run[at + i] = Math.scalb(value, exponent);
    }
    if (ties) {
      run[at + random.nextInt(BLOCK)] = Math.scalb(-127f, exponent);
    }
    if (random.nextInt(8) == 0) {
      run[at + random.nextInt(BLOCK)] = ODD[random.nextInt(ODD.length)];
    }
  }

  private static float round(float[] block, byte[] codes, int at) {
    float largest = 0;
    for (float value : block) {
      largest = Math.max(largest, Math.abs(value));
    }
    float inverse = 1 / (largest / 127);
    float stored = Float.float16ToFloat(Float.floatToFloat16(largest / 127));
    if (!Float.isFinite(stored)) {
      return Float.NaN;
    }
    for (int i = 0; Float.isFinite(inverse) && i < BLOCK; i++) {
      float product = block[i] * inverse;
      codes[at + i] = (byte) Math.copySign(Math.floor(Math.abs(product) + 0.5), product);
    }
    return stored;
  }

  @Test
  void whatDoesNotFitIsRefused() {
    BlockRounding rounding = Machine.loops(Level.AVX2).rounding;
    float[] run = new float[4 * BLOCK];
    byte[] codes = new byte[4 * BLOCK];
    refused("blocks is 3", () -> rounding.round(run, 0, 3, codes, run));
    refused("run needs", () -> rounding.round(run, 1, 4, codes, run));
    refused("run needs", () -> rounding.round(run, -1, 4, codes, run));
    refused("codes needs", () -> rounding.round(run, 0, 4, new byte[4 * BLOCK - 1], run));
    refused("scales needs", () -> rounding.round(run, 0, 4, codes, new float[3]));
  }

  @Test
  void aLayoutThatDoesNotFitIsRefused() {
    VectorRounding steps = Machine.loops(Level.AVX2).rounding(new RoundedLayout(Form.STEPS, 32, 0));
    VectorRounding vector =
        Machine.loops(Level.AVX2).rounding(new RoundedLayout(Form.VECTOR, 32, 0));
    float[] run = new float[4 * BLOCK];
    float[] words = new float[44];
    steps.round(run, 0, 4, words, 0);
    refused("words needs 44", () -> steps.round(run, 0, 4, words, 1));
    refused("words needs", () -> vector.round(run, 0, 4, words, 0));
    refused("run needs", () -> steps.round(run, 1, 4, words, 0));
    refused("blocks is 3", () -> steps.round(run, 0, 3, words, 0));
    refused("blocks is 257", () -> vector.round(run, 0, 257, words, 0));
  }
}
