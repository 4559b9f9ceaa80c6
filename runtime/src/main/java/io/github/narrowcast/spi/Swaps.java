package io.github.narrowcast.spi;

import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.LANES;

import jdk.incubator.vector.VectorShuffle;

/**
 * Shuffles that sum lanes in a fixed tree, which {@code reduceLanes} does not promise. They stand
 * apart from {@link Shuffles} so that a first dot product builds nothing else. Usable only if
 * {@link Spi#VECTORS}.
 */
public final class Swaps {
  /** Exchanges neighbours. */
  public static final VectorShuffle<Float> SWAP_1 = swap(1);

  /** Exchanges lanes two apart. */
  public static final VectorShuffle<Float> SWAP_2 = swap(2);

  /** Exchanges lanes four apart, if there are that many. */
  public static final VectorShuffle<Float> SWAP_4 = swap(4);

  /** Exchanges lanes eight apart, if there are that many. */
  public static final VectorShuffle<Float> SWAP_8 = swap(8);

  private Swaps() {}

  private static VectorShuffle<Float> swap(int distance) {
    int[] sources = new int[LANES];
    for (int lane = 0; lane < LANES; lane++) {
      sources[lane] = (lane ^ distance) % LANES;
    }
    return VectorShuffle.fromArray(FLOATS, sources, 0);
  }
}
