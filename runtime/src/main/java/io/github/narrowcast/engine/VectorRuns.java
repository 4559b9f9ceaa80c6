package io.github.narrowcast.engine;

import static io.github.narrowcast.spi.Exact.BYTES_16;
import static io.github.narrowcast.spi.Exact.BYTE_VECTOR;
import static io.github.narrowcast.spi.Exact.FLOAT_VECTOR;
import static io.github.narrowcast.spi.Exact.LANE_BYTE_VECTOR;
import static io.github.narrowcast.spi.Lanes.BYTES;
import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.INTS;
import static io.github.narrowcast.spi.Lanes.LANES;
import static io.github.narrowcast.spi.Lanes.LANE_BYTES;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.B2I;
import static jdk.incubator.vector.VectorOperators.F2I;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.I2B;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.LT;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.XOR;

import io.github.narrowcast.Metric;
import io.github.narrowcast.engine.Runs.Reach;
import io.github.narrowcast.spi.Lanes;
import io.github.narrowcast.tile.Tile;
import io.github.narrowcast.tile.Word;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import org.jspecify.annotations.Nullable;

/** {@link Runs} on the Vector API. */
final class VectorRuns extends Runs {
  /** Adding this and taking it away rounds to the nearest integer, below 2^22. */
  private static final float ROUNDER = 0x1.8p23f;

  /** The bits of the least magnitude that rounds to an infinite f16. */
  private static final int F16_OVERFLOW = Float.floatToRawIntBits(65520);

  private static final int INFINITY = 0x7F800000;
  private static final int NAN = 0x7FC00000;

  private VectorRuns() {}

  /** Typed as its superclass, so that the scalar path never loads this class. */
  static Runs create() {
    return new VectorRuns();
  }

  @Override
  Tile tile(Word word) {
    if (word == Word.FLOATS) {
      return Platform.MANY_REGISTERS ? new FmaTile() : new TallFmaTile();
    }
    return word == Word.INTS ? new IntTile() : new SequentialTile();
  }

  @Override
  void fill(float[] run, int at, int count, float word) {
    FloatVector words = FloatVector.broadcast(FLOATS, word);
    for (int i = 0; i < count; i += LANES) {
      words.intoArray(run, at + i);
    }
  }

  @Override
  void copy(float[] from, int at, int pitch, int rows, int width, float[] to, int toAt) {
    if (width % LANES != 0) {
      super.copy(from, at, pitch, rows, width, to, toAt);
      return;
    }
    for (int i = 0; i < width; i += LANES) {
      for (int r = 0; r < rows; r++) {
        FLOAT_VECTOR
            .cast(FloatVector.fromArray(FLOATS, from, at + r * pitch + i))
            .intoArray(to, toAt + r * width + i);
      }
    }
  }

  @Override
  void clearColumns(float[] panel, int at, int rows, int width, int used) {
    if (width % LANES != 0) {
      super.clearColumns(panel, at, rows, width, used);
      return;
    }
    for (int j = used & -LANES; j < width; j += LANES) {
      IntVector kept = IntVector.zero(INTS).blend(-1, INTS.indexInRange(j, used));
      for (int i = at + j; i < at + rows * width; i += width) {
        FLOAT_VECTOR
            .cast(
                FloatVector.fromArray(FLOATS, panel, i)
                    .reinterpretAsInts()
                    .and(kept)
                    .reinterpretAsFloats())
            .intoArray(panel, i);
      }
    }
  }

  @Override
  void cosines(Metric metric, boolean ints, float[] sums, int plane) {
    for (int i = 0; ints && i < 3 * plane; i += LANES) {
      FLOAT_VECTOR
          .cast(FloatVector.fromArray(FLOATS, sums, i).reinterpretAsInts().convert(I2F, 0))
          .intoArray(sums, i);
    }
    float sign = metric == Metric.COSINE ? -1 : 1;
    float start = metric == Metric.COSINE ? 1 : -0f;
    for (int i = 0; i < plane; i += LANES) {
      FloatVector a = FloatVector.fromArray(FLOATS, sums, plane + i).sqrt();
      FloatVector norms = a.mul(FloatVector.fromArray(FLOATS, sums, 2 * plane + i).sqrt());
      FloatVector ratio = FloatVector.fromArray(FLOATS, sums, i).div(norms);
      ratio = ratio.blend(1, ratio.compare(GT, 1)).blend(-1, ratio.compare(LT, -1));
      ratio = ratio.blend(Float.NaN, norms.eq(0).or(norms.eq(Float.POSITIVE_INFINITY)));
      ratio.mul(sign).add(start).intoArray(sums, i);
    }
  }

  @Override
  void rescale(float[] run, int at, int count, float factor, boolean divides) {
    FloatVector by = FloatVector.broadcast(FLOATS, factor);
    for (int i = at; divides && i < at + count; i += LANES) {
      FloatVector.fromArray(FLOATS, run, i).div(by).intoArray(run, i);
    }
    for (int i = at; !divides && i < at + count; i += LANES) {
      FloatVector.fromArray(FLOATS, run, i).mul(by).intoArray(run, i);
    }
  }

  @Override
  void transpose(
      float[] from,
      int at,
      int pitch,
      int rows,
      int columns,
      float[] to,
      int toAt,
      int toPitch,
      Scratch spare) {
    Transposer.transpose(from, at, pitch, rows, columns, to, toAt, toPitch, spare);
  }

  @Override
  void addAsInts(float[] from, int at, float[] to, int toAt, int count, boolean add) {
    int keep = add ? -1 : 0;
    for (int i = 0; i < count; i += LANES) {
      IntVector before = FloatVector.fromArray(FLOATS, to, toAt + i).reinterpretAsInts().and(keep);
      FLOAT_VECTOR
          .cast(
              before
                  .add(FloatVector.fromArray(FLOATS, from, at + i).convert(F2I, 0))
                  .reinterpretAsFloats())
          .intoArray(to, toAt + i);
    }
  }

  /** Whether no vector straddles two groups. */
  private static boolean fitsGroups(int count, int step, int skipped) {
    return count <= step - skipped || (step | skipped) % LANES == 0;
  }

  @Override
  void dequantize(
      float[] run,
      int at,
      int count,
      float[] zeros,
      float[] scales,
      int first,
      int step,
      int skipped) {
    if (step == 1) {
      for (int i = 0; i < count; i += LANES) {
        FloatVector.fromArray(FLOATS, run, at + i)
            .sub(FloatVector.fromArray(FLOATS, zeros, first + i))
            .mul(FloatVector.fromArray(FLOATS, scales, first + i))
            .intoArray(run, at + i);
      }
    } else if (fitsGroups(count, step, skipped)) {
      for (int i = 0, g = first, left = step - skipped; i < count; i += LANES, left -= LANES) {
        g += left > 0 ? 0 : 1;
        left = left > 0 ? left : step;
        FloatVector.fromArray(FLOATS, run, at + i)
            .sub(zeros[g])
            .mul(scales[g])
            .intoArray(run, at + i);
      }
    } else {
      super.dequantize(run, at, count, zeros, scales, first, step, skipped);
    }
  }

  @Override
  void quantize(
      float[] run,
      int at,
      int count,
      float[] zeros,
      float[] scales,
      int first,
      int step,
      int skipped,
      boolean rounds) {
    // Adding -0 changes nothing, not even the sign of a zero.
    float up = rounds ? ROUNDER : -0f;
    float down = rounds ? -ROUNDER : -0f;
    if (step == 1) {
      for (int i = 0; i < count; i += LANES) {
        FloatVector value =
            FloatVector.fromArray(FLOATS, run, at + i)
                .div(FloatVector.fromArray(FLOATS, scales, first + i));
        FloatVector zero = FloatVector.fromArray(FLOATS, zeros, first + i);
        value.add(up).add(down).sub(zero.mul(-1).add(0f)).intoArray(run, at + i);
      }
    } else if (fitsGroups(count, step, skipped)) {
      for (int i = 0, g = first, left = step - skipped; i < count; i += LANES, left -= LANES) {
        g += left > 0 ? 0 : 1;
        left = left > 0 ? left : step;
        FloatVector value = FloatVector.fromArray(FLOATS, run, at + i).div(scales[g]);
        value.add(up).add(down).sub(0 - zeros[g]).intoArray(run, at + i);
      }
    } else {
      super.quantize(run, at, count, zeros, scales, first, step, skipped, rounds);
    }
  }

  @Override
  void widen(
      byte[] codes,
      float[] scales,
      float @Nullable [] minimums,
      int group,
      int count,
      float[] run,
      int at) {
    int shift = Integer.numberOfTrailingZeros(group);
    for (int i = 0; i < count; i += LANES) {
      FloatVector code =
          (FloatVector)
              ByteVector.fromArray(LANE_BYTES, codes, i).convertShape(B2I, INTS, 0).convert(I2F, 0);
      float minimum = minimums == null ? -0f : minimums[i >> shift];
      code.mul(scales[i >> shift]).add(minimum).intoArray(run, at + i);
    }
  }

  @Override
  void extremes(float[] run, int at, int count, int step, Reach reach, float[] largest, int first) {
    int flip = reach.flip;
    int mask = reach.mask;
    int whole = count & -LANES;
    if (step == 1) {
      for (int i = 0; i < count; i += LANES) {
        IntVector bits = FloatVector.fromArray(FLOATS, run, at + i).reinterpretAsInts();
        IntVector before = FloatVector.fromArray(FLOATS, largest, first + i).reinterpretAsInts();
        FLOAT_VECTOR
            .cast(bits.lanewise(XOR, flip).and(mask).max(before).reinterpretAsFloats())
            .intoArray(largest, first + i);
      }
    } else if (step % LANES == 0) {
      for (int from = 0, g = first; from < whole; from += step, g++) {
        IntVector most = IntVector.broadcast(INTS, Float.floatToRawIntBits(largest[g]));
        for (int i = from, end = Math.min(whole, from + step); i < end; i += LANES) {
          IntVector bits = FloatVector.fromArray(FLOATS, run, at + i).reinterpretAsInts();
          most = bits.lanewise(XOR, flip).and(mask).max(most);
        }
        largest[g] = Float.intBitsToFloat(most.reduceLanes(MAX));
      }
      if (whole < count) {
        int last = first + whole / step;
        largest[last] = extreme(run, at + whole, at + count, reach, largest[last]);
      }
    } else {
      super.extremes(run, at, count, step, reach, largest, first);
    }
  }

  @Override
  void range(float[] run, int at, int count, float[] up, float[] down, int entry) {
    int whole = count & -2 * LANES;
    super.range(run, at + whole, count - whole, up, down, entry);
    IntVector high = IntVector.broadcast(INTS, Float.floatToRawIntBits(up[entry]));
    IntVector low = IntVector.broadcast(INTS, Float.floatToRawIntBits(down[entry]));
    for (int i = 0; i < whole; i += 2 * Lanes.step()) {
      IntVector a = FloatVector.fromArray(FLOATS, run, at + i).reinterpretAsInts();
      IntVector b = FloatVector.fromArray(FLOATS, run, at + i + LANES).reinterpretAsInts();
      high = a.max(b).max(high);
      low = a.lanewise(XOR, Integer.MIN_VALUE).max(b.lanewise(XOR, Integer.MIN_VALUE)).max(low);
    }
    up[entry] = Float.intBitsToFloat(IntVector.zero(INTS).max(high).reduceLanes(MAX));
    down[entry] = Float.intBitsToFloat(IntVector.zero(INTS).max(low).reduceLanes(MAX));
  }

  @Override
  void blockExtremes(float[] run, int at, int blocks, Reach reach, float[] largest) {
    GroupFolds.blockExtremes(run, at, blocks, reach, largest);
  }

  @Override
  void blockScales(float[] extremes, int blocks, float code, float[] inverses) {
    FloatVector codes = FloatVector.broadcast(FLOATS, code);
    FloatVector ones = FloatVector.broadcast(FLOATS, 1);
    for (int b = 0; b < blocks; b += Lanes.step()) {
      FloatVector scale = FloatVector.fromArray(FLOATS, extremes, b).div(codes);
      IntVector inverse = ones.div(scale).reinterpretAsInts();
      IntVector size = scale.reinterpretAsInts().and(Integer.MAX_VALUE);
      // The last place of this number is that of the scale as an f16, so adding it rounds.
      FloatVector rounder = size.and(INFINITY).max(0x38800000).add(13 << 23).reinterpretAsFloats();
      IntVector rounded = size.reinterpretAsFloats().add(rounder).sub(rounder).reinterpretAsInts();
      IntVector stored = scale.reinterpretAsInts().and(Integer.MIN_VALUE).or(rounded);
      // All ones where a number is in range. Methods on masks would box once this is inlined.
      IntVector fits = size.sub(F16_OVERFLOW).lanewise(ASHR, 31);
      IntVector finite = inverse.and(Integer.MAX_VALUE).sub(INFINITY).lanewise(ASHR, 31);
      IntVector storedOrNaN = stored.lanewise(XOR, NAN).and(fits).lanewise(XOR, NAN);
      FLOAT_VECTOR.cast(storedOrNaN.reinterpretAsFloats()).intoArray(extremes, b);
      FLOAT_VECTOR.cast(inverse.and(fits).and(finite).reinterpretAsFloats()).intoArray(inverses, b);
    }
  }

  @Override
  void round(
      float[] run, int at, int blocks, float[] multipliers, float addend, int cap, byte[] codes) {
    FloatVector up = FloatVector.broadcast(FLOATS, addend);
    FloatVector down = FloatVector.broadcast(FLOATS, addend == 0 ? 0 : 0.5f);
    IntVector most = IntVector.broadcast(INTS, Float.floatToRawIntBits(ROUNDER) + cap);
    for (int b = 0; b < blocks; b++) {
      FloatVector multiplier = FloatVector.broadcast(FLOATS, multipliers[b]);
      for (int j = 0; j < Ggml.BLOCK; j += LANES) {
        int i = b * Ggml.BLOCK + j;
        FloatVector product = FloatVector.fromArray(FLOATS, run, at + i).mul(multiplier);
        // The last bit of a tie is 0, so setting it breaks ties away from zero and changes no
        // other.
        FloatVector untied =
            product.add(up).sub(down).reinterpretAsInts().or(1).reinterpretAsFloats();
        IntVector code = untied.add(ROUNDER).reinterpretAsInts().min(most);
        LANE_BYTE_VECTOR.cast(code.convertShape(I2B, LANE_BYTES, 0)).intoArray(codes, i);
      }
    }
  }

  @Override
  void pairHalves(byte[] codes, int at, byte[] out, int outAt) {
    IntVector low = ByteVector.fromArray(ByteVector.SPECIES_128, codes, at).reinterpretAsInts();
    IntVector high =
        ByteVector.fromArray(ByteVector.SPECIES_128, codes, at + 16).reinterpretAsInts();
    BYTES_16.cast(low.or(high.lanewise(LSHL, 4)).reinterpretAsBytes()).intoArray(out, outAt);
  }

  @Override
  void dropNibble(byte[] bytes, int at, int count) {
    int whole = count & -BYTES.length();
    for (int i = at; i < at + whole; i += BYTES.length()) {
      IntVector here = ByteVector.fromArray(BYTES, bytes, i).reinterpretAsInts();
      IntVector next = ByteVector.fromArray(BYTES, bytes, i + 1).reinterpretAsInts();
      IntVector moved = here.lanewise(LSHR, 4).or(next.lanewise(LSHL, 4).and(0xF0000000));
      BYTE_VECTOR.cast(moved.reinterpretAsBytes()).intoArray(bytes, i);
    }
    super.dropNibble(bytes, at + whole, count - whole);
  }
}
