package io.github.narrowcast.benchmarks;

import io.github.narrowcast.DType;
import io.github.narrowcast.benchmarks.Buffer.Placement;
import io.github.narrowcast.tile.Accelerator;
import io.github.narrowcast.tile.Tile;
import io.github.narrowcast.tile.Word;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceLoader;

/** Loops that measure what one core of the machine can do. */
final class Probes {
  /** The name of the case that holds them all. */
  static final String CASE = "limits";

  static final Contender F32 = new Contender("f32 peak", Engine.MACHINE, Fma.FLOPS, _ -> fma());

  private static final long SMALLEST_READ = 1 << 14;
  private static final long LARGEST_READ = 1 << 28;

  /** So deep that calling a tile and storing its sums cost nothing. */
  private static final int TILE_STEPS = 512;

  /** A multiple of the rows of every tile. */
  private static final int TILE_ROWS = 48;

  /** A multiple of the columns of every tile. */
  private static final int TILE_COLUMNS = 64;

  private static final Contender INT8 = tile("int8 peak", DType.I8, Word.BYTES);
  private static final Contender BF16 = tile("bf16 peak", DType.BF16, Word.BF16_PAIRS);

  private Probes() {}

  static List<Contender> all() {
    List<Contender> all = new ArrayList<>(List.of(F32, BF16, INT8));
    for (long bytes = SMALLEST_READ; bytes <= LARGEST_READ; bytes *= 2) {
      all.addAll(bandwidth(bytes));
    }
    return all;
  }

  /** The probes of which the fastest that runs is this peak. */
  static List<Contender> arithmetic(Peak peak) {
    return switch (peak) {
      case NONE -> List.of();
      case F32 -> List.of(F32);
      case BF16 -> List.of(F32, BF16);
      case INT8 -> List.of(F32, INT8);
    };
  }

  /** The probes for a working set, which is rounded down so that its limit is never too low. */
  static List<Contender> bandwidth(long workingSet) {
    return workingSet == 0
        ? List.of()
        : reads(Long.highestOneBit(Math.clamp(workingSet, SMALLEST_READ, LARGEST_READ)));
  }

  /** Reads of {@code bytes} as one stream and as several, which some prefetchers serve faster. */
  static List<Contender> reads(long bytes) {
    String size = bytes < 1 << 20 ? (bytes >> 10) + " KB" : (bytes >> 20) + " MB";
    return List.of(
        read("read " + size, bytes, false), read("read " + size + ", 4 streams", bytes, true));
  }

  private static Contender read(String name, long bytes, boolean apart) {
    return new Contender(
        name,
        Engine.MACHINE,
        (double) bytes,
        resources -> {
          long words = bytes / Read.GRANULE * Read.GRANULE / Integer.BYTES;
          MemorySegment memory =
              resources.allocate(DType.I32, words, Placement.NATIVE).segment().fill((byte) 1);
          int[] sum = new int[1];
          return new Call(
              () -> sum[0] = apart ? Read.fourStreams(memory) : Read.oneStream(memory),
              new Check(1, _ -> (int) (words * 0x01010101), _ -> sum[0], 0));
        });
  }

  /** A copy of {@code bytes} between arrays, which counts as {@code ops}. */
  static Contender copy(long bytes, double ops) {
    return new Contender(
        "copy",
        Engine.MACHINE,
        ops,
        _ -> {
          int[] from = new int[Math.toIntExact(bytes / Integer.BYTES)];
          int[] to = new int[from.length];
          Arrays.setAll(from, i -> i);
          return new Call(
              () -> System.arraycopy(from, 0, to, 0, from.length),
              new Check(from.length, i -> (double) i, i -> to[(int) i], 0));
        });
  }

  private static Call fma() {
    float[] sums = new float[Fma.LANES];
    return new Call(() -> Fma.run(sums), new Check(1, _ -> Fma.SUM, _ -> sums[0], 0));
  }

  /** The innermost loop of {@code runtime-x86}, on ones that stay in the cache. */
  private static Contender tile(String name, DType dtype, Word word) {
    int depth = TILE_STEPS * Float.SIZE / dtype.bits();
    return new Contender(
        name,
        Engine.MACHINE,
        2.0 * TILE_ROWS * TILE_COLUMNS * depth,
        resources -> {
          Tile tile =
              ServiceLoader.load(Accelerator.class)
                  .findFirst()
                  .filter(Accelerator::isAvailable)
                  .filter(found -> word != Word.BF16_PAIRS || found.multipliesBf16())
                  .map(found -> found.tile(word))
                  .orElseThrow(() -> new UnsupportedOperationException("no such instruction"));
          float[] a = ones(dtype, tile.rows() * depth, resources);
          float[] b = ones(dtype, tile.columns() * depth, resources);
          Buffer c =
              resources.allocate(DType.F32, (long) tile.rows() * tile.columns(), Placement.HEAP);
          int calls = TILE_ROWS / tile.rows() * (TILE_COLUMNS / tile.columns());
          Runnable work =
              () -> {
                for (int i = 0; i < calls; i++) {
                  tile.multiply(
                      a,
                      0,
                      TILE_STEPS,
                      b,
                      0,
                      c.floats(),
                      0,
                      tile.columns(),
                      tile.rows(),
                      TILE_STEPS,
                      false);
                }
              };
          Buffer sums = new Buffer(dtype.accumulator(), c.segment());
          return new Call(work, new Check(c.floats().length, _ -> depth, sums::get, 0));
        });
  }

  private static float[] ones(DType dtype, int count, Resources resources) {
    Buffer ones =
        Encoding.of(dtype).store(Matrix.draw(1, count, (_, _) -> 1), Placement.NATIVE, resources);
    return ones.segment().toArray(ValueLayout.JAVA_FLOAT);
  }
}
