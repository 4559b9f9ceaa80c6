package io.github.narrowcast.conformance.oracle;

import static io.github.narrowcast.DType.F32;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Order;
import io.github.narrowcast.Storage;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.conformance.reference.Blocks;
import io.github.narrowcast.conformance.reference.Interval;
import io.github.narrowcast.conformance.spec.Batch;
import io.github.narrowcast.conformance.spec.Carrier;
import io.github.narrowcast.conformance.spec.Conversion;
import io.github.narrowcast.conformance.spec.Extents;
import io.github.narrowcast.conformance.spec.Input;
import io.github.narrowcast.conformance.spec.Input.Use;
import io.github.narrowcast.conformance.spec.Output;
import io.github.narrowcast.conformance.spec.Product;
import io.github.narrowcast.conformance.spec.Slot;
import io.github.narrowcast.conformance.spec.Spec;
import io.github.narrowcast.toolkit.ModelFile;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.FieldSource;

/** A GGUF file with a tensor of each type, against what ggml makes of it. */
class GgufOracleTest {
  private static final int N = 5;
  private static final int K = 512;

  static final List<Storage> STORAGES =
      Stream.<Storage>concat(Stream.of(DType.F16, DType.BF16), Stream.of(Format.values())).toList();
  static final List<Format> TARGETS = List.of(Format.Q8_0, Format.Q4_0);
  static final List<Product> PRODUCTS =
      Stream.of(Format.values())
          .flatMap(format ->
              Stream.of(Use.WHOLE, Use.PACKED)
                  .flatMap(
                      use -> Stream.of(product(format, use, false), product(format, use, true))))
          .toList();

  private static final Batch KERNELS =
      new Batch(
          Stream.<Stream<? extends Spec>>of(
                  STORAGES.stream().map(GgufOracleTest::dequantizer),
                  TARGETS.stream().map(GgufOracleTest::quantizer),
                  PRODUCTS.stream())
              .<Spec>flatMap(specs -> specs)
              .toList());

  @AutoClose static final ModelFile GGUF = Vectors.open("gguf/sample.gguf");
  @AutoClose static final ModelFile VALUES = Vectors.open("gguf/sample.safetensors");

  private static Conversion dequantizer(Storage storage) {
    return Encoding.conversion(storage, F32, null, Carrier.SEGMENT);
  }

  private static Conversion quantizer(Format format) {
    return Encoding.conversion(F32, format, null, Carrier.SEGMENT);
  }

  private static Product product(Format format, Use use, boolean quantized) {
    Slot x = new Slot("x", F32, Carrier.ARRAY, "mk");
    Slot w = new Slot("w", format, Carrier.TENSOR, "nk");
    return new Product(
        null,
        new Input(x, null, List.of(), null, quantized, Use.WHOLE),
        new Input(w, null, List.of(), quantized ? null : F32, false, use),
        new Output(new Slot("y", F32, Carrier.ARRAY, "mn"), null, List.of(), null),
        new Extents("m"),
        false,
        Order.ANY);
  }

  @ParameterizedTest
  @FieldSource("STORAGES")
  void dequantizesBitForBit(Storage storage) {
    MemorySegment y = Bits.toNative(new float[N * K]);
    KERNELS
        .kernel(dequantizer(storage))
        .run(Map.of("x", GGUF.bytes(name(storage)), "y", y, "n", N * K));
    assertArrayEquals(values(name(storage)), y.toArray(JAVA_FLOAT_UNALIGNED));
  }

  @ParameterizedTest
  @EnumSource
  void theReferenceDequantizesBitForBit(Format format) {
    float[] expected = values(name(format));
    for (int i = 0; i < expected.length; i++) {
      assertEquals(expected[i], Blocks.element(format, GGUF.bytes(name(format)), i).value());
    }
  }

  @ParameterizedTest
  @FieldSource("TARGETS")
  void quantizesAsGgmlDoes(Format format) {
    float[] source = values("source");
    MemorySegment expected = GGUF.bytes(name(format)).asSlice(0, format.byteSize(source.length));
    MemorySegment y = Bits.toNative(Bits.allocate(format, source.length));
    KERNELS
        .kernel(quantizer(format))
        .run(Map.of("x", VALUES.bytes("source"), "y", y, "n", source.length));
    assertEquals(-1, expected.mismatch(y), "first wrong byte");
    for (int start = 0; start < source.length; start += 32) {
      MemorySegment block = Blocks.quantize(format, Arrays.copyOfRange(source, start, start + 32));
      assertEquals(-1, Blocks.block(format, expected, start).mismatch(block), "the reference");
    }
  }

  @ParameterizedTest
  @FieldSource("PRODUCTS")
  void multipliesByTheDequantizedValues(Product spec) {
    Format format = (Format) spec.b().slot().storage();
    float[] w = values(name(format));
    double[] magnitudes = new double[w.length];
    Arrays.setAll(
        magnitudes,
        i ->
            spec.a().quantized()
                ? Blocks.element(format, GGUF.bytes(name(format)), i).magnitude()
                : Math.abs(w[i]));
    Random random = new Random(1);
    for (int m : new int[] {1, 3, 33}) {
      float[] x = new float[m * K];
      for (int i = 0; i < x.length; i++) {
        x[i] = (float) random.nextGaussian();
      }
      float[] y = new float[m * N];
      KERNELS.kernel(spec).run(Map.of("x", x, "w", GGUF.tensor(name(format)), "y", y, "m", m));
      float[] used = spec.a().quantized() ? Blocks.throughQ8(x) : x;
      for (int i = 0; i < y.length; i++) {
        double sum = 0;
        double magnitude = 0;
        for (int k = 0; k < K; k++) {
          double activation = used[i / N * K + k];
          sum += activation * w[i % N * K + k];
          magnitude += Math.abs(activation) * magnitudes[i % N * K + k];
        }
        Interval right = Interval.around(sum, Interval.sumError(K, magnitude));
        assertTrue(
            right.contains(y[i]), "m = " + m + ": y[" + i + "] is " + y[i] + ", not " + right);
      }
    }
  }

  private static float[] values(String name) {
    return VALUES.bytes(name).toArray(JAVA_FLOAT_UNALIGNED);
  }

  private static String name(Storage storage) {
    return storage.name().toLowerCase(Locale.ROOT);
  }
}
