package io.github.narrowcast.conformance.oracle;

import static io.github.narrowcast.DType.F32;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.narrowcast.DType;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.conformance.reference.Numbers;
import io.github.narrowcast.conformance.spec.Carrier;
import io.github.narrowcast.conformance.spec.Conversion;
import io.github.narrowcast.toolkit.ModelFile;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Every cast vector, through the scalars, through kernels, and through the tests' own rounding. */
@Tag("conversions")
class CastOracleTest {
  static final List<Encoding> ALL = Encoding.ALL;
  static final List<Encoding> WITH_KERNELS = ALL.stream().filter(Encoding::hasKernel).toList();

  @Test
  void theOracleHasElevenEncodings() {
    assertEquals(11, ALL.size());
  }

  @ParameterizedTest
  @FieldSource("ALL")
  void scalars(Encoding encoding) {
    assertDecodes(encoding, encoding::scalarDecode);
    assertEncodes(
        encoding, x -> IntStream.range(0, x.length).map(i -> encoding.scalarEncode(x[i])));
  }

  @ParameterizedTest
  @FieldSource("WITH_KERNELS")
  void reference(Encoding encoding) {
    DType type = encoding.type();
    assertDecodes(encoding, code -> Numbers.decode(type, code));
    assertEncodes(
        encoding,
        x ->
            IntStream.range(0, x.length).map(i -> Numbers.encode(type, x[i], encoding.overflow())));
  }

  @ParameterizedTest
  @FieldSource("WITH_KERNELS")
  void kernels(Encoding encoding) {
    DType type = encoding.type();
    int count = Math.max(1 << type.bits(), 512);
    MemorySegment codes = Bits.allocate(type, count);
    IntStream.range(0, count).forEach(i -> Bits.set(type, codes, i, i % (1 << type.bits())));
    for (Carrier carrier : Encoding.CARRIERS) {
      MemorySegment values = run(encoding.decoder(carrier), codes, count);
      assertDecodes(encoding, code -> Bits.value(F32, values, code));
      assertEncodes(
          encoding,
          x -> {
            MemorySegment y = run(encoding.encoder(carrier), Bits.of(x), x.length);
            return IntStream.range(0, x.length).map(i -> Bits.get(type, y, i));
          });
    }
  }

  private static MemorySegment run(Conversion spec, MemorySegment from, int n) {
    boolean arrays = spec.input().slot().carrier() == Carrier.ARRAY;
    DType target = spec.output().slot().dtype();
    MemorySegment to = Bits.allocate(target, n);
    Object x = arrays ? Bits.toArray(spec.input().slot().dtype(), from) : Bits.toNative(from);
    Object y = arrays ? Bits.toArray(target, to) : Bits.toNative(to);
    Encoding.KERNELS.kernel(spec).run(Map.of("x", x, "y", y, "n", n));
    return Bits.of(y);
  }

  private static void assertDecodes(Encoding encoding, IntToDoubleFunction decoder) {
    try (ModelFile file = open(encoding)) {
      float[] expected = file.bytes("decode").toArray(JAVA_FLOAT_UNALIGNED);
      float[] actual = new float[1 << encoding.type().bits()];
      IntStream.range(0, actual.length).forEach(i -> actual[i] = (float) decoder.applyAsDouble(i));
      assertArrayEquals(expected, actual);
    }
  }

  private static void assertEncodes(Encoding encoding, Function<float[], IntStream> encoder) {
    try (ModelFile file = open(encoding)) {
      float[] inputs = file.bytes("input").toArray(JAVA_FLOAT_UNALIGNED);
      MemorySegment codes = file.bytes("encode." + encoding.mode());
      int[] expected =
          IntStream.range(0, inputs.length)
              .map(i -> Bits.get(encoding.codeType(), codes, i))
              .toArray();
      assertArrayEquals(expected, encoder.apply(inputs).toArray());

      // Repeated, so that a vector loop meets them too.
      float[] few = file.bytes("nan_input").toArray(JAVA_FLOAT_UNALIGNED);
      float[] nans = new float[30 * few.length];
      IntStream.range(0, nans.length).forEach(i -> nans[i] = few[i % few.length]);
      if (encoding.type() == DType.F4E2M1) {
        assertThrows(ArithmeticException.class, () -> encoder.apply(nans).toArray());
      } else {
        encoder
            .apply(nans)
            .forEach(code -> assertEquals(Double.NaN, Numbers.decode(encoding.type(), code)));
      }
    }
  }

  private static ModelFile open(Encoding encoding) {
    return Vectors.open(
        "casts/" + encoding.type().name().toLowerCase(Locale.ROOT) + ".safetensors");
  }
}
