package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.E8M0;
import static io.github.narrowcast.DType.F16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.F4E2M1;
import static io.github.narrowcast.DType.F8E4M3;
import static io.github.narrowcast.DType.F8E5M2;
import static io.github.narrowcast.DType.I4;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U4;
import static io.github.narrowcast.DType.U8;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Storage;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.conformance.reference.Blocks;
import io.github.narrowcast.conformance.reference.Numbers;
import io.github.narrowcast.conformance.spec.Batch;
import io.github.narrowcast.conformance.spec.Carrier;
import io.github.narrowcast.conformance.spec.Conversion;
import io.github.narrowcast.conformance.spec.Extents;
import io.github.narrowcast.conformance.spec.Input;
import io.github.narrowcast.conformance.spec.Output;
import io.github.narrowcast.conformance.spec.Side;
import io.github.narrowcast.conformance.spec.Slot;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Quantizers that compute their scales, on the blocks where there is least to go by. */
@Tag("conversions")
class QuantizeTest {
  private static final int BLOCK = 32;
  private static final int LENGTH = 5 * BLOCK;

  /** The elements of the middle block, which the tests spoil. */
  private static final int FROM = 2 * BLOCK;

  private static final int TO = 3 * BLOCK;

  /** A quantizer with its dequantizer. */
  enum Target {
    SYMMETRIC_I8(I8, F32, 1.0 / 254),
    SYMMETRIC_I4(I4, F16, 1.0 / 14),
    AFFINE_U8(U8, F32, 1.0 / 255),
    AFFINE_U4(U4, BF16, 1.0 / 13),
    FP8(F8E4M3, F32, 1.0 / 16),
    FP8_WIDE(F8E5M2, BF16, 1.0 / 8),
    MXFP8(F8E4M3, E8M0, 1.0 / 8),
    MXFP4(F4E2M1, E8M0, 1.0 / 4),
    NVFP4(F4E2M1, F8E4M3, 1.0 / 5),
    Q8_0(Format.Q8_0, F16, 1.0 / 200),
    Q4_0(Format.Q4_0, F16, 1.0 / 8);

    @SuppressWarnings("ImmutableEnumChecker") // Both kinds of storage are enums.
    private final Storage storage;

    private final DType scale;

    /** The most that an element may be off, as a share of the largest in its block. */
    private final double error;

    Target(Storage storage, DType scale, double error) {
      this.storage = storage;
      this.scale = scale;
      this.error = error;
    }

    Conversion spec(boolean quantizes) {
      Slot real = new Slot("real", F32, Carrier.ARRAY, "k");
      Slot codes = new Slot("codes", storage, Carrier.SEGMENT, "k");
      List<Side> scales = new ArrayList<>();
      if (storage instanceof DType) {
        scales.add(
            new Side(new Slot("scales", scale, Carrier.SEGMENT, "k"), BLOCK, false, quantizes));
      }
      if (this == NVFP4) {
        scales.add(new Side(new Slot("factor", F32, Carrier.ARRAY, ""), 1, false, quantizes));
      }
      Side zero =
          storage == U8 || storage == U4
              ? new Side(new Slot("zeros", storage, Carrier.SEGMENT, "k"), BLOCK, false, quantizes)
              : null;
      return new Conversion(
          quantizes ? new Input(real, null, List.of()) : new Input(codes, zero, scales),
          quantizes
              ? new Output(codes, zero, scales, null)
              : new Output(real, null, List.of(), null),
          new Extents("k"),
          true);
    }
  }

  private static final Batch KERNELS =
      new Batch(
          Stream.of(Target.values()).flatMap(t -> Stream.of(t.spec(true), t.spec(false))).toList());

  private final float[] x = Data.floats(LENGTH, Data.gaussian(1));
  private final MemorySegment codes = Bits.toNative(Data.randomBytes(2 * LENGTH, 2));
  private final MemorySegment scales = Bits.toNative(Data.randomBytes(20, 3));

  private float[] roundTrip(Target target) {
    Map<String, Object> arguments =
        new HashMap<>(Map.of("real", x, "codes", codes, "scales", scales, "k", LENGTH));
    arguments.put("zeros", Bits.toNative(Data.randomBytes(5, 4)));
    arguments.put("factor", new float[1]);
    KERNELS.kernel(target.spec(true)).run(arguments);
    float[] back = new float[LENGTH];
    arguments.put("real", back);
    KERNELS.kernel(target.spec(false)).run(arguments);
    return back;
  }

  private double middleScale(Target target) {
    return target.storage instanceof Format format
        ? Bits.value(F16, Blocks.block(format, codes, FROM), 0)
        : Bits.value(target.scale, scales, FROM / BLOCK);
  }

  private void assertMiddleCodesAreZero(Target target) {
    if (target.storage instanceof DType type) {
      IntStream.range(FROM, TO)
          .forEach(i -> assertEquals(0, Bits.get(type, codes, i), "code " + i));
    } else if (target.storage instanceof Format format) {
      byte[] stored =
          Blocks.block(format, codes, FROM).asSlice(2, format.blockBytes() - 2).toArray(JAVA_BYTE);
      byte[] zeros = new byte[stored.length];
      Arrays.fill(zeros, (byte) (format == Format.Q4_0 ? 0x88 : 0));
      assertArrayEquals(zeros, stored);
    }
  }

  private void assertClose(Target target, float[] back, int... blocks) {
    for (int block : blocks) {
      int start = block * BLOCK;
      double largest =
          IntStream.range(start, start + BLOCK)
              .mapToDouble(i -> Math.abs(x[i]))
              .max()
              .orElseThrow();
      for (int i = start; i < start + BLOCK; i++) {
        assertEquals(x[i], back[i], 1.01 * target.error * largest, "element " + i);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void ordinaryBlocksComeBackWithinTheirPrecision(Target target) {
    assertClose(target, roundTrip(target), 0, 1, 2, 3, 4);
  }

  @ParameterizedTest
  @EnumSource
  void aBlockOfZerosHasTheLeastScale(Target target) {
    Arrays.fill(x, FROM, TO, 0);
    assertClose(target, roundTrip(target), 0, 1, 2, 3, 4);
    assertEquals(target.scale == E8M0 ? 0x1p-127 : 0, Math.abs(middleScale(target)));
    assertMiddleCodesAreZero(target);
  }

  @ParameterizedTest
  @EnumSource
  void aTensorOfZerosComesBackAsZeros(Target target) {
    Arrays.fill(x, 0);
    assertClose(target, roundTrip(target), 0, 1, 2, 3, 4);
  }

  @ParameterizedTest
  @EnumSource
  void aBlockOfSubnormalsStaysTinyAndFinite(Target target) {
    IntStream.range(FROM, TO).forEach(i -> x[i] = (i % 7 - 3) * Float.MIN_VALUE);
    float[] back = roundTrip(target);
    assertClose(target, back, 0, 1, 3, 4);
    IntStream.range(FROM, TO).forEach(i -> assertEquals(x[i], back[i], 3 * Float.MIN_VALUE));
    if (target.storage instanceof DType) {
      assertEquals(Numbers.roundScale(target.scale, 0), middleScale(target));
    }
  }

  @ParameterizedTest
  @EnumSource(names = "NVFP4", mode = EnumSource.Mode.EXCLUDE)
  void aSubnormalScaleStillServes(Target target) {
    double largest =
        target.storage instanceof DType type ? Numbers.max(type) : target == Target.Q8_0 ? 127 : 8;
    double scale = Numbers.roundScale(target.scale, 0) * (target.scale == E8M0 ? 1 : 4);
    IntStream.range(FROM, TO).forEach(i -> x[i] = (float) (scale * largest * (i % 5) / 4));
    assertClose(target, roundTrip(target), 0, 1, 2, 3, 4);
    assertEquals(scale, Math.abs(middleScale(target)));
  }

  @ParameterizedTest
  @EnumSource
  void aNonFiniteElementMakesItsOwnBlockNaN(Target target) {
    for (float odd : new float[] {Float.NaN, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY}) {
      x[FROM + 17] = odd;
      float[] back = roundTrip(target);
      assertEquals(Double.NaN, middleScale(target));
      assertMiddleCodesAreZero(target);
      assertArrayEquals(Data.repeat(BLOCK, Float.NaN), Arrays.copyOfRange(back, FROM, TO));
      assertClose(target, back, 0, 1, 3, 4);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SYMMETRIC_I8", "AFFINE_U8", "FP8", "MXFP8", "MXFP4"})
  void theLargestFloatsDoNotOverflowTheScale(Target target) {
    x[FROM] = 0x1.8p127f;
    x[FROM + 1] = -0x1.8p127f;
    assertClose(target, roundTrip(target), 0, 1, 2, 3, 4);
  }
}
