package io.github.narrowcast.spi;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The classes of the vectors of each species. A loop casts a reinterpreted or converted vector to
 * its class before storing it. C2 would otherwise guess the class from a profile that all vector
 * code in the JVM shares, and if that has seen two widths, it may allocate the vector. Usable only
 * if {@link Spi#VECTORS}.
 */
public final class Exact {
  /** Of {@link Lanes#FLOATS}. */
  public static final Class<? extends FloatVector> FLOAT_VECTOR =
      of(Lanes.FLOATS, FloatVector.class);

  /** Of {@link Lanes#INTS}. */
  public static final Class<? extends IntVector> INT_VECTOR = of(Lanes.INTS, IntVector.class);

  /** Of {@link Lanes#BYTES}. */
  public static final Class<? extends ByteVector> BYTE_VECTOR = of(Lanes.BYTES, ByteVector.class);

  /** Of {@link Lanes#LANE_SHORTS}. */
  public static final Class<? extends ShortVector> LANE_SHORT_VECTOR =
      of(Lanes.LANE_SHORTS, ShortVector.class);

  /** Of {@link Lanes#LANE_BYTES}. */
  public static final Class<? extends ByteVector> LANE_BYTE_VECTOR =
      of(Lanes.LANE_BYTES, ByteVector.class);

  /** Of {@link Lanes#GROUP_BYTES}. */
  public static final Class<? extends ByteVector> GROUP_BYTE_VECTOR =
      of(Lanes.GROUP_BYTES, ByteVector.class);

  /** Of eight bytes. */
  public static final Class<? extends ByteVector> BYTES_8 =
      of(ByteVector.SPECIES_64, ByteVector.class);

  /** Of sixteen bytes. */
  public static final Class<? extends ByteVector> BYTES_16 =
      of(ByteVector.SPECIES_128, ByteVector.class);

  /** Of four floats. */
  public static final Class<? extends FloatVector> FLOATS_4 =
      of(FloatVector.SPECIES_128, FloatVector.class);

  private Exact() {}

  private static <V> Class<? extends V> of(VectorSpecies<?> species, Class<V> type) {
    return species.vectorType().asSubclass(type);
  }
}
