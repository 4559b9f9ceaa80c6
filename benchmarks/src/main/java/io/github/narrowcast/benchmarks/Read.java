package io.github.narrowcast.benchmarks;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** Sums the ints of a native segment, as fast as they can be read. */
final class Read {
  /** A segment's size is a multiple of this. */
  static final int GRANULE = 1024;

  private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
  private static final int STEP = INTS.vectorByteSize();

  /** The bytes in one call of the loop, which is called often enough to be compiled early. */
  private static final int CHUNK = 1 << 16;

  private Read() {}

  static int oneStream(MemorySegment memory) {
    int sum = 0;
    for (long at = 0; at < memory.byteSize(); at += CHUNK) {
      sum += adjacent(memory, at, (int) Math.min(CHUNK, memory.byteSize() - at));
    }
    return sum;
  }

  static int fourStreams(MemorySegment memory) {
    long quarter = memory.byteSize() / 4;
    int sum = 0;
    for (long at = 0; at < quarter; at += CHUNK) {
      sum += apart(memory, at, (int) Math.min(CHUNK, quarter - at), quarter);
    }
    return sum;
  }

  private static int adjacent(MemorySegment memory, long start, int bytes) {
    IntVector sum = IntVector.zero(INTS);
    for (int i = 0; i < bytes; i += 4 * STEP) {
      sum = sum.add(four(memory, start + i, STEP));
    }
    return sum.reduceLanes(VectorOperators.ADD);
  }

  private static int apart(MemorySegment memory, long start, int bytes, long gap) {
    IntVector sum = IntVector.zero(INTS);
    for (int i = 0; i < bytes; i += STEP) {
      sum = sum.add(four(memory, start + i, gap));
    }
    return sum.reduceLanes(VectorOperators.ADD);
  }

  private static IntVector four(MemorySegment memory, long at, long gap) {
    IntVector first = load(memory, at).add(load(memory, at + gap));
    return first.add(load(memory, at + 2 * gap).add(load(memory, at + 3 * gap)));
  }

  private static IntVector load(MemorySegment memory, long at) {
    return IntVector.fromMemorySegment(INTS, memory, at, ByteOrder.nativeOrder());
  }
}
