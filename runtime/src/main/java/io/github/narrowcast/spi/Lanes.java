package io.github.narrowcast.spi;

import io.github.narrowcast.engine.Platform;
import java.util.Arrays;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** The vector species of this machine. Usable only if {@link Spi#VECTORS}. */
public final class Lanes {
  /** The 32-bit lanes in a vector: 4, 8 or 16. */
  public static final int LANES = Platform.VECTOR_BITS / 32;

  /**
   * {@link #LANES}, but not a constant, so that C2 does not unroll a loop that steps by it.
   * Unrolled, a loop's loads come out of order, and those from memory take twice as long.
   */
  private static int step = LANES;

  /** A whole vector of floats. */
  public static final VectorSpecies<Float> FLOATS = species(float.class, 32 * LANES);

  /** A whole vector of ints. */
  public static final VectorSpecies<Integer> INTS = species(int.class, 32 * LANES);

  /** A whole vector of shorts. */
  public static final VectorSpecies<Short> SHORTS = species(short.class, 32 * LANES);

  /** A whole vector of bytes. */
  public static final VectorSpecies<Byte> BYTES = species(byte.class, 32 * LANES);

  /** One short per 32-bit lane. */
  public static final VectorSpecies<Short> LANE_SHORTS = species(short.class, 16 * LANES);

  /** One byte per 32-bit lane, but at least eight, as no shorter vector exists. */
  public static final VectorSpecies<Byte> LANE_BYTES = species(byte.class, Math.max(64, 8 * LANES));

  /** As many of 32 bytes as a vector holds. */
  public static final VectorSpecies<Byte> GROUP_BYTES =
      species(byte.class, Math.min(256, 32 * LANES));

  /** Shorts of the width of {@link #GROUP_BYTES}. */
  public static final VectorSpecies<Short> GROUP_SHORTS = GROUP_BYTES.withLanes(short.class);

  /** Floats of the width of {@link #GROUP_BYTES}. */
  public static final VectorSpecies<Float> GROUP_FLOATS = GROUP_BYTES.withLanes(float.class);

  private static final byte[] MASKS = new byte[8 * LANES];

  static {
    Arrays.fill(MASKS, 4 * LANES, MASKS.length, (byte) -1);
  }

  private Lanes() {}

  /** {@return a vector's bytes of zeros and as many of ones, to load masks from; never written} */
  public static byte[] masks() {
    return MASKS;
  }

  /** {@return {@link #LANES}, as the step of a loop that must not be unrolled} */
  public static int step() {
    return step;
  }

  private static <E> VectorSpecies<E> species(Class<E> type, int bits) {
    return VectorSpecies.of(type, VectorShape.forBitSize(bits));
  }
}
