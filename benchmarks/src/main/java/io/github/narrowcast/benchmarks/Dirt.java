package io.github.narrowcast.benchmarks;

import io.github.narrowcast.DType;
import io.github.narrowcast.benchmarks.Buffer.Placement;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;

/**
 * Gives a JVM the past of one in a real application, so that no kernel profits from being the only
 * one that the JIT has seen: many kernels have run, and the Vector API has met every kind of
 * segment.
 */
final class Dirt {
  private static final int BYTES = 4096;
  private static final int PASSES = 100;

  private Dirt() {}

  static void spread() {
    try (Resources resources = new Resources()) {
      List<MemorySegment> segments = new ArrayList<>();
      for (Placement placement : Placement.values()) {
        for (DType dtype : List.of(DType.I8, DType.BF16, DType.F32)) {
          segments.add(resources.allocate(dtype, BYTES, placement).segment());
        }
      }
      for (int pass = 0; pass < PASSES; pass++) {
        segments.forEach(Dirt::passThroughVectors);
      }
      List<Product> products = Sweep.products();
      for (int i = 0; i < products.size(); i++) {
        Product product = products.get(i);
        Shape shape = new Shape(i % 3 == 0 ? 13 : 1, 19, Math.max(96, product.granule()));
        new Batch(product.at(shape).ours().setup().apply(resources).work()).runFor(Duration.ZERO);
      }
    }
  }

  private static void passThroughVectors(MemorySegment memory) {
    ByteOrder order = ByteOrder.LITTLE_ENDIAN;
    for (int at = 0; at < BYTES; at += BYTES / 16) {
      ByteVector.fromMemorySegment(ByteVector.SPECIES_PREFERRED, memory, at, order)
          .intoMemorySegment(memory, at, order);
      ShortVector.fromMemorySegment(ShortVector.SPECIES_PREFERRED, memory, at, order)
          .intoMemorySegment(memory, at, order);
      IntVector.fromMemorySegment(IntVector.SPECIES_PREFERRED, memory, at, order)
          .intoMemorySegment(memory, at, order);
      FloatVector.fromMemorySegment(FloatVector.SPECIES_PREFERRED, memory, at, order)
          .intoMemorySegment(memory, at, order);
    }
  }
}
