package io.github.narrowcast.spi;

import io.github.narrowcast.Metric;
import io.github.narrowcast.engine.PlanBuilder;
import io.github.narrowcast.engine.Platform;

/** The entry points of generated code, and the scalar helpers that its loops share. */
public final class Spi {
  /** The version of this package. Generated code runs only on the version it was written for. */
  public static final int VERSION = 3;

  /** Whether vector loops may run. If not, no class that mentions a vector may be initialized. */
  public static final boolean VECTORS = Platform.VECTOR_BITS > 0;

  private Spi() {}

  /**
   * Checks that a generated class suits this runtime.
   *
   * @param version the version that it was written for
   * @param generated the class
   * @throws IllegalStateException if it does not
   */
  public static void require(int version, Class<?> generated) {
    if (version != VERSION) {
      throw new IllegalStateException(
          generated.getName()
              + " was generated for version "
              + version
              + " of the Narrowcast runtime interface, but this runtime has version "
              + VERSION
              + ". Use the same release of dsl-processor and runtime, and compile it again.");
    }
  }

  /**
   * {@return an empty description}
   *
   * @param name the name that error messages use
   */
  public static Kernel.Builder kernel(String name) {
    return new PlanBuilder(name);
  }

  /**
   * {@return one 4-bit code, from 0 to 15}
   *
   * @param pair the byte that holds it
   * @param index its index, of which only the parity counts
   */
  public static byte nibble(byte pair, long index) {
    return (byte) ((pair >> (4 * (index & 1))) & 15);
  }

  /**
   * {@return {@code pair} with one 4-bit code replaced}
   *
   * @param pair the byte that holds it
   * @param index its index, of which only the parity counts
   * @param code the new code, in the low bits
   */
  public static byte withNibble(byte pair, long index, int code) {
    return (byte) ((index & 1) == 0 ? (pair & 0xF0) | (code & 15) : (pair & 15) | (code << 4));
  }

  /**
   * {@return a float that a narrower float type rounds as it would round {@code value}} Bits that
   * do not fit are folded into the last one that does.
   *
   * @param value any int
   */
  public static float roundToOdd(int value) {
    boolean exact = -(1 << 24) <= value && value <= 1 << 24;
    return (float) (exact ? value : (value | ((value & 0xFF) + 0xFF)) & ~0xFF);
  }

  /**
   * {@return a cosine similarity or distance}
   *
   * @param metric which of the two
   * @param dot the dot product
   * @param aSquared one squared norm
   * @param bSquared the other
   */
  public static float cosine(Metric metric, float dot, float aSquared, float bSquared) {
    float norms = (float) Math.sqrt(aSquared) * (float) Math.sqrt(bSquared);
    // A norm that left the range of f32 says nothing of the angle.
    boolean known = norms > 0 && norms < Float.POSITIVE_INFINITY;
    float similarity = known ? Math.clamp(dot / norms, -1f, 1f) : Float.NaN;
    return metric == Metric.COSINE ? 1 - similarity : similarity;
  }
}
